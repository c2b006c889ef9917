import { takesUnits } from './order-states.ts';
import type { OrderView } from './views.ts';

interface UnitLimits {
  ofItem: number;
  /** Undefined if the sale has no limit over all its items. */
  ofSale: number | undefined;
}

/**
 * How many more units of an item a buyer with these orders may take. The ledger and the page both ask this.
 * The gate's reserve.lua has to repeat it, because Redis must decide and take units in one step.
 */
export function unitsAllowed(
  limits: UnitLimits,
  sku: string,
  orders: Pick<OrderView, 'sku' | 'state' | 'quantity'>[],
): number {
  let ofItem = limits.ofItem;
  let ofSale = limits.ofSale ?? Infinity;
  for (const order of orders) {
    if (!takesUnits(order)) continue;
    ofSale -= order.quantity;
    if (order.sku === sku) ofItem -= order.quantity;
  }
  return Math.min(ofItem, ofSale);
}
