import type { Report } from '../../provider.ts';
import { nullIfGone, type Rest } from './rest.ts';

interface WithMeta {
  meta_data?: { key: string; value: unknown }[];
}

export interface ShopLine extends WithMeta {
  id: number;
  /** This is without tax. */
  total: string;
  taxes: { id: number; total: string }[];
}

interface ShopItem extends ShopLine {
  product_id: number;
  variation_id: number;
  quantity: number;
}

/** This is as much of WooCommerce's order as Flashgate reads. */
export interface ShopOrder extends WithMeta {
  id: number;
  status: string;
  currency: string;
  total: string;
  payment_url: string;
  date_paid_gmt: string | null;
  date_modified_gmt: string;
  line_items: ShopItem[];
  fee_lines: ShopLine[];
  shipping_lines: ShopLine[];
  tax_lines: { rate_id: number; rate_percent: number; compound: boolean }[];
  refunds: { id: number }[];
}

/** The shop lists such an order nowhere, and deletes it after a day. So one whose making went unanswered does no harm. */
export const DRAFT = 'checkout-draft';
export const [PAYMENT_KEY, SKU_KEY] = ['_flashgate_payment', '_flashgate_sku'];
/** An order bears this from when Flashgate sets its status until Flashgate has seen whether a payment came first. */
const MOVED_KEY = '_flashgate_moved';

export const metaOf = ({ meta_data }: WithMeta, key: string) =>
  String(meta_data?.find((meta) => meta.key === key)?.value ?? '');

export async function readOrder(rest: Rest, id: string): Promise<ShopOrder | null> {
  const order = await rest<ShopOrder>('GET', `orders/${id}`).catch(nullIfGone);
  return order && finishMove(rest, order);
}

export const changeOrder = (rest: Rest, { id }: ShopOrder, json: object) =>
  rest<ShopOrder>('PUT', `orders/${id}`, { json });

export const isCancelled = ({ status }: ShopOrder) => status === 'cancelled' || status === 'trash';

/** Only the date says that money was taken. A bank transfer is on hold without it, and cash on delivery is processing. */
export function reportOf(order: ShopOrder | null): Report {
  if (order?.date_paid_gmt)
    return { state: 'paid', amount: order.total, currency: order.currency, chargeId: String(order.id) };
  if (!order || isCancelled(order) || order.status === 'refunded') return { state: 'closed' };
  return { state: [DRAFT, 'pending', 'failed'].includes(order.status) ? 'open' : 'pending' };
}

export async function moveUnpaid(rest: Rest, order: ShopOrder, status: 'pending' | 'cancelled'): Promise<ShopOrder> {
  return finishMove(rest, await changeOrder(rest, order, { status, meta_data: [{ key: MOVED_KEY, value: status }] }));
}

/**
 * The shop has no conditional write, so a move may have overwritten a payment's status, which is then put back. Whoever
 * reads the order next does this, because the move's answer can be lost, and it would pass for the seller's cancellation.
 */
export async function finishMove(rest: Rest, order: ShopOrder): Promise<ShopOrder> {
  const movedTo = metaOf(order, MOVED_KEY);
  if (!movedTo) return order;
  const putBack = order.date_paid_gmt && order.status === movedTo ? { status: 'processing' } : {};
  return changeOrder(rest, order, { ...putBack, meta_data: [{ key: MOVED_KEY, value: '' }] });
}
