import Type, { type Static, type TSchema } from 'typebox';
import { ORDER_STATES, REFUND_REASONS, SETTLERS } from './order-states.ts';
import { Choice, Line, Money, Strict, Time, WebUrl } from './schema.ts';
import { STOCK_STATES } from './stock-states.ts';

const OrNull = <Schema extends TSchema>(schema: Schema, description: string) =>
  Type.Union([schema, Type.Null()], { description });

export const CodeSent = Type.Object({
  isNew: Type.Boolean({ description: 'False if the address has had a code too recently. That one still counts.' }),
  againInSeconds: Type.Integer({ description: 'Another can be had after this time.' }),
});
export type CodeSent = Static<typeof CodeSent>;

export const RefundView = Type.Object({
  amount: Money,
  currency: Type.String(),
  state: Choice(['owed', 'made']),
  reason: Choice(REFUND_REASONS),
  reference: Type.Optional(Type.String()),
  lines: Type.Optional(Type.Array(Type.Object({ sku: Type.String(), quantity: Type.Integer() }))),
  restock: Type.Optional(Type.Boolean()),
  isExtra: Type.Optional(Type.Boolean({ description: 'It returns a payment that never counted for the order.' })),
  createdAt: Time,
});
export type RefundView = Static<typeof RefundView>;

export const Shipment = Strict({
  carrier: Type.Optional(Line(100)),
  trackingNumber: Type.Optional(Line(100)),
  trackingUrl: Type.Optional(WebUrl()),
});
export type Shipment = Static<typeof Shipment>;

export const OrderView = Type.Object({
  id: Type.String(),
  number: Type.Optional(Type.String({ description: 'For people to read out or type. A queued order has none yet.' })),
  sale: Type.String(),
  buyer: Type.String(),
  lines: Type.Array(
    Type.Object({
      sku: Type.String(),
      name: Type.String(),
      quantity: Type.Integer(),
      unitPrice: Money,
      total: Money,
      sold: Type.Optional(Type.Integer({ description: 'After a refund, how many of its units are still off sale.' })),
    }),
  ),
  sku: Type.Optional(Type.String({ description: 'This and the next two are only on an order with one line.' })),
  quantity: Type.Optional(Type.Integer()),
  unitPrice: Type.Optional(Money),
  shippingFee: Type.Optional(Money),
  country: Type.Optional(Type.String({ description: 'The fee is for this country. Only with shippingFees.' })),
  shipment: Type.Optional(Type.Object({ ...Shipment.properties, shippedAt: Time })),
  total: Type.String({ description: 'The lines and the shipping fee.' }),
  currency: Type.String(),
  state: Choice(ORDER_STATES),
  version: Type.Integer({ description: '0 while queued, then from 1, rising with every change.' }),
  createdAt: Time,
  expiresAt: Type.Union([Time, Type.Null()], { description: 'When the hold ends; null if there never was one.' }),
  paidAt: Type.Optional(Time),
  settledBy: Type.Optional(Choice(SETTLERS)),
  checkoutReference: Type.Optional(Type.String()),
  paymentReference: Type.Optional(Type.String()),
  isPaymentPending: Type.Optional(Type.Boolean({ description: 'The buyer has paid in a way that takes days.' })),
  refundedAmount: Type.Optional(Type.String({ description: 'This much of the total has gone back to the buyer.' })),
  refunds: Type.Optional(Type.Array(RefundView)),
  disputedAmount: Type.Optional(Type.String({ description: 'The buyer disputes this much. Ask before you ship.' })),
  reason: Type.Optional(Type.String()),
});
export type OrderView = Static<typeof OrderView>;

const BeaconStatus = Type.Object(
  {
    entriesHash: Type.String({ description: 'SHA-256 in hex of the round, the exclusions and the entrants.' }),
    round: Type.Integer(),
    roundAt: Time,
    publicKey: Type.String({ description: "The drand chain's key, in hex." }),
    signature: OrNull(Type.String(), 'Null until the draw.'),
  },
  { description: 'In a raffle with a beacon, once its entries have closed.' },
);
export type BeaconStatus = Static<typeof BeaconStatus>;

export const RoomStatus = Type.Object({
  serving: Type.Integer({ description: 'The highest place called.' }),
  waiting: Type.Integer(),
  drawn: Type.Integer({ description: 'How many entries took part in the draw.' }),
  rollCall: Type.Array(
    Type.Object({
      sku: Type.String(),
      upTo: Type.Integer({ description: 'The last place that is asked.' }),
      upToTicket: OrNull(Type.String(), 'The last drawn ticket that is asked. Null if nobody was drawn.'),
      round: Type.Integer({ description: 'When it changes, all who are asked should read their place again.' }),
      turns: Type.Array(Type.Integer(), { description: 'Places that have answered, and have a turn to take up.' }),
    }),
    { description: 'A waiter is asked once this reaches them for every item of their choice.' },
  ),
  prospects: Type.Optional(
    Type.Array(
      Type.Object({
        sku: Type.String(),
        goodUpTo: Type.Optional(Type.Integer({ description: 'The last place with good prospects. Default: all.' })),
        possibleUpTo: Type.Optional(Type.Integer({ description: 'The last with some prospects. Default: all.' })),
        unsold: Type.Optional(Type.Integer({ description: 'Given once it is less than one buyer may take.' })),
      }),
      { description: 'From a moment after the draw.' },
    ),
  ),
  slowPollSeconds: Type.Optional(
    Type.Number({ description: 'In a large crowd, everyone whose place is not `isNear` polls this seldom.' }),
  ),
  restoredAt: Type.Optional(Type.String({ description: 'When it changes, entries may have been lost.' })),
  drawHash: Type.String({ description: 'SHA-256 of drawKey, in hex.' }),
  exclusionsHash: Type.Optional(
    Type.String({ description: 'SHA-256 in hex of the excluded entrants, sorted, with a line feed between them.' }),
  ),
  resultsUpTo: Type.Optional(
    Type.Integer({ description: 'Once a raffle has nothing left to give, how many entries have had their result.' }),
  ),
  drawKey: OrNull(Type.String(), 'Null until the draw.'),
  beacon: Type.Optional(BeaconStatus),
  door: Type.Optional(
    Type.Object(
      {
        upTo: Type.Integer({ description: 'The last place that has been reached.' }),
        upToTicket: OrNull(Type.String(), 'The last drawn ticket that has been reached.'),
        placesPerSecond: Type.Number(),
        isOpenToAll: Type.Boolean(),
      },
      { description: "Only a site's queue has this." },
    ),
  ),
});
export type RoomStatus = Static<typeof RoomStatus>;

export const PlaceView = Type.Object({
  place: OrNull(Type.Integer(), 'From 1; null until the opening.'),
  state: Choice(
    ['waiting', 'called', 'missed', 'done', 'left', 'excluded', 'blocked'],
    'A blocked place comes as the `place` of a refusal.',
  ),
  lines: Type.Array(Type.Object({ sku: Type.String(), quantity: Type.Integer() }), { description: 'The choice.' }),
  country: Type.Optional(Type.String()),
  entrant: Type.String({ description: "The buyer's receipt, which is their name in the public draw." }),
  isDrawn: Type.Boolean({ description: 'False if the place is in order of arrival, after those who were drawn.' }),
  hasLost: Type.Optional(Type.Boolean({ description: 'In a raffle, the buyer has been told that they got nothing.' })),
  isNear: Type.Boolean({ description: 'The roll call has reached this place, so poll every `pollAfterSeconds`.' }),
  passedOverAt: OrNull(Time, 'When the place was last passed over.'),
  passedOverFor: OrNull(
    Choice(['silence', 'unseen_turn', 'limit', 'turns_given_back']),
    'Why that was. Only `turns_given_back` has cost the place.',
  ),
  prospects: OrNull(Choice(['good', 'possible', 'very_unlikely', 'none']), 'Null unless the buyer waits with a place.'),
  calledAt: OrNull(Time, 'When the units were set aside. Null unless the turn is now.'),
  turnEndsAt: OrNull(Time, 'Null unless the turn is now.'),
  estimatedWaitSeconds: OrNull(Type.Integer(), 'Null until the opening, and while the wait depends on other buyers.'),
});
export type PlaceView = Static<typeof PlaceView>;

export const DrawPage = Type.Object({
  total: Type.Integer(),
  entrants: Type.Array(Type.String(), { description: 'Hashed, in the order of their places.' }),
  excluded: Type.Array(Type.String(), { description: 'Those of these entrants whom the operator excluded.' }),
});
export type DrawPage = Static<typeof DrawPage>;

export const Exclusions = Type.Object({
  exclusionsHash: Type.Optional(Type.String({ description: 'As in the status, of all who are excluded.' })),
  entrants: Type.Array(Type.String()),
});
export type Exclusions = Static<typeof Exclusions>;

export const SessionView = Type.Object({ token: Type.String(), buyer: Type.String(), expiresAt: Time });
export type SessionView = Static<typeof SessionView>;

export const StatusView = Type.Object({
  state: Choice(['upcoming', 'open', 'paused', 'closed']),
  items: Type.Array(
    Type.Object({
      sku: Type.String(),
      state: Choice(STOCK_STATES),
      left: Type.Optional(
        Type.Integer({ description: 'The free units, once they are fewer than one buyer may take.' }),
      ),
    }),
  ),
  percentHeld: Type.Integer({ description: 'The share of all units that is held. It is 0 only if none is.' }),
  percentPaid: Type.Integer({ description: 'The share that is paid for. The two make 100 only if no unit is free.' }),
  needsCode: Type.Optional(Type.Boolean({ description: 'A buyer needs a presale code.' })),
  room: Type.Optional(RoomStatus),
  edition: Type.Integer({ description: "The sale's; when it rises, read the sale again." }),
  now: Type.String({ description: "The server's time when this was worked out." }),
  isCrowded: Type.Boolean({ description: 'So many are here that a client should ask only for what it must.' }),
  pollAfterSeconds: Type.Number(),
});
export type StatusView = Static<typeof StatusView>;

export const ItemStatusView = Type.Object({
  ...StatusView.properties,
  itemStates: Type.String({ description: 'A digit for each item of the sale: 0 available, 1 all held, 2 sold out.' }),
});
export type ItemStatusView = Static<typeof ItemStatusView>;

export const PassView = Type.Object({ pass: Type.String(), expiresAt: Time });
export type PassView = Static<typeof PassView>;

export const AuditView = Type.Object({
  balanced: Type.Boolean(),
  items: Type.Array(
    Type.Object({
      sku: Type.String(),
      stock: Type.Integer(),
      available: Type.Integer(),
      setAside: Type.Optional(Type.Integer({ description: 'In a room, the available units that are kept for turns.' })),
      held: Type.Integer(),
      sold: Type.Integer(),
      queued: Type.Integer(),
    }),
  ),
  money: Type.Optional(
    Type.Object(
      { taken: Money, kept: Money, refunded: Money, owed: Money, disputed: Money, unexplained: Money },
      { description: 'What the payment providers have taken, and what has become of it.' },
    ),
  ),
  problems: Type.Array(Type.String(), { description: 'What disagrees, when it is not balanced.' }),
});
export type AuditView = Static<typeof AuditView>;

export const DeadLetter = Type.Object({
  at: Time,
  sale: Type.String(),
  order: Type.Optional(Type.String({ description: 'The rejected order that its buyer was given.' })),
  buyer: Type.Optional(Type.String()),
  cause: Type.String(),
  text: Type.String({ description: 'The purchase as the queue held it.' }),
});
export type DeadLetter = Static<typeof DeadLetter>;

export const ChallengeView = Type.Object(
  { parameters: Type.Object({}), signature: Type.Optional(Type.String()) },
  {
    description:
      'An ALTCHA challenge. Send base64 of the JSON { challenge, solution } as the header Flashgate-Challenge.',
  },
);

export const OrderChanges = Type.Object({
  orders: Type.Array(OrderView, { description: 'Each as it is now.' }),
  next: Type.String({ description: 'Send it as `after`, now if `hasMore` and otherwise later.' }),
  hasMore: Type.Boolean(),
});
export type OrderChanges = Static<typeof OrderChanges>;
