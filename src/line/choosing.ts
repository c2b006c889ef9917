import type { Allotment, UnitsByItem } from '../sales/claims.ts';
import { countUnits, type Units } from '../sales/lines.ts';

/** `unknown` means that the roll call has not yet shown whether the buyer is there. */
export type Attendance = 'present' | 'absent' | 'unknown';

export interface Waiter {
  entry: number;
  place: number;
  /** This is empty for an entry without a choice. */
  lines: Units[];
  isAway: boolean;
}

/** The units that no turn has. `inAll` is less than their sum while turns without a choice are open. */
export interface Supply {
  byItem: number[];
  inAll: number;
}

export interface Rules {
  attendanceOf(waiter: Waiter): Attendance;
  /** Says whether any waiter might use some of this. The rest of a long line is not walked if none does. */
  isWanted(supply: Supply): boolean;
  maxCalls: number;
  /** An entry without a choice is given this many units, or what is left. */
  mostOfOneItem: number;
}

export type Call = Waiter & Allotment;

export interface Chosen {
  calls: Call[];
  /** No entry can use these. */
  spare: UnitsByItem;
  spareInAll: number;
  /** Somebody could be served, but has to wait for a roll call or for `maxCalls`. */
  isUnfinished: boolean;
}

export const canServe = (supply: Supply, lines: Units[]) =>
  lines.every(({ item, quantity }) => quantity <= (supply.byItem[item] ?? 0)) && countUnits(lines) <= supply.inAll;

function take(supply: Supply, { lines, ofAny }: Allotment): void {
  for (const { item, quantity } of lines) supply.byItem[item] = (supply.byItem[item] ?? 0) - quantity;
  supply.inAll -= countUnits(lines) + ofAny;
}

/**
 * Serves the waiters in the order of their places. Nobody is called for an item while an earlier place that could use it
 * may yet prove to be there, and units are held back for that place meanwhile.
 */
export function chooseTurns(supply: Supply, waiters: Iterable<Waiter>, rules: Rules): Chosen {
  const left = structuredClone(supply);
  const leftIfNobodyAnswers = structuredClone(supply);
  /** An earlier place will get these items if somebody before it proves to be absent. */
  const contested = new Set<number>();
  /** An earlier place is still being waited for on these items, so no later one is called for them. */
  const waitedOn = new Set<number>();
  const calls: Chosen['calls'] = [];
  let isUnfinished = false;
  /** Turns without a choice make entries compete even if they want different items. */
  const isTotalShort = supply.inAll < supply.byItem.reduce((sum, units) => sum + units, 0);
  let isAnyWanted = rules.isWanted(left);

  for (const waiter of waiters) {
    const { lines } = waiter;
    if (left.inAll <= 0 || !isAnyWanted) break;
    if (!canServe(leftIfNobodyAnswers, lines)) continue;
    const attendance = rules.attendanceOf(waiter);
    if (attendance === 'absent') continue;
    if (!canServe(left, lines)) {
      for (const { item } of lines) for (const items of [contested, waitedOn]) items.add(item);
      if (isTotalShort) left.inAll -= countUnits(lines);
      continue;
    }
    const allotment = { lines, ofAny: lines.length > 0 ? 0 : Math.min(rules.mostOfOneItem, left.inAll) };
    take(left, allotment);
    isAnyWanted = rules.isWanted(left);
    if (attendance === 'present' && calls.length < rules.maxCalls && !lines.some(({ item }) => waitedOn.has(item))) {
      take(leftIfNobodyAnswers, allotment);
      calls.push({ ...waiter, ...allotment });
    } else {
      for (const { item } of lines) waitedOn.add(item);
      isUnfinished = true;
    }
  }

  const spare = [...left.byItem.entries()].filter(([item, units]) => units > 0 && !contested.has(item));
  return { calls, spare: Object.fromEntries(spare), spareInAll: Math.max(0, left.inAll), isUnfinished };
}
