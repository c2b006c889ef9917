import { hash } from 'node:crypto';
import { isSameAmount } from '../../../contract/money.ts';
import type { Clock } from '../../../platform/clock.ts';
import { amountOf, type Payment, type Reversal } from '../../payment.ts';
import type {
  Attempt,
  Checkout,
  Failure,
  News,
  Notification,
  Pace,
  Provider,
  Report,
  ReversalReport,
} from '../../provider.ts';
import { failureOfStatus, type ProviderParts } from '../../provider.ts';
import type { ProviderSettings } from '../../settings.ts';
import { addressesReader } from './addresses.ts';
import { Products } from './products.ts';
import { nullIfGone, type Rest, restOver, ShopError, sendTo } from './rest.ts';
import { DRAFT, metaOf, moveUnpaid, PAYMENT_KEY, readOrder, reportOf, type ShopOrder, SKU_KEY } from './shop-order.ts';
import { priced, refundLinesOf, withTotal } from './totals.ts';

const FOLLOWED_FOR_MS = 30_000;
const GATEWAY_ANSWERS_MS = 60_000;
const ADDRESS_KEY = '_flashgate_address';
const ATTEMPT_IN_REASON = /^Flashgate (fg\w+)$/;
/** These are tasks a second, and a task takes about two calls. */
const ONE_A_SECOND = { read: 1, write: 1 };

interface Started {
  url: string;
  providerId: string;
}

interface ShopRefund {
  id: number;
  amount: string;
  reason: string;
  refunded_payment: boolean;
  date_created_gmt: string;
}

/** A payment is an order in the shop, which its buyer pays on the shop's own page. */
export class WooCommerce implements Provider {
  readonly shares = { start: ONE_A_SECOND, close: ONE_A_SECOND, refund: ONE_A_SECOND, poll: ONE_A_SECOND };
  readonly hasOnePage = true;
  readonly acknowledgement = '';
  readonly site: URL;
  readonly rest: Rest;
  readonly products: Products;
  readonly #addressesOf: ReturnType<typeof addressesReader>;
  readonly #clock: Clock;
  readonly #starts = new Map<string, Promise<Started>>();
  #followedAt = -Infinity;

  constructor(site: URL, rest: Rest, clock: Clock) {
    this.site = site;
    this.rest = rest;
    this.products = new Products(rest, clock);
    this.#addressesOf = addressesReader(rest);
    this.#clock = clock;
  }

  /** Call this when all the shop's changed orders have been read. That stands for asking after each open one. */
  noteFollowed(): void {
    this.#followedAt = this.#clock.elapsed();
  }

  faultIn(): undefined {}

  failureOf(error: unknown): Failure {
    if (!(error instanceof ShopError)) return 'unclear';
    // The shop has taken its record of the refund back, because the gateway would not make it.
    if (error.code === 'woocommerce_rest_cannot_create_order_refund') return 'refused';
    return error.code || error.status === 429 ? failureOfStatus(error.status) : 'unclear';
  }

  readNotification(): Notification {
    throw new Error('Flashgate reads the changes of the shop itself.');
  }

  /** Two starts at once would correct each other's totals, so a second tap waits for the first. */
  start(checkout: Checkout, pace: Pace): Promise<Started> {
    const { id } = checkout.payment;
    const starting = this.#starts.get(id) ?? this.#start(checkout, pace).finally(() => this.#starts.delete(id));
    this.#starts.set(id, starting);
    return starting;
  }

  async #start(checkout: Checkout, pace: Pace): Promise<Started> {
    const { payment, details, keep } = checkout;
    await pace('write');
    const addresses = await this.#addressesOf(details);
    const draft = payment.providerId ? undefined : await this.#draft(checkout, addresses);
    const providerId = payment.providerId ?? (await keep(String(draft?.id)));
    let order = draft && String(draft.id) === providerId ? draft : await readOrder(this.rest, providerId);
    if (!order) throw new Error('The order has been deleted in the shop.');
    if (order.status === 'failed') order = await moveUnpaid(this.rest, order, 'pending');
    // The buyer may be paying in another tab, so an order that is right is left alone.
    const meta = { key: ADDRESS_KEY, value: hash('sha256', JSON.stringify(addresses)) };
    const isRight = isSameAmount(order.total, payment.amount) && metaOf(order, ADDRESS_KEY) === meta.value;
    if (!isRight && reportOf(order).state === 'open') {
      const changes = { ...addresses, meta_data: [meta], ...(order.status === DRAFT && { status: 'pending' }) };
      order = await withTotal(this.rest, order, payment.amount, changes);
    }
    return { url: order.payment_url, providerId };
  }

  async ask({ state, starts, providerId }: Payment, pace: Pace): Promise<Report> {
    const isFollowed = starts > 0 && this.#clock.elapsed() - this.#followedAt < FOLLOWED_FOR_MS;
    if (!providerId || (state === 'open' && isFollowed)) return { state: 'open' };
    await pace('read');
    return reportOf(await readOrder(this.rest, providerId));
  }

  async close({ providerId }: Payment, pace: Pace): Promise<Report> {
    if (!providerId) return { state: 'closed' };
    await pace('write');
    const order = await readOrder(this.rest, providerId);
    return reportOf(
      order && !order.date_paid_gmt && reportOf(order).state !== 'closed'
        ? await moveUnpaid(this.rest, order, 'cancelled')
        : order,
    );
  }

  async refund({ providerId }: Payment, { id, amount }: Attempt): Promise<ReversalReport> {
    const order = await this.rest<ShopOrder>('GET', `orders/${providerId}`);
    const json = {
      amount,
      reason: `Flashgate ${id}`,
      line_items: refundLinesOf(order, amount),
      api_refund: true,
      api_restock: false,
    };
    const made = await this.rest<ShopRefund>('POST', `orders/${providerId}/refunds`, { json });
    return reportOfRefund({ ...made, refunded_payment: true }, this.#clock.now());
  }

  /** The shop records a refund before it calls the gateway, and deletes it if that fails. */
  async listRefunds(payment: Payment, known: Reversal[], pace: Pace): Promise<ReversalReport[]> {
    const { providerId } = payment;
    await pace('read');
    const query = { per_page: '100' };
    const listed = await this.rest<ShopRefund[]>('GET', `orders/${providerId}/refunds`, { query }).catch(nullIfGone);
    if (!listed) return [];
    const reports = listed
      .filter(({ amount }) => Number(amount) > 0)
      .map((refund) => reportOfRefund(refund, this.#clock.now()));
    // Deleting the record of a refund that was made brings no money back.
    const gone = known.flatMap(({ providerId: id, units, state }): ReversalReport[] =>
      id && state === 'pending' && !reports.some((report) => report.providerId === id)
        ? [{ kind: 'refund', providerId: id, amount: amountOf(payment, units), state: 'failed' }]
        : [],
    );
    return [...reports, ...gone];
  }

  async askAfter({ providerId }: Payment): Promise<News> {
    const order = await readOrder(this.rest, providerId ?? '');
    return { isCancelled: order?.status === 'cancelled' };
  }

  /** A line whose product is gone becomes a fee, so that its winner can still pay. */
  async #draft({ payment, order }: Checkout, addresses: object): Promise<ShopOrder> {
    const products = await this.products.linesFor(order.lines.map(({ sku }) => sku));
    const items = order.lines.flatMap(({ sku, quantity, total }) => {
      const { meta_data } = priced(total);
      const meta = [...meta_data, { key: SKU_KEY, value: sku }];
      return products.has(sku) ? { ...products.get(sku), quantity, total, subtotal: total, meta_data: meta } : [];
    });
    const others = order.lines.filter(({ sku }) => !products.has(sku));
    const json = {
      status: DRAFT,
      created_via: 'flashgate',
      currency: payment.currency,
      ...addresses,
      line_items: items,
      fee_lines: others.map(({ name, quantity, total }) => ({
        name: `${name} × ${quantity}`,
        tax_status: 'taxable',
        ...priced(total),
      })),
      shipping_lines: order.shippingFee
        ? [{ method_id: 'flat_rate', method_title: 'Shipping', ...priced(order.shippingFee) }]
        : [],
      meta_data: [
        { key: PAYMENT_KEY, value: payment.id },
        { key: 'flashgate_order', value: order.number },
      ],
    };
    return this.rest<ShopOrder>('POST', 'orders', { json });
  }
}

/** A refund that the seller has made by hand looks like one whose gateway is still at work, until that would have ended. */
function reportOfRefund(
  { id, amount, reason, refunded_payment, date_created_gmt }: ShopRefund,
  now: number,
): ReversalReport {
  const attempt = ATTEMPT_IN_REASON.exec(reason)?.[1];
  const state =
    !refunded_payment && (attempt || now - Date.parse(`${date_created_gmt}Z`) < GATEWAY_ANSWERS_MS)
      ? 'pending'
      : 'succeeded';
  return { kind: 'refund', id: attempt, providerId: String(id), amount, state };
}

export function create(settings: ProviderSettings, parts: ProviderParts): WooCommerce {
  const site = settings.url('FLASHGATE_WOOCOMMERCE_URL') as URL;
  const key = settings.text('FLASHGATE_WOOCOMMERCE_KEY', /^[!-~]+$/, "a REST key's consumer key, ck_…");
  const secret = settings.text('FLASHGATE_WOOCOMMERCE_SECRET', /^[!-~]+$/, "that key's consumer secret, cs_…");
  return new WooCommerce(site, restOver(sendTo(site, key, secret, parts)), parts.clock);
}
