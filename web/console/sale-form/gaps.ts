import type { SaleDocument } from '../../../src/contract/sale-document.ts';
import type { StaffWords } from '../words.ts';

/** Names whatever would leave a buyer stuck. */
export function gapsOf(sale: SaleDocument, t: StaffWords): string[] {
  const gaps: Record<keyof StaffWords['gaps'], boolean> = {
    items: !sale.items.some(({ stock }) => stock > 0),
    signIn: !sale.accounts && !sale.loginUrl,
    pay: !sale.payWith?.length && !sale.checkoutUrl && !sale.paymentNote,
    over: Date.parse(sale.closesAt) <= Date.now(),
  };
  return Object.entries(t.gaps).flatMap(([name, sentence]) => (Reflect.get(gaps, name) ? [sentence] : []));
}
