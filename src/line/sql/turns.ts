import { MAX_TURNS_GIVEN_BACK } from '../../contract/line.ts';
import { itemsOf, linesOf, type Purchase } from '../../orders/order.ts';
import { decide, type Recorded } from '../../orders/sql/record.ts';
import type { Store } from '../../platform/sql/store.ts';
import { askAgain, dropPassedDeadlines, hasMissedDeadline } from '../asks.ts';
import { AT_A_NEW_PLACE, type Entry, hasPlace, parseChoice, type Turn, turnOf } from '../entry.ts';
import { QUICK_ANSWER_MS } from '../pace.ts';
import { inLineTransaction, type LineTransaction } from './line-transaction.ts';

/** Whoever has answered this recently was there. Accounts that took turns to be absent could otherwise keep a unit for good. */
const JUST_ANSWERED_MS = 60_000;

/** Ends these entries' turns, or takes them for away, if their deadlines have passed. It also moves the line's clock on. */
export function passOver(
  store: Store,
  saleId: string,
  late: { entry: number; place: number }[],
  speed: number,
  now: number,
) {
  return inLineTransaction(store, saleId, now, async (line) => {
    line.keepTime(speed, now);
    if (!line.isInForce) return;
    const entries = await line.loadNumbers(late.map(({ entry }) => entry));
    for (const { entry: number, place } of late) {
      const entry = entries.get(number);
      if (!entry) continue;
      const turn = turnOf(entry);
      const asked = { lines: parseChoice(entry.choice), place: entry.latePlace ?? place, answeredAt: entry.answeredAt };
      if (turn && line.time >= turn.endsAt) endTurn(line, entry, turn, now);
      else if (entry.state === 'waiting' && hasMissedDeadline(line.head.asks, asked, line.time))
        line.change(entry, passedOver('silence', now));
    }
    dropPassedDeadlines(line.head.asks, line.time);
  });
}

export const passedOver = (passedOverFor: Entry['passedOverFor'], now: number) =>
  ({ state: 'away', turn: null, answeredAt: null, passedOverAt: now, passedOverFor }) satisfies Partial<Entry>;

/** Only a buyer who was shown their turn loses their place at once. */
function endTurn(line: LineTransaction, entry: Entry, { stage, calledAt }: Turn, now: number): void {
  const wasThere = stage === 'hidden' || calledAt - (entry.answeredAt ?? -Infinity) < JUST_ANSWERED_MS;
  line.change(entry, stage === 'shown' ? { state: 'missed', turn: null } : passedOver('unseen_turn', now));
  if (stage !== 'shown' && wasThere) countTurnGivenBack(line, entry, now);
}

/** Each such turn has kept units from others for nothing, so nobody may have many at one place. */
export function countTurnGivenBack(line: LineTransaction, entry: Entry, now: number): void {
  const turnsGivenBack = entry.turnsGivenBack + 1;
  if (turnsGivenBack < MAX_TURNS_GIVEN_BACK) line.change(entry, { turnsGivenBack });
  else line.change(entry, { ...AT_A_NEW_PLACE, ...passedOver('turns_given_back', now), latePlace: line.takePlace() });
}

/** These entries wait again, and nothing is held against them. */
export function withdrawTurns(store: Store, saleId: string, numbers: number[], now: number): Promise<void> {
  return inLineTransaction(store, saleId, now, async (line) => {
    for (const entry of (await line.loadNumbers(numbers)).values())
      if (entry.state === 'called') line.change(entry, { state: 'waiting', turn: null });
  });
}

/** A block frees a turn at once. The entry's items are asked again, so that its page hears of it. */
export function setBlocked(
  store: Store,
  saleId: string,
  changes: { entry: number; isBlocked: boolean }[],
  now: number,
) {
  return inLineTransaction(store, saleId, now, async (line) => {
    const entries = await line.loadNumbers(changes.map(({ entry }) => entry));
    const items = new Set<number>();
    for (const { entry: number, isBlocked } of changes) {
      const entry = entries.get(number);
      if (!entry || !hasPlace(entry) || isBlocked === (entry.state === 'blocked')) continue;
      line.change(entry, { state: isBlocked ? 'blocked' : 'waiting', turn: null });
      for (const { item } of parseChoice(entry.choice)) items.add(item);
    }
    const answerBy = line.isRaffle ? undefined : line.time + QUICK_ANSWER_MS;
    for (const ask of [...items].flatMap((item) => line.head.asks[item] ?? [])) askAgain(ask, now, answerBy);
  });
}

/** Decides a batch of purchases in a sale with a room. A turn's units become a hold in the same transaction, so once. */
export function buyInTurn(store: Store, saleId: string, purchases: Purchase[], now: number): Promise<Recorded[]> {
  return inLineTransaction(store, saleId, now, async (line) => {
    const entrants = await line.loadBuyers(purchases.map(({ buyer }) => buyer));
    await line.orders.load(purchases, itemsOf(purchases));
    return purchases.map((purchase, index) => {
      const entry = line.isInForce ? line.find(entrants[index] as string) : undefined;
      const own = (entry && turnOf(entry)?.lines) ?? [];
      const recorded = decide(line.orders, purchase, own, now);
      const usesTurn = own.some(({ item }) => linesOf(purchase).some((bought) => bought.item === item));
      if (entry && usesTurn && 'created' in recorded) line.change(entry, { state: 'done', turn: null });
      return recorded;
    });
  });
}
