import { isBefore, type Rank } from '../../contract/line.ts';
import type { Order, Purchase } from '../../orders/order.ts';
import type { Store } from '../../platform/sql/store.ts';
import type { Units } from '../../sales/lines.ts';
import { askAgain, deadlineOf, dropPassedDeadlines, extendAsk } from '../asks.ts';
import type { Waiter } from '../choosing.ts';
import { ticketOf } from '../draw.ts';
import { type Entry, formatChoice, parseChoice, type Turn } from '../entry.ts';
import { rankOf, ticketKeyIn } from '../head.ts';
import { QUICK_ANSWER_MS, slowAnswerMs } from '../pace.ts';
import type { Plan } from '../plan.ts';
import { inLineTransaction, type LineTransaction } from './line-transaction.ts';
import { award, purchasesOfWinners } from './raffle.ts';
import { changedEntries, ENTRY_COLUMNS } from './read-line.ts';

/** A plan that more changes than these have overtaken is made again. */
const MAX_CHANGES_SINCE_PLAN = 5000;

export interface Served {
  turnsGiven: number;
  /** In a raffle a turn becomes a held order at once. */
  orders: Order[];
}

/** Carries a plan out, and moves the line's clock on. It must be called regularly while a deadline is open. */
export function serveLine(
  store: Store,
  saleId: string,
  plan: Plan | null,
  speed: number,
  now: number,
): Promise<Served> {
  return inLineTransaction(store, saleId, now, async (line) => {
    const { head } = line;
    line.keepTime(speed, now);
    let served: Served = { turnsGiven: 0, orders: [] };
    if (plan && line.isInForce && head.draw) {
      head.prospects = plan.prospects;
      await extendAsks(line, plan.reach, now);
      served = await giveTurns(store, line, plan, now);
    }
    // A round ends last, so that the caller finds those who have missed it before another can begin.
    dropPassedDeadlines(head.asks, line.time);
    return served;
  });
}

async function extendAsks(line: LineTransaction, reach: Plan['reach'], now: number): Promise<void> {
  const { head, isRaffle, time } = line;
  const entries = await line.loadNumbers(reach.flatMap(({ lastDrawn }) => lastDrawn ?? []));
  for (const { item, upTo, lastDrawn = 0 } of reach) {
    const entrant = entries.get(lastDrawn)?.entrant;
    head.asks[item] ??= { upTo: 0, upToTicket: null, steps: [], askedAt: now };
    if (upTo <= head.asks[item].upTo) continue;
    const upToTicket = entrant ? ticketOf(ticketKeyIn(head), entrant) : null;
    extendAsk(head.asks[item], upTo, upToTicket, isRaffle ? undefined : time + slowAnswerMs(head, now));
  }
}

/** The first call that what has happened since the plan makes doubtful ends the run. The rest are planned again. */
async function giveTurns(store: Store, line: LineTransaction, plan: Plan, now: number): Promise<Served> {
  const { head, claims, orders } = line;
  const served: Served = { turnsGiven: 0, orders: [] };
  const changed = await changedEntries(store.dialect, line.trx, line.sale.saleKey, plan.revision)
    .select(ENTRY_COLUMNS)
    .limit(MAX_CHANGES_SINCE_PLAN)
    .execute();
  const calls = line.isPaused ? [] : plan.calls;
  const planned = await line.loadNumbers(calls.map(({ entry }) => entry));
  const wins = line.isRaffle ? await purchasesOfWinners(line, calls, planned, now) : new Map<number, Purchase>();
  await orders.load([...wins.values()], [...plan.free.keys()]);
  const freeOf = (item: number) => orders.freeUnits(item) - (claims.setAside[item] ?? 0);
  // With more units free, an entry that the plan has passed by might be served.
  if (changed.length === MAX_CHANGES_SINCE_PLAN || plan.free.some((units, item) => freeOf(item) > units)) return served;

  const isFree = (lines: Units[]) =>
    lines.length > 0 && lines.every(({ item, quantity }) => item < plan.free.length && quantity <= freeOf(item));
  let rivals = changed
    .filter(({ entry, state, choice }) => state === 'waiting' && !planned.has(entry) && isFree(parseChoice(choice)))
    .map((entry) => ({ rank: rankOf(head, entry), lines: parseChoice(entry.choice) }));
  const wouldPassARival = (rank: Rank) => {
    rivals = rivals.filter(({ lines }) => isFree(lines));
    return rivals.some((rival) => isBefore(rival.rank, rank));
  };

  for (const call of calls) {
    const entry = planned.get(call.entry);
    if (!entry || !isAsPlanned(entry, call) || !isFree(call.lines) || wouldPassARival(rankOf(head, entry)))
      return served;
    const win = wins.get(call.entry);
    if (win) served.orders.push(...award(line, entry, win, now));
    else offerTurn(line, entry, call, now);
    // A win that the buyer's limits have refused leaves its units to an entry that the plan has passed by.
    if (entry.state === 'away') return served;
    head.serving = Math.max(head.serving, call.place);
    served.turnsGiven++;
  }
  claims.spare = rivals.length === 0 ? plan.spare : {};
  return served;
}

const isAsPlanned = ({ state, choice, latePlace }: Entry, { lines, place }: Waiter) =>
  state === 'waiting' && choice === formatChoice(lines) && (latePlace ?? place) === place;

/**
 * A turn is an ask of one, and a silent entry keeps the deadline that it had. All who have answered for its items are
 * asked again with it, so that if many have left, they are found out together and not one turn after another.
 */
function offerTurn(line: LineTransaction, entry: Entry, { lines, place }: Waiter, now: number): void {
  const { asks } = line.head;
  const quickly = line.time + QUICK_ANSWER_MS;
  for (const ask of lines.flatMap(({ item }) => asks[item] ?? []))
    if (ask.answerBy === undefined) askAgain(ask, now, quickly);
  const deadline = deadlineOf(asks, { lines, place, answeredAt: entry.answeredAt }) ?? quickly;
  const turn: Turn = { lines, place, calledAt: now, stage: 'offered', endsAt: Math.max(line.time, deadline) };
  line.change(entry, { state: 'called', turn: JSON.stringify(turn) });
  line.notify('turn.started', entry);
}
