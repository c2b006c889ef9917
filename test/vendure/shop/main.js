// A real Vendure shop on PostgreSQL, with its worker in the same process. `plugin.js` is cut from the plug-in's README.
import {
  bootstrap,
  DefaultJobQueuePlugin,
  DefaultLogger,
  JobQueueService,
  LogLevel,
  PaymentMethodHandler,
} from '@vendure/core';
import { addPlugin } from './plugin.js';

const card = new PaymentMethodHandler({
  code: 'card',
  description: [{ languageCode: 'en', value: 'Settles at once' }],
  args: {},
  createPayment: (_ctx, _order, amount) => ({ amount, state: 'Settled' }),
  settlePayment: () => ({ success: true }),
  createRefund: () => ({ state: 'Settled' }),
});

const config = {
  apiOptions: { hostname: '127.0.0.1', port: Number(process.env.PORT) },
  authOptions: { tokenMethod: 'bearer', requireVerification: false },
  dbConnectionOptions: { type: 'postgres', url: process.env.DATABASE_URL, synchronize: true },
  paymentOptions: { paymentMethodHandlers: [card] },
  logger: new DefaultLogger({ level: LogLevel.Warn }),
  plugins: [DefaultJobQueuePlugin],
};
addPlugin(config);
await (await bootstrap(config)).get(JobQueueService).start();
console.log('The shop is ready.');
