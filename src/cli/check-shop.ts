import { Command, InvalidArgumentError } from 'commander';
import { readConfig } from '../platform/config.ts';
import { SetupError } from '../platform/errors.ts';
import type { ServerOptions } from './options.ts';
import { operatorAt, urlOption } from './options.ts';

const LABELS = { ok: 'ok     ', fault: 'FAULT  ', skipped: 'skipped' };

interface Options extends ServerOptions {
  loginUrl?: string;
  checkoutUrl?: string;
  cookie?: string;
  sku: string;
  currency: string;
}

function webUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Give an http or https URL.');
}

export const checkShopCommand = new Command('check-shop')
  .description('try your own staging shop from outside, with a throwaway sale; exits 1 on a fault')
  .option('--login-url <url>', "the shop's loginUrl", webUrl)
  .option('--checkout-url <url>', "the shop's checkoutUrl", webUrl)
  .option('--cookie <cookie>', 'the Cookie header of a signed-in test customer')
  .option('--sku <sku>', 'a SKU that the shop knows', 'check-shop')
  .option('--currency <code>', "the shop's currency", 'USD')
  .addOption(urlOption())
  .action(async ({ loginUrl, checkoutUrl, cookie, sku, currency, ...server }: Options) => {
    const { checkShop, TO_CHECK_BY_HAND } = await import('../shop-check/check-shop.ts');
    const { publicUrl, webhook } = readConfig(process.env);
    if (!loginUrl && !webhook)
      throw new SetupError('There is nothing to check. Give --login-url, or set FLASHGATE_WEBHOOK_URL.');
    const { url, key } = operatorAt(server);
    const asked = { loginUrl, checkoutUrl, webhook, cookie: cookie?.replace(/^cookie:\s*/i, ''), sku, currency };
    const findings = await checkShop({ url, key, publicUrl: publicUrl ?? url.replace(/\/+$/, ''), ...asked });
    for (const { verdict, claim, remedy } of findings)
      console.log(`${LABELS[verdict]} ${claim}.${remedy ? `\n        ${remedy}` : ''}`);
    console.log(
      `\nThese cannot be seen from outside. Check them by hand:\n${TO_CHECK_BY_HAND.map((line) => `- ${line}`).join('\n')}`,
    );
    if (findings.some(({ verdict }) => verdict === 'fault')) process.exitCode = 1;
  });
