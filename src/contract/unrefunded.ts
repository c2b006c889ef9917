import type { OrderView } from './views.ts';

/** Gives an order's lines less what has been refunded by line, which is what goes into its parcel. */
export function unrefundedLinesOf({ lines, refunds = [] }: OrderView): OrderView['lines'] {
  const refunded = refunds.flatMap((refund) => refund.lines ?? []);
  return lines
    .map((line) => ({
      ...line,
      quantity: refunded.reduce((left, { sku, quantity }) => left - (sku === line.sku ? quantity : 0), line.quantity),
    }))
    .filter(({ quantity }) => quantity > 0);
}
