import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AdminClient } from '../client/admin.ts';
import { BuyerClient } from '../client/buyer.ts';
import { ShopClient } from '../client/shop.ts';
import { decimalsOf } from '../contract/currencies.ts';
import { formatMoney } from '../contract/money.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import { formatTime } from '../contract/time.ts';
import type { OrderView } from '../contract/views.ts';
import type { WebhookTarget } from '../platform/config.ts';
import { SetupError } from '../platform/errors.ts';
import { checkCheckout } from './checkout.ts';
import type { Finding } from './finding.ts';
import { skip } from './finding.ts';
import { checkSignIn } from './sign-in.ts';
import { checkWebhook } from './webhook.ts';

const LASTS_MS = 600_000;
const WAIT_FOR_EXPIRY_MS = 15_000;

export interface ShopCheck {
  url: string;
  key: string;
  publicUrl: string;
  loginUrl: string | undefined;
  checkoutUrl: string | undefined;
  webhook: WebhookTarget | undefined;
  cookie: string | undefined;
  sku: string;
  currency: string;
}

export const TO_CHECK_BY_HAND = [
  "The units of a sale are out of the shop's ordinary stock, and the unsold ones come back afterwards.",
  'A winner cannot change the quantity, add a line, or switch the currency.',
  'Tax is inside the price, and no coupon or promotion applies.',
  'A payment is refused once the hold has ended, and is reported with its `amount`.',
  'Payments, cancellations and refunds are reported again until Flashgate answers.',
  'A repeated or overtaken event changes nothing twice.',
];

/** Tries a shop from outside, with a sale of its own that is closed and archived afterwards. */
export async function checkShop(check: ShopCheck): Promise<Finding[]> {
  const { url, key, loginUrl, checkoutUrl, webhook, cookie, sku, currency } = check;
  const admin = new AdminClient({ url, key, operator: 'check-shop' });
  const shop = new ShopClient({ url, key });
  const id = `check-shop-${randomBytes(8).toString('hex')}`;
  const price = formatMoney(73_961, decimalsOf(currency.toUpperCase()) ?? 2);
  const sale = {
    name: 'Shop check',
    currency,
    entry: 'direct',
    challenge: 'never',
    accounts: true,
    loginUrl,
    checkoutUrl,
    opensAt: formatTime(Date.now() - LASTS_MS),
    items: [{ sku, name: 'Shop check', price, stock: 9, limitPerBuyer: 9 }],
  } satisfies Omit<SaleDocument, 'closesAt'>;
  const save = (fields: Partial<SaleDocument>) =>
    admin.applySale(id, { ...sale, closesAt: formatTime(Date.now() + LASTS_MS), ...fields });
  const buyerWith = (token?: string) => new BuyerClient({ url, sale: id, token });
  const held: OrderView[] = [];
  async function win(token: string): Promise<OrderView> {
    const order = await buyerWith(token).buy({ sku, key: randomUUID(), entry: 'direct' });
    held.push(order);
    return order;
  }
  async function winAndLetLapse(token: string): Promise<OrderView> {
    await save({ holdSeconds: 1 });
    const order = await win(token);
    await save({});
    for (const deadline = Date.now() + WAIT_FOR_EXPIRY_MS; Date.now() < deadline; await setTimeout(200)) {
      const latest = await shop.order(order.id);
      if (latest.state === 'expired') return latest;
    }
    throw new SetupError('A hold did not end in time. Is a worker running?');
  }

  await save({});
  try {
    const stranger = (await buyerWith().signUp(id, randomUUID())).token;
    const pageUrl = new URL(`${check.publicUrl}/s/${id}`);
    const buyerOf = async (token: string) => (await buyerWith(token).me()).buyer;
    const { findings, token } = loginUrl
      ? await checkSignIn({ loginUrl, pageUrl, cookie, buyerOf })
      : { findings: [skip('The log-in is safe', 'Give --login-url.')], token: undefined };
    const lapsed = await winAndLetLapse(token ?? stranger);
    findings.push(
      ...(webhook
        ? await checkWebhook(webhook, lapsed)
        : [skip('The webhook is checked', 'Set FLASHGATE_WEBHOOK_URL and FLASHGATE_WEBHOOK_SECRET.')]),
    );
    if (!checkoutUrl || !cookie || !token)
      return [...findings, skip('The checkout is safe', 'It needs --checkout-url, --cookie and a log-in that works.')];
    const orders = { lapsed, held: await win(token), foreign: await win(stranger) };
    return [...findings, ...(await checkCheckout({ checkoutUrl, cookie, orders, read: (order) => shop.order(order) }))];
  } finally {
    for (const order of held) await shop.cancel(order.id);
    await save({ closesAt: formatTime(Date.now() - LASTS_MS / 2), archived: true });
  }
}
