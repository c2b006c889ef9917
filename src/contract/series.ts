import Type, { type Static } from 'typebox';
import { SaleDocument } from './sale-document.ts';
import { Line, Money, Shaped, Strict, Time, Whole } from './schema.ts';
import { StatusView } from './views.ts';

const { Optional } = Type;
const { opensAt, closesAt, ...template } = SaleDocument.properties;
const MINUTES_IN_A_WEEK = 10_080;

export const SeriesId = Shaped(
  '^[A-Za-z0-9][A-Za-z0-9._-]{0,49}$',
  '1 to 50 letters, digits, dots, dashes or underscores, starting with a letter or digit',
);

const Weekday = Type.Union([Line(9), Whole(0, 7)], { 'x-expected': 'a day of the week, such as "mon", or 1 to 7' });

export const SeriesDocument = Strict({
  id: Optional(SeriesId),
  sale: Strict(
    { ...template, opensAt: Optional(opensAt), closesAt: Optional(closesAt) },
    { description: 'The template. Its id, times and zone do not count.' },
  ),
  times: Type.Array(Shaped('^([01]?\\d|2[0-3]):[0-5]\\d$', 'a time of day, such as "20:00"'), {
    minItems: 1,
    maxItems: 48,
    'x-expected': 'a list of 1 to 48 times of day',
  }),
  days: Optional(
    Type.Array(Weekday, {
      maxItems: 7,
      description: 'Default: every day.',
      'x-expected': 'a list of days of the week',
    }),
  ),
  timeZone: Line(64, 'An IANA zone, such as Asia/Shanghai.'),
  minutes: Whole(1, MINUTES_IN_A_WEEK, 'The length of each sale.'),
  limitPerDay: Optional(Whole(1, 1000, 'Units for each buyer, over the sales that open on one day.')),
});
export type SeriesDocument = Static<typeof SeriesDocument>;

export const StoredSeries = Type.Object({
  ...SeriesDocument.properties,
  id: SeriesId,
  days: Type.Array(Type.String()),
});
export type StoredSeries = Static<typeof StoredSeries>;

export const SlotView = Type.Object({
  id: Type.String({ description: "Its sale's id, once that is made." }),
  day: Type.String(),
  time: Type.String(),
  opensAt: Time,
  state: Type.Union([StatusView.properties.state, Type.Literal('planned'), Type.Literal('skipped')]),
  firstItem: Optional(Type.String()),
  stock: Type.Integer(),
  sold: Type.Integer(),
});
export type SlotView = Static<typeof SlotView>;

const Sums = Type.Object({
  slots: Type.Integer(),
  stock: Type.Integer(),
  sold: Type.Integer(),
  orders: Type.Integer(),
  revenue: Money,
  currency: Type.String(),
});

export const SeriesReport = Type.Object({
  totals: Type.Array(Sums, { description: 'One for each currency.' }),
  days: Type.Array(Type.Object({ day: Type.String(), ...Sums.properties }), { description: 'The latest first.' }),
});
export type SeriesReport = Static<typeof SeriesReport>;
