import type { UnitsByItem } from '../sales/claims.ts';
import type { Units } from '../sales/lines.ts';
import { freeUnits } from '../sales/sale.ts';
import type { Asked } from './asks.ts';
import type { WaitingState } from './entry.ts';
import type { LineState } from './sql/read-line.ts';

export interface Waiter extends Asked {
  entry: number;
  state: WaitingState;
}

/** The lists are by item. `free` leaves out what is set aside for turns. */
export interface Supply {
  free: number[];
  unsold: number[];
  wanted: UnitsByItem;
}

export const supplyOf = ({ stock, claims }: LineState): Supply => ({
  free: stock.map((item) => Math.max(0, freeUnits(item) - (claims.setAside[item.item] ?? 0))),
  unsold: stock.map(({ stock, sold }) => stock - sold),
  wanted: claims.wanted,
});

export const covers = (units: number[], lines: Units[]) =>
  lines.every(({ item, quantity }) => quantity <= (units[item] ?? 0));

export interface Chosen {
  calls: Waiter[];
  /** No entry that waits can use these. */
  spare: UnitsByItem;
  /** More could be served than `maxCalls`. */
  isUnfinished: boolean;
}

/** Serves those who wait in the order of their places. A long line is walked only until its units are given out. */
export function chooseTurns({ free, wanted }: Supply, waiters: Iterable<Waiter>, maxCalls: number): Chosen {
  const left = [...free];
  let itemsLeft = left.filter((units, item) => units > 0 && wanted[item]).length;
  const calls: Waiter[] = [];
  let isUnfinished = false;
  for (const waiter of waiters) {
    if (itemsLeft === 0) break;
    if (waiter.state !== 'waiting' || !covers(left, waiter.lines)) continue;
    for (const { item, quantity } of waiter.lines) {
      left[item] = (left[item] ?? 0) - quantity;
      if (left[item] === 0) itemsLeft--;
    }
    if (calls.length < maxCalls) calls.push(waiter);
    else isUnfinished = true;
  }
  return { calls, spare: Object.fromEntries([...left.entries()].filter(([, units]) => units > 0)), isUnfinished };
}
