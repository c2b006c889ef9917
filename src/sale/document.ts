import Type, { type Static } from 'typebox';
import { decimalsOf } from './currencies.ts';
import { formatMoney, parseMoney } from './money.ts';
import { invalid } from './refusals.ts';
import { type ItemTerms, MAX_ITEMS_PER_SALE, type Sale, type Terms } from './sale.ts';
import { Choice, Line, Money, Prose, Shaped, Strict, Time, WebUrl, Whole } from './schema.ts';
import { checkTimeZone, formatTime, parseTime } from './time.ts';

export const MAX_UNITS = 10_000_000;
export const MAX_SALE_DOCUMENT_BYTES = 4 * 1024 * 1024;
const MAX_DURATION_SECONDS = 30 * 86_400;
const { Optional } = Type;
const Seconds = (description: string) => Optional(Whole(1, MAX_DURATION_SECONDS, description));

export const SaleId = Shaped(
  '^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$',
  '1 to 64 letters, digits, dots, dashes or underscores, starting with a letter or digit',
);

export const ItemDocument = Strict({
  sku: Line(64),
  name: Line(200),
  description: Optional(Prose(2000)),
  imageUrl: Optional(WebUrl()),
  price: Money,
  listPrice: Optional(Money),
  stock: Whole(0, MAX_UNITS, 'The total on offer, never the remainder.'),
  limitPerBuyer: Optional(Whole(1, MAX_UNITS, 'Queued, held and paid units of this item. Default 1.')),
});
export type ItemDocument = Static<typeof ItemDocument>;

export const SaleDocument = Strict({
  id: Optional(SaleId),
  name: Line(200),
  description: Optional(Prose(2000)),
  opensAt: Time,
  closesAt: Time,
  timeZone: Optional(Line(64, 'An IANA zone, such as Asia/Shanghai, in which the console shows the times.')),
  currency: Shaped('^[A-Za-z]{3}$', 'an ISO 4217 code, such as CNY or USD'),
  holdSeconds: Seconds('How long a winner has to pay. Default 900.'),
  checkoutSeconds: Seconds('A claim extends the hold to at least this. Default 600.'),
  limitPerBuyer: Optional(Whole(1, MAX_UNITS, 'Queued, held and paid units across items. Default: no limit.')),
  maxUnpaidPerBuyer: Optional(Whole(1, MAX_UNITS, 'Expired or cancelled orders a buyer may leave. Default 3.')),
  entry: Optional(Choice(['direct', 'pass', 'room'], 'Default pass.')),
  room: Optional(
    Strict({
      admitPerSecond: Optional(Whole(1, 1_000_000, 'Default 100.')),
      turnSeconds: Seconds('Default 90.'),
    }),
  ),
  challenge: Optional(Choice(['never', 'suspicious', 'always'], 'Default suspicious.')),
  accounts: Optional(Type.Boolean({ description: "Lets Flashgate's own accounts buy. Default false." })),
  rehearsal: Optional(
    Type.Boolean({ description: 'Only simulated buyers buy, and no events are sent. Cannot change.' }),
  ),
  loginUrl: Optional(WebUrl()),
  checkoutUrl: Optional(WebUrl()),
  paymentNote: Optional(Prose(2000, 'Shown to winners when there is no checkoutUrl.')),
  items: Type.Array(ItemDocument, { maxItems: MAX_ITEMS_PER_SALE }),
});
export type SaleDocument = Static<typeof SaleDocument>;

export const StoredSale = Type.Object({ ...SaleDocument.properties, id: SaleId, paused: Type.Boolean() });
export type StoredSale = Static<typeof StoredSale>;

export const PublicSale = Type.Object({
  ...Type.Omit(SaleDocument, ['maxUnpaidPerBuyer', 'checkoutSeconds']).properties,
  id: SaleId,
  edition: Type.Integer({ description: 'Rises with every edit.' }),
  items: Type.Array(Type.Omit(ItemDocument, ['stock'])),
});
export type PublicSale = Static<typeof PublicSale>;

/** A stored sale keeps the decimals that it was saved with, because its prices and orders are counted in them. */
export function readSaleDocument(document: SaleDocument, stored?: Terms | null): { terms: Terms; items: ItemTerms[] } {
  const { id: _id, items, room, ...fields } = document;
  const currency = fields.currency.toUpperCase();
  const decimals = stored?.currency === currency ? stored.decimals : decimalsOf(currency);
  if (decimals === undefined) throw invalid(`currency "${currency}" is not an ISO 4217 code, such as CNY or USD.`);
  const terms: Terms = {
    holdSeconds: 900,
    checkoutSeconds: 600,
    maxUnpaidPerBuyer: 3,
    entry: 'pass',
    challenge: 'suspicious',
    accounts: false,
    ...fields,
    room: { admitPerSecond: 100, turnSeconds: 90, ...room },
    opensAt: parseTime('opensAt', fields.opensAt),
    closesAt: parseTime('closesAt', fields.closesAt),
    currency,
    decimals,
  };
  if (terms.closesAt <= terms.opensAt) throw invalid('closesAt must be later than opensAt.');
  if (terms.timeZone) checkTimeZone(terms.timeZone);
  checkUrl('loginUrl', terms.loginUrl);
  checkUrl('checkoutUrl', terms.checkoutUrl);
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

function checkUrl(field: string, url: string | undefined): void {
  if (url !== undefined && !URL.canParse(url)) throw invalid(`${field} is not a valid URL.`);
}

export function viewSale(sale: Sale): StoredSale {
  const { decimals, edition: _edition, createdAt: _createdAt, items, ...fields } = sale;
  return {
    ...fields,
    opensAt: formatTime(sale.opensAt),
    closesAt: formatTime(sale.closesAt),
    items: items.map((item) => viewItem(item, decimals)),
  };
}

export function viewItem(item: ItemTerms, decimals: number): ItemDocument {
  const { sku, name, description, imageUrl, price, listPrice, stock, limitPerBuyer } = item;
  return {
    sku,
    name,
    description,
    imageUrl,
    price: formatMoney(price, decimals),
    listPrice: listPrice === undefined ? undefined : formatMoney(listPrice, decimals),
    stock,
    limitPerBuyer,
  };
}

export function viewPublicSale(sale: Sale): PublicSale {
  const { maxUnpaidPerBuyer: _unpaid, checkoutSeconds: _checkout, paused: _paused, items, ...fields } = viewSale(sale);
  return { ...fields, edition: sale.edition, items: items.map(({ stock: _stock, ...item }) => item) };
}
