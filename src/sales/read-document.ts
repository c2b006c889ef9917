import { decimalsOf } from '../contract/currencies.ts';
import { parseMoney } from '../contract/money.ts';
import { invalid } from '../contract/refusals.ts';
import type { ItemDocument, SaleDocument } from '../contract/sale-document.ts';
import { checkTimeZone, parseTime } from '../contract/time.ts';
import { readShipping } from './read-shipping.ts';
import type { ItemTerms, Sale, Terms } from './sale.ts';

/** A stored sale keeps the decimals that it was saved with, because its prices and orders are counted in them. */
export function readSaleDocument(
  document: SaleDocument,
  stored?: Sale | null,
  series = stored?.series,
): { terms: Terms; items: ItemTerms[] } {
  const { id: _id, paused, items, room, ...fields } = document;
  // Obeying an old copy would resume a sale that someone has just paused, and ignoring the field would mislead.
  if (paused === !stored?.paused)
    throw invalid(`paused is ${!paused}, and only /pause and /resume change it. Leave it out of the document.`);
  const currency = fields.currency.toUpperCase();
  const decimals = stored?.currency === currency ? stored.decimals : decimalsOf(currency);
  if (decimals === undefined) throw invalid(`currency "${currency}" is not an ISO 4217 code, such as CNY or USD.`);
  const terms: Terms = {
    holdSeconds: fields.entry === 'raffle' ? 86_400 : 900,
    checkoutSeconds: 600,
    maxItemsPerOrder: 1,
    maxUnpaidPerBuyer: 3,
    entry: 'pass',
    challenge: 'suspicious',
    accounts: false,
    ...fields,
    room: { admitPerSecond: 100, turnSeconds: 90, pollsPerSecond: 5000, ...room },
    opensAt: parseTime('opensAt', fields.opensAt),
    closesAt: parseTime('closesAt', fields.closesAt),
    currency,
    decimals,
    ...readShipping(fields, decimals),
    series,
  };
  // The ledger keeps a buyer within the day's limit in this sale, and the series does so between sales.
  if (series?.limitPerDay) terms.limitPerBuyer = Math.min(series.limitPerDay, terms.limitPerBuyer ?? Infinity);
  if (terms.signInWith && !terms.accounts) throw invalid('signInWith needs accounts: true.');
  if (terms.verifiedEmail && terms.signInWith?.some((way) => way !== 'email'))
    throw invalid(
      'verifiedEmail would turn away those who sign in by phone or WeChat. Leave it out: signInWith verifies everyone.',
    );
  if (terms.closesAt <= terms.opensAt) throw invalid('closesAt must be later than opensAt.');
  if (terms.beacon && terms.entry !== 'raffle') throw invalid('beacon is only for a raffle.');
  if (terms.timeZone) checkTimeZone(terms.timeZone);
  for (const field of ['imageUrl', 'loginUrl', 'checkoutUrl'] as const) checkUrl(field, terms[field]);
  for (const url of terms.gallery ?? []) checkUrl('gallery', url);
  if (terms.checkoutUrl && terms.payWith?.length) throw invalid('A sale has either payWith or a checkoutUrl.');
  const labels = terms.questions?.map(({ label }) => label) ?? [];
  if (new Set(labels).size < labels.length) throw invalid('questions: two have the same label.');

  const skus = new Set<string>();
  for (const [index, { sku }] of items.entries()) {
    if (skus.has(sku)) throw invalid(`items[${index}].sku "${sku}" is a duplicate.`);
    skus.add(sku);
  }
  return { terms, items: items.map((item, index) => readItem(item, terms.decimals, `items[${index}].`)) };
}

/** `where` goes before a field's name in a refusal. */
export function readItem(item: ItemDocument, decimals: number, where: string): ItemTerms {
  // Browsers remove these from a URL's path, so such an item could not be bought.
  if (item.sku === '.' || item.sku === '..') throw invalid(`${where}sku cannot be "${item.sku}".`);
  checkUrl(`${where}imageUrl`, item.imageUrl);
  return {
    ...item,
    limitPerBuyer: item.limitPerBuyer ?? 1,
    price: parseMoney(`${where}price`, item.price, decimals),
    listPrice: item.listPrice === undefined ? undefined : parseMoney(`${where}listPrice`, item.listPrice, decimals),
  };
}

export function checkUrl(field: string, url: string | undefined): void {
  if (url !== undefined && !URL.canParse(url)) throw invalid(`${field} is not a valid URL.`);
}
