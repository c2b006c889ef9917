import type { OrderState } from './order-states.ts';

/** These are the kinds of thing that a message can be about, with the facts that decide whether it is still true. */
export interface Subjects {
  code: object;
  order: {
    state: OrderState;
    expiresAt: number | null;
    isPaymentPending: boolean;
    hasMadeRefund: boolean;
    isShipped: boolean;
    isPaidInShop: boolean;
  };
  entry: { state: string; isWaiting: boolean; isLate: boolean; turnEndsAt: number | undefined };
  reminder: { sentFor: number };
}

interface Moment {
  now: number;
  sale: { opensAt: number; closesAt: number; entry: string; draft?: boolean };
}

export interface Message<About extends keyof Subjects> {
  about: About;
  /** A message with a lower number passes all those with a higher one. */
  urgency: 0 | 1 | 2 | 3 | 4;
  /** Elsewhere the buyer is at the page when this happens, and needs no mail. */
  isOnlyForRaffles?: true;
  /** A message is dropped if this is false when its time comes. */
  isTrue(subject: Subjects[About], moment: Moment): boolean;
}

const message = <About extends keyof Subjects>(
  about: About,
  urgency: Message<About>['urgency'],
  isTrue: Message<About>['isTrue'],
): Message<About> => ({ about, urgency, isTrue });

const awaitsPayment = ({ state, expiresAt, isPaymentPending }: Subjects['order'], { now }: Moment) =>
  state === 'held' && now < (expiresAt ?? 0) && !isPaymentPending;

/** A shop that has taken the money sends its own receipts. */
const receipt = (urgency: Message<'order'>['urgency'], isTrue: (order: Subjects['order']) => boolean) =>
  message('order', urgency, (order) => !order.isPaidInShop && isTrue(order));

const endOfAWin = (state: OrderState): Message<'order'> => ({
  ...message('order', 3, (order) => order.state === state),
  isOnlyForRaffles: true,
});

/**
 * Lists every message to a buyer. Each but the first is an event too. One that is named after an order's state is sent
 * when an order takes that state, and any other when a feature gives notice of it. The languages have the words.
 */
export const MESSAGES = {
  sign_in: message('code', 0, () => true),
  'turn.started': message('entry', 1, ({ turnEndsAt = 0 }, { now }) => now < turnEndsAt),
  'order.held': message('order', 1, awaitsPayment),
  'order.expiring': message('order', 1, awaitsPayment),
  'order.paid': receipt(2, ({ state }) => state === 'paid'),
  'order.shipped': receipt(3, ({ state, isShipped }) => state === 'paid' && isShipped),
  'order.refunded': receipt(2, ({ state }) => state === 'refunded'),
  'order.partly_refunded': receipt(2, ({ hasMadeRefund }) => hasMadeRefund),
  'order.expired': endOfAWin('expired'),
  'order.cancelled': endOfAWin('cancelled'),
  'reminder.due': message(
    'reminder',
    3,
    ({ sentFor }, { now, sale }) =>
      sentFor === sale.opensAt && now < (sale.entry === 'raffle' ? sale.opensAt : sale.closesAt) && !sale.draft,
  ),
  'entry.received': message(
    'entry',
    3,
    ({ isWaiting, isLate }, { now, sale }) => isWaiting && (now < sale.opensAt || isLate),
  ),
  'entry.changed': message('entry', 3, ({ isWaiting }) => isWaiting),
  'entry.withdrawn': message('entry', 3, ({ state }) => state === 'left'),
  'entry.draw_moved': message('entry', 4, ({ isWaiting }, { now, sale }) => isWaiting && now < sale.opensAt),
  'entry.lost': message('entry', 4, ({ state }) => state !== 'done' && state !== 'left'),
};

export type MessageType = keyof typeof MESSAGES;
export type NoticeType = Exclude<MessageType, 'sign_in'>;
export const MESSAGE_TYPES = Object.keys(MESSAGES) as MessageType[];

/** Each text message costs money, so only these are sent as one. The names are those of a provider's templates. */
export const TEXT_KINDS = {
  sign_in: 'code',
  'turn.started': 'turn',
  'order.held': 'win',
  'order.expiring': 'deadline',
  'reminder.due': 'reminder',
} as const satisfies Partial<Record<MessageType, string>>;

export const textKindOf = (type: MessageType) =>
  TEXT_KINDS[type as keyof typeof TEXT_KINDS] as (typeof TEXT_KINDS)[keyof typeof TEXT_KINDS] | undefined;

/** A language words each message from these. Times are written out in the sale's zone. */
interface Wording {
  sale: string;
  opening: string;
  hasOpened: boolean;
  /** A raffle's opening is the moment at which its entries close and its draw is made. */
  isRaffle: boolean;
  /** This is the end of the order's hold, or of the entry's turn. */
  deadline: string;
  code: string;
}

export type Wordings = Record<MessageType, (facts: Wording) => { subject: string; body: string }>;

export type TextWordings = Record<
  NonNullable<ReturnType<typeof textKindOf>>,
  (values: Record<string, string>) => string
>;
