import type { PublicSale } from './sale-document.ts';
import { destinationsOf, type Shipping } from './shipping.ts';

type Asking = Pick<PublicSale, 'asksContact' | 'questions'> & Shipping;
export type ContactField = 'name' | 'email' | 'phone';

export const asksForDetails = (sale: Asking) =>
  Boolean(sale.asksContact || destinationsOf(sale).length || sale.questions?.length);

/** Gives the fields in the order of the form, and whether each is required. The page and the server both follow this. */
export function contactFieldsOf(sale: Asking, country: string | undefined): [ContactField, boolean][] {
  const { asksContact } = sale;
  if (!asksContact && destinationsOf(sale).length === 0) return [];
  // A Chinese courier always calls, and many Chinese buyers use no e-mail.
  const isChinese = country === 'CN';
  const email: [ContactField, boolean][] = asksContact ? [['email', !isChinese]] : [];
  return [['name', true], ...email, ['phone', isChinese]];
}
