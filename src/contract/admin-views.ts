import Type, { type Static } from 'typebox';
import { Details } from './details.ts';
import { ORDER_STATES } from './order-states.ts';
import { Choice, Money, Time } from './schema.ts';
import { OrderView, RoomStatus, StatusView } from './views.ts';

const Count = Type.Union([Type.Integer(), Type.Null()], { description: 'Null when there is no list.' });

export const ListView = Type.Object({ count: Count });
export type ListView = Static<typeof ListView>;

export const ColumnUse = Type.Object({
  header: Type.String(),
  field: Type.Union([Type.String(), Type.Null()], { description: 'Null if the column is ignored.' }),
});
export type ColumnUse = Static<typeof ColumnUse>;

/** What to do with the rows that a workbook's sheet hides. */
export type HiddenRows = 'skip' | 'include';

export const TableReading = Type.Object({
  sheet: Type.Optional(Type.String({ description: "The name of the workbook's sheet that was read." })),
  columns: Type.Array(ColumnUse),
  rows: Type.Array(Type.Object({ row: Type.Integer(), values: Type.Record(Type.String(), Type.Unknown()) }), {
    description: 'A sample of the rows, as they were read.',
  }),
  skippedRows: Type.Integer({ description: 'Rows of an export that are not items or buyers.' }),
  hiddenRows: Type.Optional(Type.Integer({ description: 'Hidden rows, whether they were skipped or included.' })),
});
export type TableReading = Static<typeof TableReading>;

const ImportNotes = Type.Object({
  ignoredColumns: Type.Optional(Type.Array(Type.String())),
  preview: Type.Optional(
    Type.Object({
      ...TableReading.properties,
      id: Type.String({
        description: 'Send it as `previewed`, and the import is refused if it would do anything else.',
      }),
    }),
  ),
});
export type ImportNotes = Static<typeof ImportNotes>;

export const ListImport = Type.Object({ count: Type.Integer(), countBefore: Count, ...ImportNotes.properties });
export type ListImport = Static<typeof ListImport>;

export const CodesView = Type.Object({
  count: Type.Integer({ description: 'The sale needs no code when this is 0.' }),
  uses: Type.Integer(),
  used: Type.Integer(),
});
export type CodesView = Static<typeof CodesView>;

export const CodesImport = Type.Object({ ...CodesView.properties, ...ImportNotes.properties });
export type CodesImport = Static<typeof CodesImport>;

export const DELIVERY_STATES = ['paused', 'failed', 'retrying', 'pending', 'delivered'] as const;

export const Delivery = Type.Object({
  id: Type.String({ description: 'The webhook-id.' }),
  type: Type.String(),
  order: Type.String({ description: "The order's id or, for an event without one, the sale's." }),
  state: Choice(DELIVERY_STATES),
  attempts: Type.Integer(),
  result: Type.String(),
  at: Type.String({ description: 'The next attempt or, once there will be none, the last.' }),
});
export type Delivery = Static<typeof Delivery>;

export const SaleEntry = Type.Object({
  id: Type.String(),
  name: Type.String(),
  imageUrl: Type.Optional(Type.String()),
  opensAt: Time,
  closesAt: Time,
  timeZone: Type.Optional(Type.String()),
  state: StatusView.properties.state,
  rehearsal: Type.Boolean(),
  draft: Type.Boolean(),
});
export type SaleEntry = Static<typeof SaleEntry>;

export const ItemImport = Type.Object({
  added: Type.Integer(),
  updated: Type.Integer(),
  changes: Type.Array(Type.String()),
  unchanged: Type.Optional(Type.String({ description: 'Says why, if the file changes nothing.' })),
  ...ImportNotes.properties,
});
export type ItemImport = Static<typeof ItemImport>;

export const FoundOrder = Type.Object({
  ...OrderView.properties,
  details: Type.Optional(Details),
  email: Type.Optional(Type.String({ description: 'From the details, or else from the sign-in.' })),
  saleName: Type.String(),
  asksForDetails: Type.Boolean(),
  timeZone: Type.Optional(Type.String({ description: "The sale's." })),
  pictures: Type.Array(Type.Union([Type.String(), Type.Null()]), { description: 'One for each line.' }),
});
export type FoundOrder = Static<typeof FoundOrder>;

export const Takings = Type.Object({
  orders: Type.Integer({ description: 'Every order that has had a hold.' }),
  unshipped: Type.Integer({ description: 'The paid orders that have not been shipped.' }),
  revenue: Money,
  currency: Type.String(),
});
export type Takings = Static<typeof Takings>;

export const ShipmentImport = Type.Object({
  shipped: Type.Integer({ description: 'The orders whose shipment is new or changed.' }),
  unchanged: Type.Integer(),
  ...ImportNotes.properties,
});
export type ShipmentImport = Static<typeof ShipmentImport>;

export const OrderPage = Type.Object({
  orders: Type.Array(FoundOrder),
  next: Type.Optional(Type.String({ description: 'Send it as `before` for the next page.' })),
});
export type OrderPage = Static<typeof OrderPage>;

export const OrderStep = Type.Object({
  version: Type.Integer(),
  state: Choice(ORDER_STATES),
  by: Choice(['buyer', 'shop', 'operator', 'provider', 'clock']),
  at: Time,
});
export type OrderStep = Static<typeof OrderStep>;

export const ALERT_KINDS = [
  'backlog',
  'drift',
  'dead_letters',
  'deliveries',
  'event_backlog',
  'mail',
  'texts',
  'payments',
  'unexplained',
  'restored',
  'beacon',
  'outage',
  'failures',
  'clock',
  'untrusted_proxy',
] as const;
export const Alert = Type.Object({
  kind: Choice(ALERT_KINDS),
  subject: Type.String({ description: 'The sale or the store, where there is one.' }),
  detail: Type.String(),
});
export type Alert = Static<typeof Alert>;

const Flow = Type.Object({
  total: Type.Integer({ description: 'Since each node started.' }),
  perSecond: Type.Integer(),
});
const Measure = Type.Union([Type.Number(), Type.Null()]);

export const Traffic = Type.Object({
  requests: Flow,
  purchases: Type.Object(Flow.properties, { description: 'Those that were accepted.' }),
  refusals: Type.Array(Type.Object({ code: Type.String(), ...Flow.properties })),
});
export type Traffic = Static<typeof Traffic>;

export const LiveView = Type.Object({
  nodes: Type.Array(Type.Object({ name: Type.String(), role: Type.String(), isUnderPressure: Type.Boolean() })),
  ...Traffic.properties,
  latencyMs: Type.Object({ p50: Measure, p99: Measure }, { description: "Of the last second's purchases." }),
  backlogSeconds: Measure,
  eventBacklogs: Type.Array(
    Type.Object({ receiver: Type.String(), waiting: Type.Integer(), ageSeconds: Type.Number() }),
  ),
  hotKeys: Type.Array(Type.Object({ key: Type.String(), readsPerSecond: Type.Integer() })),
  alerts: Type.Array(Alert),
});
export type LiveView = Static<typeof LiveView>;

const Units = Type.Integer();
export const LiveSale = Type.Object({
  state: StatusView.properties.state,
  items: Type.Array(
    Type.Object({
      sku: Type.String(),
      stock: Units,
      free: Units,
      queued: Units,
      held: Units,
      sold: Units,
      setAside: Type.Optional(Type.Integer({ description: 'In a room, the free units that are kept for turns.' })),
      wanted: Type.Optional(Type.Integer({ description: 'In a room, the units that those who wait have chosen.' })),
    }),
  ),
  room: Type.Optional(RoomStatus),
  traffic: Traffic,
});
export type LiveSale = Static<typeof LiveSale>;

export const GROUP_KINDS = ['network', 'mailbox', 'burst'] as const;

export const EntryGroup = Type.Object({
  kind: Choice(GROUP_KINDS),
  key: Type.String({ description: 'An address range, a pattern of addresses, or a second.' }),
  entries: Type.Integer(),
  excluded: Type.Integer(),
  samples: Type.Array(Type.String(), { description: 'A few of its buyers.' }),
});
export type EntryGroup = Static<typeof EntryGroup>;
