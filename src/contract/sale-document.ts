import Type, { type Static } from 'typebox';
import { MAX_ITEMS_PER_SALE } from './ceilings.ts';
import { Country, MAX_QUESTIONS, Question } from './details.ts';
import { ENTRY_KINDS } from './entry-kinds.ts';
import { PROVIDERS } from './own-checkout.ts';
import { Choice, Line, Money, Prose, Shaped, Strict, Time, WebUrl, Whole } from './schema.ts';
import { SIGN_IN_WAYS } from './sign-in-ways.ts';

export const MAX_LINES_PER_ORDER = 20;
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
  imageUrl: Optional(WebUrl('A picture for the page and the list, where an item has none.')),
  gallery: Optional(Type.Array(WebUrl(), { maxItems: 10, description: 'More pictures for the page.' })),
  opensAt: Time,
  closesAt: Time,
  timeZone: Optional(Line(64, 'An IANA zone, such as Asia/Shanghai, in which the pages show the times.')),
  currency: Shaped('^[A-Za-z]{3}$', 'an ISO 4217 code, such as CNY or USD'),
  holdSeconds: Seconds('How long a winner has to pay. Default 900, and a day in a raffle.'),
  checkoutSeconds: Seconds('A claim extends the hold to at least this. Default 600.'),
  limitPerBuyer: Optional(Whole(1, MAX_UNITS, 'Queued, held and paid units across items. Default: no limit.')),
  maxItemsPerOrder: Optional(Whole(1, MAX_LINES_PER_ORDER, 'Different items in one order. Default 1.')),
  maxUnpaidPerBuyer: Optional(Whole(1, MAX_UNITS, 'Expired or cancelled orders a buyer may leave. Default 3.')),
  entry: Optional(Choice(ENTRY_KINDS, 'Default pass.')),
  room: Optional(
    Strict({
      admitPerSecond: Optional(Whole(1, 1_000_000, 'Default 100.')),
      turnSeconds: Seconds('Default 90.'),
      pollsPerSecond: Optional(Whole(1, 1_000_000, 'How often the whole crowd reads the status. Default 5,000.')),
    }),
  ),
  challenge: Optional(Choice(['never', 'suspicious', 'always'], 'Default suspicious.')),
  accounts: Optional(Type.Boolean({ description: "Lets Flashgate's own accounts buy. Default false." })),
  signInWith: Optional(
    Type.Array(Choice(SIGN_IN_WAYS), {
      minItems: 1,
      uniqueItems: true,
      description: 'Built-in accounts must have signed in in one of these ways.',
      'x-expected': `a list of some of ${SIGN_IN_WAYS.join(', ')}`,
    }),
  ),
  series: Optional(
    Strict(
      { id: Type.String(), day: Type.String(), limitPerDay: Optional(Type.Integer()) },
      { description: 'Only a series sets this. A document may repeat it, as it was read.' },
    ),
  ),
  beacon: Optional(
    Type.Boolean({ description: "A raffle's draw also takes a drand round from after its entries closed." }),
  ),
  verifiedEmail: Optional(
    Type.Boolean({
      description: 'Only buyers with a verified address take part. Default: true in a raffle with accounts.',
    }),
  ),
  rehearsal: Optional(
    Type.Boolean({ description: 'Only simulated buyers buy, and no events are sent. Cannot change.' }),
  ),
  listed: Optional(Type.Boolean({ description: 'Shows the sale in the public list. Default false.' })),
  draft: Optional(Type.Boolean({ description: 'Only the operator can see a draft. Default false.' })),
  archived: Optional(Type.Boolean({ description: "Takes a closed sale or a draft out of the console's list." })),
  paused: Optional(
    Type.Boolean({ description: 'Only /pause and /resume change this. A document may repeat it, as it was read.' }),
  ),
  loginUrl: Optional(WebUrl()),
  checkoutUrl: Optional(WebUrl()),
  paymentNote: Optional(Prose(2000, 'Shown to winners when there is no checkoutUrl.')),
  payWith: Optional(
    Type.Array(Choice(PROVIDERS), {
      uniqueItems: true,
      maxItems: PROVIDERS.length,
      description: 'Flashgate takes the payment itself, in place of a checkoutUrl.',
      'x-expected': `a list of some of ${PROVIDERS.join(', ')}`,
    }),
  ),
  asksContact: Optional(Type.Boolean({ description: 'Winners give their name, e-mail address and phone number.' })),
  shipTo: Optional(
    Type.Array(Country, {
      maxItems: 250,
      description: 'Winners give an address in one of these countries.',
      'x-expected': 'a list of countries',
    }),
  ),
  shippingFee: Optional(Money),
  shippingFees: Optional(
    Type.Array(
      Strict({
        countries: Type.Array(Country, { minItems: 1, maxItems: 250, 'x-expected': 'a list of at least one country' }),
        fee: Money,
      }),
      {
        maxItems: 50,
        description: 'In place of one shippingFee. EU names its members.',
        'x-expected': 'a list of { countries, fee }',
      },
    ),
  ),
  questions: Optional(
    Type.Array(Question, { maxItems: MAX_QUESTIONS, 'x-expected': 'a list of { label, required, choices }' }),
  ),
  items: Type.Array(ItemDocument, { maxItems: MAX_ITEMS_PER_SALE }),
});
export type SaleDocument = Static<typeof SaleDocument>;

export const StoredSale = Type.Object({ ...SaleDocument.properties, id: SaleId, paused: Type.Boolean() });
export type StoredSale = Static<typeof StoredSale>;

/** A field is private until it is listed here. */
export const PUBLIC_SALE_FIELDS = [
  'name',
  'description',
  'imageUrl',
  'gallery',
  'opensAt',
  'closesAt',
  'timeZone',
  'currency',
  'holdSeconds',
  'limitPerBuyer',
  'maxItemsPerOrder',
  'maxUnpaidPerBuyer',
  'entry',
  'room',
  'challenge',
  'accounts',
  'signInWith',
  'series',
  'beacon',
  'verifiedEmail',
  'rehearsal',
  'loginUrl',
  'checkoutUrl',
  'paymentNote',
  'payWith',
  'asksContact',
  'shipTo',
  'shippingFee',
  'shippingFees',
  'questions',
] as const;
export const PUBLIC_ITEM_FIELDS = [
  'sku',
  'name',
  'description',
  'imageUrl',
  'price',
  'listPrice',
  'limitPerBuyer',
] as const;

export const PublicSale = Type.Object({
  id: SaleId,
  ...Type.Pick(SaleDocument, [...PUBLIC_SALE_FIELDS]).properties,
  edition: Type.Integer({ description: 'Changes with every edit.' }),
  items: Type.Array(Type.Pick(ItemDocument, [...PUBLIC_ITEM_FIELDS])),
});
export type PublicSale = Static<typeof PublicSale>;
