import type { Lists } from '../admission/lists/lists.ts';
import { provedBy, readContact } from '../buyers/contact.ts';
import { isRefusal } from '../contract/refusals.ts';
import type { Membership } from '../nodes/membership.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import type { Clock } from '../platform/clock.ts';
import type { Units } from '../sales/lines.ts';
import { freeUnits, type Sale, stateOf } from '../sales/sale.ts';
import type { DailyLimit } from '../series/daily-limit.ts';
import { hasMissedDeadline, hasOpenDeadline, isReached } from './asks.ts';
import { isAtRest } from './door.ts';
import { drawStepDue, haveEntriesClosed, type LineHead, waitingIn } from './head.ts';
import { lineTimeOf, SPEED_BY_SERVICE, STALL_MS } from './line-clock.ts';
import type { LineCopies } from './line-copies.ts';
import type { LineCopy } from './line-copy.ts';
import { pauseSecondsFor } from './pace.ts';
import { changesAnything, type Plan, planLine } from './plan.ts';
import type { LineQueries } from './queries.ts';
import { purchaseOfWinner } from './sql/raffle.ts';

const ENTRIES_PER_TRANSACTION = 500;
const KEEP_TIME_EVERY_MS = STALL_MS / 3;
const MOVE_DOOR_EVERY_MS = 500;
/** A plan may have to walk a million entries. Such plans are spaced out, to leave the process to its buyers. */
const LONG_PLAN_MS = 20;
const MAX_SHARE_FOR_PLANS = 0.1;

export interface CallerParts {
  queries: LineQueries;
  copies: LineCopies;
  membership: Pick<Membership, 'service' | 'restoredAt'>;
  lists: Lists;
  placer: OrderPlacer;
  dailyLimit: DailyLimit;
  clock: Clock;
  /** Creates a sale's line, and makes its draw if that is due. */
  openLine(saleId: string): Promise<LineHead>;
}

/** `again` asks to be run at once, `busy` on the next tick, and `idle` only when the sale, its line or a list has changed. */
export type Outlook = 'again' | 'busy' | 'idle';

/** Each step of one run works from these. A step that has written gives an outlook, which ends the run. */
interface Run {
  sale: Sale;
  copy: LineCopy;
  isOpen: boolean;
  /** The line's clock is running at this speed. */
  speed: number;
  now: number;
}

const hasDeadlines = ({ turns, state }: LineCopy) => turns.size > 0 || hasOpenDeadline(state.head.asks);

/** Serves one sale's line. */
export class Caller {
  readonly #parts: CallerParts;
  #ranAt: number;
  #restsUntil = 0;
  /** This is the number of calls that `admitPerSecond` allows now. */
  #credit = Infinity;
  #reviewedLists: string | undefined;
  #toReview: number[] = [];

  constructor(parts: CallerParts) {
    this.#parts = parts;
    this.#ranAt = parts.clock.elapsed();
  }

  async run(sale: Sale, listsEdition: string): Promise<Outlook> {
    const { copies, membership, clock } = this.#parts;
    const copy = await copies.latest(sale.id);
    const now = clock.now();
    const isOpen = stateOf(sale, now) === 'open';
    const run = { sale, copy, isOpen, speed: isOpen ? SPEED_BY_SERVICE[membership.service()] : 0, now };
    if (sale.site) return (await this.#setUp(run)) ?? this.#moveDoor(run, sale.site.admitPerMinute);
    this.#earnCredit(sale);
    return (
      (await this.#setUp(run)) ??
      (await this.#withdrawEmptyTurns(run)) ??
      (await this.#followLists(run, listsEdition)) ??
      (await this.#passOver(run)) ??
      (await this.#call(run)) ??
      (await this.#tellLosers(run)) ??
      (hasDeadlines(copy) ? 'busy' : 'idle')
    );
  }

  #earnCredit({ room: { admitPerSecond } }: Sale): void {
    const elapsed = this.#parts.clock.elapsed();
    this.#credit = Math.min(admitPerSecond, this.#credit + ((elapsed - this.#ranAt) * admitPerSecond) / 1000);
    this.#ranAt = elapsed;
  }

  /** Brings the draw and the pace of polling in line with the sale as it now is. */
  async #setUp({ sale, copy, now }: Run): Promise<Outlook | undefined> {
    const { queries, openLine } = this.#parts;
    const { head } = copy.state;
    if (drawStepDue(head, sale, now) || head.pauseSeconds !== pauseSecondsFor(sale, waitingIn(head)))
      return openLine(sale.id).then(() => 'busy');
    if (sale.entry === 'raffle' && !haveEntriesClosed(head) && (head.drawAt !== sale.opensAt || head.toTellOfMove))
      return queries.tellOfMove(sale.id, now).then(() => 'again');
    return copy.drawn ? undefined : 'idle';
  }

  async #moveDoor({ sale, copy, isOpen, now }: Run, admitPerMinute: number): Promise<Outlook> {
    const { door, lastPlace } = copy.state.head;
    if (!isOpen || isAtRest(door, lastPlace)) return 'idle';
    const { upTo = 0, movedAt = 0 } = door ?? {};
    if (Math.abs(now - movedAt) < MOVE_DOOR_EVERY_MS) return 'busy';
    // No one move reaches as many places as a minute lets in.
    const next = [...(copy.drawn?.subarray(upTo, upTo + admitPerMinute) ?? [])];
    await this.#parts.queries.moveDoor(sale.id, upTo, next, this.#parts.clock.now());
    return 'busy';
  }

  /** A closed sale keeps nothing for turns, so once it is opened again their units may be gone. */
  async #withdrawEmptyTurns({ sale, copy, now }: Run): Promise<Outlook | undefined> {
    const { stock, claims } = copy.state;
    const isShort = ({ item }: Units) => !stock[item] || freeUnits(stock[item]) < (claims.setAside[item] ?? 0);
    const empty = [...copy.turns].filter(([, { lines }]) => lines.some(isShort)).map(([entry]) => entry);
    if (empty.length === 0) return undefined;
    await this.#parts.queries.withdrawTurns(sale.id, empty.slice(-ENTRIES_PER_TRANSACTION), now);
    return 'again';
  }

  /** A list that changes is applied to the front of the line at once, and to the rest as they are called. */
  async #followLists({ sale, copy }: Run, listsEdition: string): Promise<Outlook | undefined> {
    if (listsEdition !== this.#reviewedLists) {
      this.#reviewedLists = listsEdition;
      this.#toReview = [...copy.turns.keys()];
      for (const { entry, state, lines, place } of copy.waiters()) {
        const isAtTheFront = state === 'waiting' && isReached(copy.state.head.asks, lines, { place });
        if (isAtTheFront || state === 'blocked') this.#toReview.push(entry);
      }
    }
    if (this.#toReview.length === 0) return undefined;
    await this.#applyLists(sale, this.#toReview.slice(0, ENTRIES_PER_TRANSACTION));
    this.#toReview.splice(0, ENTRIES_PER_TRANSACTION);
    return 'again';
  }

  /** Returns true if that has blocked or unblocked any of the entries. */
  async #applyLists(sale: Sale, numbers: number[]): Promise<boolean> {
    const { queries, lists, clock } = this.#parts;
    const changes = [];
    for (const { entry, state, buyer, contact } of await queries.readEntries(sale.id, numbers)) {
      const isBlocked =
        buyer !== null &&
        (await lists.check(sale, { buyer, ...(contact && provedBy(readContact(contact).to)) })) !== undefined;
      if (isBlocked !== (state === 'blocked')) changes.push({ entry, isBlocked });
    }
    if (changes.length > 0) await queries.setBlocked(sale.id, changes, clock.now());
    return changes.length > 0;
  }

  /** Ends the turns that are over, and takes those who have missed a deadline for away. */
  async #passOver({ sale, copy, speed, now }: Run): Promise<Outlook | undefined> {
    const { head } = copy.state;
    const lineTime = lineTimeOf(head, speed, now);
    const late = [...copy.turns].flatMap(([entry, { place, endsAt }]) => (lineTime >= endsAt ? { entry, place } : []));
    const lastAsked = sale.entry === 'room' ? Math.max(0, ...Object.values(head.asks).map(({ upTo }) => upTo)) : 0;
    for (const waiter of copy.waiters()) {
      const { entry, place, state } = waiter;
      if (place > lastAsked || late.length >= ENTRIES_PER_TRANSACTION) break;
      if (state === 'waiting' && hasMissedDeadline(head.asks, waiter, lineTime)) late.push({ entry, place });
    }
    if (late.length === 0) return undefined;
    const { queries, clock } = this.#parts;
    await queries.passOver(sale.id, late.slice(0, ENTRIES_PER_TRANSACTION), speed, clock.now());
    return 'again';
  }

  async #call(run: Run): Promise<Outlook | undefined> {
    const { sale, copy, speed, now } = run;
    const { queries, placer, clock } = this.#parts;
    const plan = this.#plan(run);
    const called = plan?.calls.map(({ entry }) => entry) ?? [];
    if (called.length > 0 && (await this.#applyLists(sale, called))) return 'again';
    if (plan && called.length > 0 && (await this.#applyDailyLimit(sale, plan.calls))) return 'again';
    const mustKeepTime = hasDeadlines(copy) && Math.abs(now - copy.state.head.servedAt) >= KEEP_TIME_EVERY_MS;
    if (!mustKeepTime && !(plan && changesAnything(plan, copy))) return plan && !plan.isUnfinished ? undefined : 'busy';

    const { turnsGiven, orders } = await queries.serveLine(sale.id, plan ?? null, speed, clock.now());
    if (orders.length > 0) await placer.follow(sale.id, orders);
    this.#credit -= sale.entry === 'room' ? turnsGiven : 0;
    return turnsGiven === ENTRIES_PER_TRANSACTION || turnsGiven < called.length ? 'again' : 'busy';
  }

  /** A raffle's win is an order at once, so it needs its claim first. Returns true if an entry has been passed over. */
  async #applyDailyLimit(sale: Sale, calls: Plan['calls']): Promise<boolean> {
    if (sale.entry !== 'raffle' || !sale.series?.limitPerDay) return false;
    const { queries, dailyLimit, clock } = this.#parts;
    const choices = new Map(calls.map(({ entry, lines }) => [entry, lines]));
    const entries = (await queries.readEntries(sale.id, [...choices.keys()])).filter(
      ({ state }) => state === 'waiting',
    );
    const claims = await Promise.all(
      entries.map((entry) =>
        dailyLimit.claim(sale, purchaseOfWinner(sale, entry, choices.get(entry.entry) ?? [], clock.now())),
      ),
    );
    const over = entries.filter((_entry, index) => isRefusal(claims[index])).map(({ entry }) => entry);
    if (over.length === 0) return false;
    await Promise.all(claims.map((claim) => (isRefusal(claim) ? undefined : claim.release())));
    await queries.passOverForLimit(sale.id, over, clock.now());
    return true;
  }

  #plan({ sale, copy, isOpen, now }: Run): Plan | undefined {
    const { clock } = this.#parts;
    if (this.#ranAt < this.#restsUntil) return undefined;
    const maxCalls = Math.min(ENTRIES_PER_TRANSACTION, sale.entry === 'room' ? Math.floor(this.#credit) : Infinity);
    const plan = planLine(sale, copy, isOpen, maxCalls, now);
    const planMs = clock.elapsed() - this.#ranAt;
    if (planMs > LONG_PLAN_MS) this.#restsUntil = this.#ranAt + planMs / MAX_SHARE_FOR_PLANS;
    return plan;
  }

  /** This step is reached only when nobody can be served. */
  async #tellLosers({ sale, copy, isOpen }: Run): Promise<Outlook | undefined> {
    const { head, stock } = copy.state;
    const isOver = sale.entry === 'raffle' && isOpen && stock.every(({ held }) => held === 0);
    if (!isOver || ((head.toldUpTo ?? 0) >= head.entries && !head.stillToTell?.length)) return undefined;
    await this.#parts.queries.tellLosers(sale.id, copy.revision, this.#parts.clock.now());
    return 'again';
  }
}
