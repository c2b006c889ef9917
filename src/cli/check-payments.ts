import { Command } from 'commander';
import type { PaymentCheck } from '../contract/payments.ts';
import { REAL_CHANCE } from '../platform/chance.ts';
import { steadyClock } from '../platform/clock.ts';
import { readConfig } from '../platform/config.ts';
import { SetupError } from '../platform/errors.ts';
import { createLog } from '../platform/log.ts';
import { connectAsOperator, type ServerOptions, serverUrl, urlOption } from './options.ts';

async function checkHere(options: ServerOptions): Promise<PaymentCheck[]> {
  const [{ loadProviders }, { checkProviders }] = await Promise.all([
    import('../payments/providers.ts'),
    import('../payments/check.ts'),
  ]);
  const publicUrl = () => readConfig(process.env).publicUrl ?? serverUrl(options);
  const parts = { clock: steadyClock(globalThis), chance: REAL_CHANCE };
  const providers = await loadProviders(process.env, createLog('error'), parts);
  return checkProviders(providers, { ...parts, publicUrl });
}

export const checkPayments = new Command('check-payments')
  .description(
    'start, read and close a small payment at each provider of this shell, or else of the running server; exits 1 on a fault',
  )
  .addOption(urlOption())
  .action(async (options: ServerOptions) => {
    let checks = options.url ? [] : await checkHere(options);
    if (checks.length === 0)
      ({ checks } = await connectAsOperator(options).call<{ checks: PaymentCheck[] }>(
        'POST',
        '/v1/admin/payment-checks',
      ));
    if (checks.length === 0)
      throw new SetupError(
        'No provider is set up. Set FLASHGATE_STRIPE_KEY, FLASHGATE_ALIPAY_APP_ID or FLASHGATE_WECHAT_MERCHANT_ID, and the rest of its variables.',
      );
    for (const { provider, works, detail } of checks) console.log(`${works ? 'ok  ' : 'FAIL'} ${provider}: ${detail}`);
    if (!checks.every(({ works }) => works)) process.exitCode = 1;
  });
