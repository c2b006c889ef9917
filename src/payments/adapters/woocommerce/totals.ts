// The shop takes prices without tax, and adds its own. These find the prices that come to what the buyer has seen.

import type { Rest } from './rest.ts';
import { changeOrder, metaOf, type ShopLine, type ShopOrder } from './shop-order.ts';

const KINDS = ['line_items', 'fee_lines', 'shipping_lines'] as const;
const MAX_CORRECTIONS = 3;
const GROSS_KEY = '_flashgate_total';
const DECIMALS = 6;

/** Each line remembers its total with tax, so the work can be taken up again by whoever reads the order. */
export const priced = (gross: string) => ({ total: gross, meta_data: [{ key: GROSS_KEY, value: gross }] });

const grossOf = (line: ShopLine) => Number(metaOf(line, GROSS_KEY));
const taxesOf = ({ taxes }: ShopLine) => taxes.filter(({ total }) => total !== '');

function taxFactorOf({ tax_lines }: ShopOrder, line: ShopLine): number {
  const rates = tax_lines.filter(({ rate_id }) => taxesOf(line).some(({ id }) => id === rate_id));
  const plain = rates.reduce((sum, rate) => sum + (rate.compound ? 0 : rate.rate_percent / 100), 1);
  return rates.reduce((factor, rate) => factor * (rate.compound ? 1 + rate.rate_percent / 100 : 1), plain);
}

/** `lowered` comes off the dearest line, and `rounding` is a fee without tax. */
function linesWithoutTax(order: ShopOrder, lowered: number, rounding: number) {
  const dearest = KINDS.flatMap((kind): ShopLine[] => order[kind]).reduce((a, b) => (grossOf(b) > grossOf(a) ? b : a));
  const withoutTax = (line: ShopLine) => {
    const total = (grossOf(line) / taxFactorOf(order, line) - (line === dearest ? lowered : 0)).toFixed(DECIMALS);
    return { id: line.id, total, subtotal: total };
  };
  const isPriced = (line: ShopLine) => metaOf(line, GROSS_KEY) !== '';
  const id = order.fee_lines.find((line) => !isPriced(line))?.id;
  const fee = { id, name: rounding > 0 ? 'Rounding' : null, tax_status: 'none', total: rounding.toFixed(DECIMALS) };
  return {
    line_items: order.line_items.map(withoutTax),
    shipping_lines: order.shipping_lines.map(withoutTax),
    fee_lines: [...order.fee_lines.filter(isPriced).map(withoutTax), ...(id || rounding > 0 ? [fee] : [])],
  };
}

/**
 * Changes an order and gives it the wanted total. A price and its tax are rounded apart, so some totals cannot be had
 * from any price. Those get the nearest lower one, and a fee for the last cent.
 */
export async function withTotal(rest: Rest, first: ShopOrder, total: string, changes: object): Promise<ShopOrder> {
  let order = await changeOrder(rest, first, { ...changes, ...linesWithoutTax(first, 0, 0) });
  let [lowered, rounding] = [0, 0];
  for (let corrections = 0; Number(order.total) !== Number(total); corrections++) {
    if (corrections === MAX_CORRECTIONS) throw new Error(`The shop makes the total ${order.total}, and not ${total}.`);
    const lack = Number(total) - Number(order.total);
    // A greater difference comes from a new address with other taxes, which the next try knows.
    if (Math.abs(lack) <= (first.line_items.length + 3) * smallestUnitOf(total))
      [lowered, rounding] = lack < 0 ? [lowered - lack, rounding] : [lowered, rounding + lack];
    order = await changeOrder(rest, order, linesWithoutTax(order, lowered, rounding));
  }
  return order;
}

const smallestUnitOf = (amount: string) => 10 ** -(amount.split('.')[1]?.length ?? 0);

/** Spreads a refund evenly over the lines and their taxes, so that the shop's tax reports follow it. */
export function refundLinesOf(order: ShopOrder, amount: string) {
  const partOf = (total: string) => Number(((Number(total) * Number(amount)) / Number(order.total)).toFixed(DECIMALS));
  return KINDS.flatMap((kind): ShopLine[] => order[kind]).map((line) => ({
    id: line.id,
    refund_total: partOf(line.total),
    refund_tax: taxesOf(line).map(({ id, total }) => ({ id, refund_total: partOf(total) })),
  }));
}
