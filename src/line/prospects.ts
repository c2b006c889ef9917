import type { ItemProspects } from '../contract/line.ts';
import type { Item } from '../sales/sale.ts';
import { covers, type Supply, type Waiter } from './choosing.ts';

/** Past this many units wanted for each that is unsold, two in three of those ahead would have to drop out. */
const POSSIBLE_UP_TO = 3;

/** Finds the places at which each item's prospects get worse, by comparing what those ahead want with what is left. */
export function surveyProspects(
  supply: Supply,
  items: Item[],
  waiters: Iterable<Waiter>,
): Record<number, ItemProspects> {
  const { free, unsold, wanted } = supply;
  const byItem = items.map(({ item, limitPerBuyer }): ItemProspects => {
    const units = unsold[item] ?? 0;
    return { goodUpTo: free[item] ? undefined : 0, unsold: units < limitPerBuyer ? units : undefined };
  });
  const isOpen = ({ goodUpTo, possibleUpTo }: ItemProspects, item: number) => {
    const [demand, mostPossible] = [wanted[item] ?? 0, (unsold[item] ?? 0) * POSSIBLE_UP_TO];
    if (goodUpTo === undefined) return demand > (free[item] ?? 0);
    return possibleUpTo === undefined && mostPossible > 0 && demand > mostPossible;
  };
  const open = new Set(byItem.flatMap((prospects, item) => (isOpen(prospects, item) ? item : [])));

  const wantedSoFar = items.map(() => 0);
  for (const { state, lines, place } of waiters) {
    if (open.size === 0) break;
    if (state !== 'waiting' || !covers(unsold, lines)) continue;
    for (const { item, quantity } of lines) {
      const prospects = byItem[item];
      if (!prospects || !open.has(item)) continue;
      const units = (wantedSoFar[item] ?? 0) + quantity;
      wantedSoFar[item] = units;
      if (units > (free[item] ?? 0)) prospects.goodUpTo ??= place - 1;
      if (units > (unsold[item] ?? 0) * POSSIBLE_UP_TO) prospects.possibleUpTo = place;
      if (!isOpen(prospects, item)) open.delete(item);
    }
  }
  const isLimited = ({ goodUpTo, unsold }: ItemProspects) => (goodUpTo ?? unsold) !== undefined;
  return Object.fromEntries([...byItem.entries()].filter(([, prospects]) => isLimited(prospects)));
}
