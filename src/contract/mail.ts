import type { Static } from 'typebox';
import { Type } from 'typebox';
import { Country } from './details.ts';
import type { BuyerEvent, OrderEvent } from './events.ts';
import { MESSAGE_TYPES, type MessageType } from './messages.ts';
import type { PublicSale } from './sale-document.ts';
import { Choice, Strict, Whole } from './schema.ts';
import type { Look } from './storefront.ts';

export const MESSAGE_STATES = ['failed', 'pending', 'sent', 'dropped'] as const;

export const MessageView = Type.Object({
  id: Type.String(),
  type: Choice(MESSAGE_TYPES),
  sale: Type.String(),
  to: Type.String(),
  state: Choice(MESSAGE_STATES, 'A message is dropped if it has become untrue while it waited.'),
  attempts: Type.Integer(),
  result: Type.String(),
  at: Type.String({ description: 'The next attempt or, once there will be none, the last.' }),
});
export type MessageView = Static<typeof MessageView>;

/** A message is written from these. */
export interface MailFacts {
  type: MessageType;
  language: string;
  look: Look;
  colours: { fill: string; onFill: string };
  sale: PublicSale;
  saleUrl: string;
  now: number;
  about: OrderEvent['data'] | BuyerEvent['data'] | { code: string };
  /** Only a reminder has this. */
  stopUrl?: string | undefined;
}

export interface WrittenMail {
  subject: string;
  text: string;
  html: string;
  /** An urgent message also has this form, for a text message. A provider with templates takes only the values. */
  short?: { text: string; values: Record<string, string> } | undefined;
}

export const TextSettings = Strict({
  countries: Type.Array(Country, {
    maxItems: 250,
    description: 'Texts go only to these. A number with no calling code is of the first that fits.',
  }),
  perDay: Whole(0, 10_000_000, 'The most that are sent in a day.'),
});
export type TextSettings = Static<typeof TextSettings>;

export const TextsView = Type.Object({
  ...TextSettings.properties,
  isSetUp: Type.Boolean(),
  sentToday: Type.Integer(),
});
export type TextsView = Static<typeof TextsView>;
