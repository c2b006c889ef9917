import type { NoticeType } from '../../contract/messages.ts';
import { SaleTransaction } from '../../orders/sql/sale-transaction.ts';
import { invariant } from '../../platform/errors.ts';
import type { Store, Trx } from '../../platform/sql/store.ts';
import { addUnits, type Claims, noClaims } from '../../sales/claims.ts';
import type { Notice } from '../../sales/sql/outbox.ts';
import { appendNotices } from '../../sales/sql/outbox.ts';
import { lockSale, saveLine } from '../../sales/sql/sale-row.ts';
import { PAUSED_BY_RESTORE, type SaleRow } from '../../sales/tables.ts';
import { entrantOf } from '../draw.ts';
import { AT_A_NEW_PLACE, type Entry, isWaiting, parseChoice, type Turn, turnOf } from '../entry.ts';
import { drawStepDue, haveEntriesClosed, type LineHead, newHead, newSecret, waitingIn } from '../head.ts';
import { lineTimeOf } from '../line-clock.ts';
import { pauseSecondsFor, setPause } from '../pace.ts';
import { selectByEntrant, selectByNumber } from './read-line.ts';

/**
 * Holds the part of one locked sale's line that a batch touches. The line's counts and claims follow from the entries'
 * states here and nowhere else.
 */
export class LineTransaction {
  readonly orders: SaleTransaction;
  readonly head: LineHead;
  readonly claims: Claims;
  /** This is false once the sale has closed or has no room any more. No entry may change then. */
  readonly isInForce: boolean;
  readonly isPaused: boolean;
  readonly isRaffle: boolean;
  /** This is the time by the line's clock. */
  time: number;
  readonly trx: Trx;
  readonly sale: SaleRow;
  readonly #store: Store;
  readonly #notices: Notice[] = [];
  readonly #byEntrant = new Map<string, Entry>();
  readonly #changed = new Set<Entry>();
  readonly #storedEntries: number;
  readonly #storedClaims: string;

  constructor(store: Store, trx: Trx, sale: SaleRow, now: number) {
    sale.claims ??= noClaims();
    this.#storedClaims = JSON.stringify(sale.claims);
    this.orders = new SaleTransaction(store, trx, sale, now);
    this.head = sale.line ? JSON.parse(sale.line) : newHead(store.chance);
    this.claims = sale.claims;
    this.isInForce = this.orders.claims !== undefined;
    this.isPaused = sale.paused > 0 || now < this.orders.terms.opensAt;
    this.isRaffle = this.orders.terms.entry === 'raffle';
    this.time = lineTimeOf(this.head, Number(!this.isPaused), now);
    this.#store = store;
    this.trx = trx;
    this.sale = sale;
    this.#storedEntries = this.head.entries;
  }

  /** Reads these buyers' entries, and gives their entrants. */
  async loadBuyers(buyers: string[]): Promise<string[]> {
    const entrants = buyers.map((buyer) => entrantOf(this.sale.id, buyer, this.head.salt));
    const entries = await selectByEntrant(this.#store.dialect, this.trx, this.sale.saleKey, entrants);
    for (const entry of entries) this.#byEntrant.set(entry.entrant, entry);
    return entrants;
  }

  async loadNumbers(numbers: number[]): Promise<Map<number, Entry>> {
    const entries = await selectByNumber(this.trx, this.sale.saleKey, numbers);
    return new Map(entries.map((entry) => [entry.entry, entry]));
  }

  find(entrant: string): Entry | undefined {
    return this.#byEntrant.get(entrant);
  }

  /** Moves the line's clock on, which has run at this speed since it was last moved. */
  keepTime(speed: number, now: number): void {
    this.time = lineTimeOf(this.head, this.isPaused ? 0 : speed, now);
    Object.assign(this.head, { stalledMs: now - this.time, servedAt: now });
  }

  /** Gives the place at the back, or null while an entry still goes into the draw. */
  takePlace(): number | null {
    return haveEntriesClosed(this.head) ? ++this.head.lastPlace : null;
  }

  insert(fields: Pick<Entry, 'entrant' | 'buyer' | 'choice' | 'country' | 'contact' | 'network' | 'joinedAt'>): Entry {
    const entry: Entry = {
      entry: ++this.head.entries,
      ...fields,
      latePlace: this.takePlace(),
      ...AT_A_NEW_PLACE,
      revision: 0,
    };
    this.#byEntrant.set(entry.entrant, entry);
    this.#count(entry, 1);
    this.#changed.add(entry);
    return entry;
  }

  change(entry: Entry, change: Partial<Entry>): void {
    this.#count(entry, -1);
    Object.assign(entry, change);
    this.#count(entry, 1);
    this.#changed.add(entry);
  }

  notify(type: NoticeType, { entry }: Pick<Entry, 'entry'>): void {
    this.#notices.push([type, String(entry)]);
  }

  /** Whichever transaction comes first after the opening closes the draw's entries, so no later entry can slip into it. */
  async advanceDraw(now: number): Promise<void> {
    const { head } = this;
    const { opensAt, beacon } = this.orders.terms;
    if (this.isRaffle && !haveEntriesClosed(head) && head.drawAt !== opensAt) {
      if (head.drawAt !== undefined) head.toTellOfMove = { after: 0, upTo: head.entries };
      head.drawAt = opensAt;
    }
    const step = drawStepDue(head, { opensAt, isDrawHeld: this.sale.paused === PAUSED_BY_RESTORE }, now);
    if (step === 'make') {
      head.lastPlace = head.entries;
      if (beacon && head.entries > 0) head.closedWith = head.entries;
      else head.draw = { size: head.entries, madeFor: opensAt };
    }
    if (step !== 'take_back') return;

    // The old key is public. Those who had joined in order of arrival go into the new draw, and their turns end.
    const entries = this.trx.updateTable('entries').where('saleKey', '=', this.sale.saleKey);
    const called = await this.trx
      .selectFrom('entries')
      .select('entry')
      .where('saleKey', '=', this.sale.saleKey)
      .where('state', '=', 'called')
      .execute();
    await entries.set({ latePlace: null, answeredAt: null }).execute();
    for (const entry of (await this.loadNumbers(called.map((row) => row.entry))).values()) {
      this.#byEntrant.set(entry.entrant, entry);
      this.change(entry, { state: 'waiting', turn: null });
    }
    const undrawn = {
      draw: null,
      lastPlace: 0,
      serving: 0,
      asks: {},
      turnsToShow: {},
      prospects: undefined,
      door: undefined,
    };
    Object.assign(head, { drawKey: newSecret(this.#store.chance), ...undrawn } satisfies Partial<LineHead>);
    await this.saveEntries();
  }

  async save(now: number): Promise<void> {
    await this.orders.save(now);
    const { sale } = this;
    await appendNotices(this.#store, this.trx, sale, now, this.#notices);
    setPause(this.head, pauseSecondsFor(this.orders.terms, waitingIn(this.head)), now);
    const line = JSON.stringify(this.head);
    if (this.#changed.size === 0 && line === sale.line && JSON.stringify(this.claims) === this.#storedClaims) return;
    await this.saveEntries();
    await saveLine(this.trx, { ...sale, line, entryCount: this.head.entries, lineRevision: ++sale.lineRevision });
  }

  /** `save` does this too. Call it earlier to write very many changes in parts. */
  async saveEntries(): Promise<void> {
    const { saleKey } = this.sale;
    const rows = [...this.#changed].map((entry) => {
      entry.revision = ++this.sale.lineRevision;
      return { saleKey, ...entry };
    });
    this.#changed.clear();
    // Delete and insert is the one upsert that every engine and proxy spells alike; the sale's lock makes it safe.
    const stored = rows.map((row) => row.entry).filter((entry) => entry <= this.#storedEntries);
    if (stored.length > 0) {
      await this.trx.deleteFrom('entries').where('saleKey', '=', saleKey).where('entry', 'in', stored).execute();
    }
    if (rows.length > 0) await this.#store.dialect.insertRows(this.trx, 'entries', rows);
  }

  #count(entry: Entry, sign: 1 | -1): void {
    const { claims } = this;
    const turn = turnOf(entry);
    if (turn) addUnits(claims.setAside, turn.lines, sign);
    if (turn && turn.stage !== 'shown' && entry.answeredAt !== null) this.#listTurn(turn, sign);
    if (!isWaiting(entry)) return;
    const lines = parseChoice(entry.choice);
    this.head.waiting += sign;
    addUnits(claims.wanted, lines, sign);
    // Until the line is next served, this entry may be one that can use the spare units.
    if (sign > 0 && entry.state === 'waiting') addUnits(claims.spare, lines, -1);
  }

  #listTurn({ lines, place }: Turn, sign: 1 | -1): void {
    const { turnsToShow } = this.head;
    const item = lines[0]?.item ?? 0;
    const others = turnsToShow[item]?.filter((other) => other !== place) ?? [];
    if (sign > 0 || others.length > 0) turnsToShow[item] = sign > 0 ? [...others, place] : others;
    else delete turnsToShow[item];
  }
}

/** Locks a sale, lets `decide` work on its line, and saves the result. The first such transaction creates the line. */
export function inLineTransaction<Result>(
  store: Store,
  saleId: string,
  now: number,
  decide: (line: LineTransaction) => Promise<Result>,
): Promise<Result> {
  return store.dialect.write(async (trx) => {
    const sale = await lockSale(store, trx, saleId);
    invariant(sale, `the ledger has a sale ${saleId}`);
    const line = new LineTransaction(store, trx, sale, now);
    await line.advanceDraw(now);
    const result = await decide(line);
    await line.save(now);
    return result;
  });
}
