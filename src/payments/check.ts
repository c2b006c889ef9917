import { PROVIDERS, type ProviderName } from '../contract/own-checkout.ts';
import type { PaymentCheck } from '../contract/payments.ts';
import type { Foundation } from '../feature/feature.ts';
import { newPayment } from './payment.ts';
import { faultOf, type Pace, type Provider } from './provider.ts';
import type { Providers } from './providers.ts';

const LASTS_MS = 120_000;
/** A check makes a handful of calls, for which every budget leaves room. */
const UNPACED: Pace = async () => {};

type Parts = Pick<Foundation, 'clock' | 'chance' | 'publicUrl'>;

/** Starts, reads and closes a small payment at each provider that has been set up, rightly or not. Nobody is shown it. */
export function checkProviders({ ready, faults, unset }: Providers, parts: Parts): Promise<PaymentCheck[]> {
  return Promise.all(
    PROVIDERS.filter((name) => ready.has(name) || (faults.has(name) && !unset.includes(name))).map(async (name) => {
      const provider = ready.get(name);
      const fault = provider ? await findFault(name, provider, parts) : faults.get(name);
      return { provider: name, works: !fault, detail: fault ?? 'A payment was started, read and closed.' };
    }),
  );
}

async function findFault(name: ProviderName, provider: Provider, { clock, chance, publicUrl }: Parts) {
  const [amount, currency] = ['2.00', provider.faultIn('2.00', 'USD') ? 'CNY' : 'USD'];
  const order = { saleKey: 0, buyerTag: '', orderTag: '', amount, currency, expiresAt: clock.now() + LASTS_MS };
  const payment = newPayment({ ...order, provider: name, device: 'desktop', startKey: null }, chance, clock.now());
  const line = { sku: 'check', name: 'Flashgate check', quantity: 1, unitPrice: amount, total: amount };
  const checkout = {
    payment,
    order: { id: 'check', number: 'check', lines: [line] },
    saleName: 'Flashgate',
    returnUrl: `${publicUrl()}/s/`,
    notifyUrl: `${publicUrl()}/v1/payments/${name}/notifications`,
    buyerAddress: '127.0.0.1',
    wechatCode: undefined,
    details: {},
    keep: async (providerId: string) => providerId,
  };
  const expect = (state: string, wanted: string) => state === wanted || Promise.reject(new Error(`It is ${state}.`));
  const steps = {
    'Starting a payment': async () => {
      payment.providerId = (await provider.start(checkout, UNPACED)).providerId ?? null;
    },
    'Reading it': async () => expect((await provider.ask(payment, UNPACED)).state, 'open'),
    'Closing it': async () => expect((await provider.close(payment, UNPACED, payment.expiresAt)).state, 'closed'),
    'Looking for refunds': () => provider.listRefunds(payment, [], UNPACED),
    'Looking for disputes': () => provider.askAfter(payment, false, UNPACED),
  };
  for (const [step, take] of Object.entries(steps)) {
    const [taken] = await Promise.allSettled([take()]);
    if (taken.status === 'rejected') return `${step} failed: ${faultOf(taken.reason)}`;
  }
  return undefined;
}
