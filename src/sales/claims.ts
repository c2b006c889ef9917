import { hasLine } from '../contract/entry-kinds.ts';
import type { Units } from './lines.ts';
import type { Terms } from './sale.ts';

export type UnitsByItem = Record<number, number>;

/**
 * What a sale's line lays claim to among the free units. It is kept in the sale's row, so whoever locks the sale to take
 * units or to cut stock has it at hand.
 */
export interface Claims {
  /** These are kept for turns. */
  setAside: UnitsByItem;
  /** Those who wait have chosen these. */
  wanted: UnitsByItem;
  /** When the line was last served, no entry could use these. A unit that has come back since is not among them. */
  spare: UnitsByItem;
}

export const noClaims = (): Claims => ({ setAside: {}, wanted: {}, spare: {} });

/** A line has no claims once the sale has closed, or has been given another kind of entry. */
export function claimsInForce(
  { claims, terms }: { claims: Claims | null; terms: Terms },
  now: number,
): Claims | undefined {
  return claims && hasLine(terms) && now < terms.closesAt ? claims : undefined;
}

/** A count stops at zero, where its item is dropped to keep the stored text short. */
export function addUnits(counts: UnitsByItem, lines: Units[], sign: 1 | -1): void {
  for (const { item, quantity } of lines) {
    const count = (counts[item] ?? 0) + sign * quantity;
    if (count > 0) counts[item] = count;
    else delete counts[item];
  }
}

/** Takes what the buyer's own turn does not cover from the units that no entry can use. Returns false if too few are. */
export function takeFromSpare(claims: Claims, lines: Units[], own: Units[], freeOf: (item: number) => number): boolean {
  const beyondOwn = lines.map(({ item, quantity }) => ({
    item,
    quantity: Math.max(0, quantity - (own.find((line) => line.item === item)?.quantity ?? 0)),
  }));
  const isSpare = ({ item, quantity }: Units) => {
    const unclaimed = freeOf(item) - (claims.setAside[item] ?? 0);
    const unwanted = Math.max(0, claims.spare[item] ?? 0, unclaimed - (claims.wanted[item] ?? 0));
    return quantity === 0 || quantity <= Math.min(unclaimed, unwanted);
  };
  if (!beyondOwn.every(isSpare)) return false;
  addUnits(claims.spare, beyondOwn, -1);
  return true;
}
