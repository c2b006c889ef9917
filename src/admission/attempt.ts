import type { Refusal } from '../sale/refusals.ts';
import type { Item, Sale } from '../sale/sale.ts';

export type Door = 'orders' | 'passes' | 'reads';

/** Who is asking. */
export interface Visitor {
  buyer: string;
  buyerTag: string;
  /** Set when the credential is a pass. */
  pass?: { sale: string; expiresAt: number };
}

/** One request at one door. Guards read it, and the identity guard fills in `visitor`. */
export interface Attempt {
  door: Door;
  sale: Sale | undefined;
  item: Item | undefined;
  credential: string | undefined;
  now: number;
  visitor: Visitor | undefined;
}

export type Verdict = Refusal | undefined;

/** A guard that can answer at once should: a promise costs the purchase path a turn. */
export type Guard = (attempt: Attempt) => Verdict | Promise<Verdict>;
