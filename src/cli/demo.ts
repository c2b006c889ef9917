import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { buyerTokenSigner } from '../admission/identity.ts';
import { AdminClient } from '../client/admin.ts';
import { readConfig } from '../runtime/config.ts';
import { formatTime } from '../sale/time.ts';
import { closeOnSignal } from './options.ts';

const DAY_SECONDS = 86_400;

export const demo = new Command('demo')
  .description('run an example sale on loopback, in a temporary folder')
  .action(async () => {
    const { startApp } = await import('../app.ts');
    const folder = mkdtempSync(join(tmpdir(), 'flashgate-demo-'));
    process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
    const env = { FLASHGATE_PORT: process.env.FLASHGATE_PORT, FLASHGATE_DATA_DIR: folder, FLASHGATE_LOG_LEVEL: 'warn' };
    const app = await startApp(readConfig(env), env);
    closeOnSignal(app.close);
    await new AdminClient({ url: app.url, key: app.secrets.adminKey }).applySale('demo', {
      name: 'Midnight drop',
      opensAt: formatTime(Date.now()),
      closesAt: formatTime(Date.now() + DAY_SECONDS * 1000),
      currency: 'USD',
      entry: 'direct',
      items: [{ sku: 'phone', name: 'Phone', price: '199.00', stock: 100 }],
    });
    const buyerToken = buyerTokenSigner(app.secrets.buyerSecret, DAY_SECONDS)('demo-buyer');
    console.log(`Flashgate is selling at ${app.url}. Buy a unit:

  curl -X POST ${app.url}/v1/sales/demo/items/phone/orders -H 'Idempotency-Key: first-try' -H 'Authorization: Bearer ${buyerToken}' -H 'Content-Type: application/json' -d '{"quantity":1}'
`);
  });
