import { hasLine } from '../contract/entry-kinds.ts';
import { QUICK_POLL_SECONDS } from '../contract/line.ts';
import { STOCK_STATES } from '../contract/stock-states.ts';
import { formatTime } from '../contract/time.ts';
import type { ItemStatusView, RoomStatus, StatusView } from '../contract/views.ts';
import type { Clock } from '../platform/clock.ts';
import type { Crowds } from './crowds.ts';
import type { Item, ItemStock, Sale, Stock } from './sale.ts';
import { freeUnits, itemsOnOffer, stateOf } from './sale.ts';

const FRESH_FOR_MS = 200;
export interface StatusSources {
  clock: Clock;
  crowds: Crowds;
  stock(sale: Sale): Promise<Stock>;
  room(sale: Sale): Promise<RoomStatus>;
  needsCode(sale: Sale): Promise<boolean>;
}

interface Slot {
  json?: string;
  isSoldOut?: boolean;
  view?: ItemStatusView;
  /** This is by the clock's `elapsed`. */
  freshUntil: number;
  loading?: Promise<string>;
  /** Counts the reads since the status was last worked out. */
  reads: number;
}

/** Keeps each sale's public status as JSON, and works it out at most five times a second however many ask. */
export class StatusCache {
  readonly #sources: StatusSources;
  // Each edition of a sale is a new object, so an edit shows at once and old slots go with it.
  readonly #slots = new WeakMap<Sale, Slot>();

  constructor(sources: StatusSources) {
    this.#sources = sources;
  }

  read(sale: Sale): string | Promise<string> {
    let slot = this.#slots.get(sale);
    if (!slot) {
      slot = { freshUntil: 0, reads: 0 };
      this.#slots.set(sale, slot);
    }
    slot.reads++;
    if (slot.json && this.#sources.clock.elapsed() < slot.freshUntil) return slot.json;
    slot.loading ??= this.#load(sale, slot);
    return slot.loading;
  }

  /** Says whether the sale is open and has no free unit. A room never counts, because a turn may begin at any moment. */
  async isSoldOut(sale: Sale): Promise<boolean> {
    await this.read(sale);
    return this.#slots.get(sale)?.isSoldOut ?? false;
  }

  async roomOf(sale: Sale): Promise<RoomStatus | undefined> {
    return (await this.#viewOf(sale)).room;
  }

  /** Gives the status with the details of one item alone, which stays small however many items the sale has. */
  async ofItem(sale: Sale, { sku }: Item): Promise<ItemStatusView> {
    const { items, room, ...view } = await this.#viewOf(sale);
    const isOwn = (each: { sku: string }) => each.sku === sku;
    return {
      ...view,
      items: items.filter(isOwn),
      room: room && { ...room, rollCall: room.rollCall.filter(isOwn), prospects: room.prospects?.filter(isOwn) },
    };
  }

  async #viewOf(sale: Sale): Promise<ItemStatusView> {
    await this.read(sale);
    return this.#slots.get(sale)?.view as ItemStatusView;
  }

  async #load(sale: Sale, slot: Slot): Promise<string> {
    const { clock, crowds } = this.#sources;
    const [now, elapsed] = [clock.now(), clock.elapsed()];
    crowds.notePolls(sale.id, slot.reads, FRESH_FOR_MS, now);
    slot.reads = 0;
    try {
      const [needsCode, stock, room] = await Promise.all([
        this.#sources.needsCode(sale),
        this.#sources.stock(sale),
        hasLine(sale) ? this.#sources.room(sale) : undefined,
      ]);
      const isCrowded = crowds.isCrowded(sale.id, room?.waiting ?? 0, now);
      const view = { ...viewStatus(sale, stock, isCrowded, now), needsCode: needsCode || undefined, room };
      slot.json = JSON.stringify(view);
      slot.isSoldOut = !room && view.state === 'open' && view.items.every(({ state }) => state !== 'available');
      const nextChange = now < sale.opensAt ? sale.opensAt : now < sale.closesAt ? sale.closesAt : Infinity;
      slot.freshUntil = elapsed + Math.min(FRESH_FOR_MS, nextChange - now);
      slot.view = { ...view, itemStates: view.items.map(({ state }) => STOCK_STATES.indexOf(state)).join('') };
      return slot.json;
    } finally {
      slot.loading = undefined;
    }
  }
}

function viewStatus(sale: Sale, stock: Stock, isCrowded: boolean, now: number): StatusView {
  const state = stateOf(sale, now);
  const items = itemsOnOffer(sale).map((item) => viewItemStatus(item, stock.items[item.item]));
  const isOver = state === 'closed' || items.every((item) => item.state === 'sold_out');
  const crowdsSeconds = isOver || sale.opensAt - now > 60_000 ? 15 : 5;
  // A room's deadlines count on this pace at any moment, because its opening and its end can be moved.
  const pollAfterSeconds = isCrowded && sale.entry !== 'room' ? crowdsSeconds : QUICK_POLL_SECONDS;
  return { state, items, ...sharesOf(stock), edition: sale.edition, now: formatTime(now), isCrowded, pollAfterSeconds };
}

/** Rounding never hides that some units are held, paid for or free. */
export function sharesOf({ items }: Stock): Pick<StatusView, 'percentHeld' | 'percentPaid'> {
  const sumOf = (count: (item: ItemStock) => number) => items.reduce((sum, item) => sum + count(item), 0);
  const [all, paid, free] = [
    sumOf(({ stock }) => stock),
    sumOf(({ sold }) => sold),
    sumOf((item) => Math.max(0, freeUnits(item))),
  ];
  const held = all - paid - free;
  const least = Number(held > 0) + Number(paid > 0);
  const gone = all === 0 ? 0 : Math.max(least, 100 - Math.ceil((100 * free) / all));
  const percentHeld = held > 0 ? Math.min(gone - Number(paid > 0), Math.ceil((100 * held) / all)) : 0;
  return { percentHeld, percentPaid: gone - percentHeld };
}

function viewItemStatus({ sku, limitPerBuyer }: Item, stock: ItemStock | undefined): StatusView['items'][number] {
  if (!stock) return { sku, state: 'available' };
  const free = freeUnits(stock);
  if (free > 0) return { sku, state: 'available', left: free < limitPerBuyer ? free : undefined };
  return { sku, state: stock.sold >= stock.stock ? 'sold_out' : 'all_held' };
}
