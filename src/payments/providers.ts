import { formatMoney } from '../contract/money.ts';
import type { ProviderName } from '../contract/own-checkout.ts';
import { PROVIDERS } from '../contract/own-checkout.ts';
import { invalid } from '../contract/refusals.ts';
import type { Environment } from '../platform/config.ts';
import { codeOf, messageOf, SetupError } from '../platform/errors.ts';
import type { Log } from '../platform/log.ts';
import type { ItemTerms, Terms } from '../sales/sale.ts';
import type { Provider, ProviderParts } from './provider.ts';
import { ProviderSettings } from './settings.ts';

interface Kind {
  sdk?: string;
  /** A provider is loaded only if this variable is set. */
  firstVariable: string;
  load(): Promise<{ create(settings: ProviderSettings, parts: ProviderParts): Provider }>;
}

const KINDS: Record<ProviderName, Kind> = {
  stripe: { sdk: 'stripe', firstVariable: 'FLASHGATE_STRIPE_KEY', load: () => import('./adapters/stripe.ts') },
  alipay: { sdk: 'alipay-sdk', firstVariable: 'FLASHGATE_ALIPAY_APP_ID', load: () => import('./adapters/alipay.ts') },
  wechat: {
    sdk: 'wechatpay-axios-plugin',
    firstVariable: 'FLASHGATE_WECHAT_MERCHANT_ID',
    load: () => import('./adapters/wechat.ts'),
  },
  woocommerce: { firstVariable: 'FLASHGATE_WOOCOMMERCE_URL', load: () => import('./adapters/woocommerce/provider.ts') },
};

export interface Providers {
  ready: Map<ProviderName, Provider>;
  /** Says what is wrong with the set-up of each of the others. */
  faults: Map<ProviderName, string>;
  /** Nobody has begun to set these up. */
  unset: ProviderName[];
}

/** A fault stops no start, because the other sales must go on. It refuses the sales that need that provider. */
export async function loadProviders(env: Environment, log: Log, parts: ProviderParts): Promise<Providers> {
  const providers: Providers = { ready: new Map(), faults: new Map(), unset: [] };
  for (const name of PROVIDERS) {
    const { sdk, firstVariable, load } = KINDS[name];
    if (!env[firstVariable]) {
      providers.faults.set(name, `${firstVariable} is not set.`);
      providers.unset.push(name);
      continue;
    }
    try {
      providers.ready.set(name, (await load()).create(new ProviderSettings(env), parts));
    } catch (error) {
      const isMissing = codeOf(error) === 'ERR_MODULE_NOT_FOUND';
      if (!isMissing && !(error instanceof SetupError)) throw error;
      providers.faults.set(name, isMissing ? `Run \`npm install ${sdk}\` beside flashgate.` : messageOf(error));
      log.warn({ provider: name, cause: providers.faults.get(name) }, 'A payment provider cannot be used.');
    }
  }
  return providers;
}

export function checkPaymentSetup({ ready, faults }: Providers, terms: Terms, items: ItemTerms[]): void {
  const { payWith = [], currency, decimals, shippingFee = 0, shippingFees } = terms;
  const fees = shippingFees?.length ? shippingFees.map(({ fee }) => fee) : [shippingFee];
  for (const name of payWith) {
    const provider = ready.get(name);
    if (!provider) throw invalid(`payWith: ${name} is not set up. ${faults.get(name) ?? ''}`);
    // A free order needs no provider. A sale without any other still has its currency checked.
    const totals = [...new Set(items.flatMap(({ price }) => fees.map((fee) => price + fee)))].filter(
      (total) => total > 0,
    );
    const smallestOrders = totals.length > 0 ? totals.map((total) => formatMoney(total, decimals)) : ['1000'];
    const fault = smallestOrders.map((amount) => provider.faultIn(amount, currency)).find(Boolean);
    if (fault) throw invalid(`payWith: ${name} ${fault}.`);
  }
}
