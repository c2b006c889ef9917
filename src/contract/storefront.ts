import type { Static } from 'typebox';
import { Type } from 'typebox';
import { type PublicSale, SaleDocument, SaleId } from './sale-document.ts';
import { Line, Shaped, Strict, WebUrl, Whole } from './schema.ts';
import { StatusView } from './views.ts';

const { Optional } = Type;

/** The shop's own look, which every page and message has. */
export const Look = Strict({
  name: Optional(Line(100, "The shop's name.")),
  logoUrl: Optional(WebUrl()),
  accent: Optional(Shaped('^#[0-9A-Fa-f]{6}$', 'a colour such as "#cf3512"')),
  imageUrl: Optional(WebUrl('A wide picture above the list of sales.')),
  homeUrl: Optional(WebUrl()),
  termsUrl: Optional(WebUrl()),
  privacyUrl: Optional(WebUrl()),
  timeZone: Optional(Line(64, 'The IANA zone of the list of sales, and of each sale that names none.')),
  version: Optional(Whole(0, 2 ** 31, 'Send the one that was read, and a look that has changed since is refused.')),
});
export type Look = Static<typeof Look>;

export const Shop = Type.Object({
  ...Look.properties,
  hasMail: Type.Boolean({ description: 'Buyers can sign in with a code, and are sent mail.' }),
  hasTexts: Type.Boolean({ description: 'The same by text message.' }),
  wechatLoginUrl: Optional(Type.String({ description: "WeChat's log-in, without its redirect_uri and what follows." })),
});
export type Shop = Static<typeof Shop>;

export const ListedSale = Type.Object({
  id: SaleId,
  ...Type.Pick(SaleDocument, ['name', 'imageUrl', 'opensAt', 'closesAt', 'currency', 'entry']).properties,
  state: StatusView.properties.state,
  price: Optional(Type.String({ description: 'The lowest. A sale without items has none.' })),
  listPrice: Optional(Type.String({ description: 'That of the item with the lowest price.' })),
  hasHigherPrices: Type.Boolean(),
  percentGone: Type.Integer({ description: 'The share of all units that is held or sold. 100 means every one.' }),
  percentHeld: StatusView.properties.percentHeld,
});
export type ListedSale = Static<typeof ListedSale>;

export const SaleList = Type.Object({ sales: Type.Array(ListedSale) });
export type SaleList = Static<typeof SaleList>;

/** The server renders each of the buyers' pages from this, and hands the same to the page's script. */
export type PageData = { look: Shop; apiUrl: string } & (
  | { kind: 'sale' | 'preview' | 'embed'; sale: PublicSale }
  | { kind: 'queue'; sale: PublicSale; origins: string[] }
  | { kind: 'list'; sales: ListedSale[] }
  | { kind: 'missing' | 'stopReminders' | 'brokenLink' }
);
