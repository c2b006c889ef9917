import type { ServerResponse } from 'node:http';
import type { Refusal } from '../contract/refusals.ts';
import type { Endpoint } from '../contract/rules.ts';
import type { Item, Sale } from '../sales/sale.ts';
import type { Policy } from './policy.ts';

/** Who is asking. */
export interface Identity {
  buyer: string;
  buyerTag: string;
  /** Of the credential. */
  expiresAt: number;
  /** The sale, when the credential is a pass. */
  passFor?: string;
}

/** One request at one door. Guards read it, and the identity guard fills in `visitor`. */
export interface AdmissionRequest {
  endpoint: Endpoint;
  sale: Sale | undefined;
  item: Item | undefined;
  credential: string | undefined;
  /** Of a challenge. */
  solution: string | undefined;
  address: string;
  now: number;
  /** A concurrency permit is held until it closes. */
  response: Pick<ServerResponse, 'closed' | 'once'>;
  identity: Identity | undefined;
}

export type Verdict = Refusal | undefined;

/** A guard that can answer at once should: a promise costs the purchase path a turn. */
export type Guard = (request: AdmissionRequest, policy: Policy) => Verdict | Promise<Verdict>;

const ENTRY_POINTS = { room: 'room', pass: 'passes', direct: 'orders' };

/** Where the allow-list and the challenge are checked. */
export const isEntryPoint = ({ endpoint, sale }: AdmissionRequest) =>
  sale !== undefined && ENTRY_POINTS[sale.entry] === endpoint;
