import type { ServerResponse } from 'node:http';
import type { Refusal } from '../sale/refusals.ts';
import type { Door } from '../sale/rules.ts';
import type { Item, Sale } from '../sale/sale.ts';
import type { Policy } from './policy.ts';

/** Who is asking. */
export interface Visitor {
  buyer: string;
  buyerTag: string;
  /** Of the credential. */
  expiresAt: number;
  /** The sale, when the credential is a pass. */
  passFor?: string;
}

/** One request at one door. Guards read it, and the identity guard fills in `visitor`. */
export interface Attempt {
  door: Door;
  sale: Sale | undefined;
  item: Item | undefined;
  credential: string | undefined;
  /** Of a challenge. */
  solution: string | undefined;
  address: string;
  now: number;
  /** A concurrency permit is held until it closes. */
  response: Pick<ServerResponse, 'closed' | 'once'>;
  visitor: Visitor | undefined;
}

export type Verdict = Refusal | undefined;

/** A guard that can answer at once should: a promise costs the purchase path a turn. */
export type Guard = (attempt: Attempt, policy: Policy) => Verdict | Promise<Verdict>;

const FIRST_DOORS = { room: 'room', pass: 'passes', direct: 'orders' };

/** Where the allow-list and the challenge are checked. */
export const isFirstDoor = ({ door, sale }: Attempt) => sale !== undefined && FIRST_DOORS[sale.entry] === door;
