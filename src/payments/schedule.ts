// These rules say when a provider is next called about a payment.

import { SHOP } from '../contract/own-checkout.ts';
import type { Balance } from './balance.ts';
import { countAttempts, type Payment, type Reversal } from './payment.ts';
import { MAX_ATTEMPTS } from './provider.ts';

const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];
const FOR_GOOD = Number.MAX_SAFE_INTEGER;
/** A hold waits this long for its payment to be closed, from the first attempt. */
const CLOSING_MS = 30_000;
/** A payment can slip through at the moment of its closing, so a closed one is asked about once more. */
const LAST_CHECK_AFTER_MS = 10 * MINUTE_MS;
/** Notifications can be lost, and a card's refund can fail after 30 days. So money is checked at these ages. */
const CHECKS_AFTER_MS = [10 * MINUTE_MS, DAY_MS, 7 * DAY_MS, 32 * DAY_MS];
const GIVE_UP_AFTER_MS = 35 * DAY_MS;
const UNCLEAR_CHECK_MS = 5000;

export interface Situation {
  now: number;
  /** Whether the provider's notifications are arriving. */
  isHeard: boolean;
}

const between = (least: number, ms: number, most: number) => Math.round(Math.min(most, Math.max(least, ms)));
const retryMs = ({ failures }: Payment) => (failures > 0 ? between(0, 1000 * 2 ** failures, 10 * MINUTE_MS) : 0);
/** The longer something has been waiting, the less often its provider is asked. */
const pollMs = ({ movedAt }: Payment, now: number, longestMs: number) => between(2000, (now - movedAt) / 6, longestMs);

export const keepsItsHold = ({ state, closingSince }: Payment, now: number) =>
  state === 'open' && now < (closingSince ?? Infinity) + CLOSING_MS;

/** `isHeld` is said of its order. A time that is null has just been dealt with. */
export function scheduleUnpaid(payment: Payment, isHeld: boolean, { now, isHeard }: Situation): void {
  const { state, expiresAt, closingSince, movedAt } = payment;
  if (state === 'open') {
    const isWanted = isHeld && now < expiresAt;
    const waitMs = isHeard ? between(15_000, now - movedAt, 5 * MINUTE_MS) : pollMs(payment, now, 30_000);
    payment.dueAt = isWanted ? (payment.dueAt ?? now + Math.max(waitMs, retryMs(payment))) : null;
    const graceEndsAt = keepsItsHold(payment, now) ? (closingSince ?? now) + CLOSING_MS : Infinity;
    const againAt = Math.min(graceEndsAt, now + Math.max(retryMs(payment), pollMs(payment, now, 10 * MINUTE_MS)));
    payment.closeAt = isWanted ? expiresAt : Math.min(payment.closeAt ?? Infinity, closingSince ? againAt : now);
  } else {
    const lastCheckAt =
      payment.starts > 0 && now < movedAt + LAST_CHECK_AFTER_MS ? movedAt + LAST_CHECK_AFTER_MS : null;
    const ifWell = state === 'pending' ? now + pollMs(payment, now, 60 * MINUTE_MS) : lastCheckAt;
    payment.dueAt ??= payment.failures > 0 ? now + retryMs(payment) : ifWell;
    // A shop would go on to ship an order that waits for a transfer or for cash.
    const mustBeCalledOff = state === 'pending' && payment.provider === SHOP && !isHeld;
    payment.closeAt = mustBeCalledOff ? (payment.closeAt ?? now + retryMs(payment)) : null;
  }
  if (now > movedAt + GIVE_UP_AFTER_MS) payment.dueAt = payment.closeAt = null;
  const isFailing = payment.failures > 1 && (payment.dueAt ?? payment.closeAt) !== null;
  if (isFailing || payment.troubleUntil === FOR_GOOD) payment.troubleUntil = isFailing ? FOR_GOOD : null;
}

export const isUnderWay = ({ kind, state }: Reversal) =>
  kind !== 'dispute' && (state === 'sent' || state === 'pending');

export function schedulePaid(payment: Payment, reversals: Reversal[], { next }: Balance, now: number): void {
  const failed = reversals.filter(({ kind, state }) => kind !== 'dispute' && state === 'failed').length;
  const isRefunding = Boolean(next) || reversals.some(isUnderWay);
  if (reversals.some(({ state }) => state === 'sent'))
    payment.refundAt ??= now + Math.max(UNCLEAR_CHECK_MS, retryMs(payment));
  else if (!next || payment.doubt || countAttempts(reversals) >= MAX_ATTEMPTS) payment.refundAt = null;
  else {
    // What made one attempt fail, such as a closed card, is likely to fail the next too.
    const afterFailedMs = payment.fault && failed > 0 ? between(0, 5000 * 2 ** failed, DAY_MS) : 0;
    payment.refundAt ??= Math.max(now + retryMs(payment), payment.movedAt + afterFailedMs);
  }

  const isDisputed = reversals.some(({ kind, state }) => kind === 'dispute' && state === 'pending');
  const nextCheckAt = CHECKS_AFTER_MS.map((ms) => payment.movedAt + ms).find((at) => at > now) ?? Infinity;
  const checkAt = Math.min(nextCheckAt, isDisputed ? now + DAY_MS : Infinity);
  const isWaiting =
    reversals.some(isUnderWay) || (payment.failures > 0 && !next && now < payment.movedAt + GIVE_UP_AFTER_MS);
  const pollAt = isWaiting ? now + Math.max(retryMs(payment), pollMs(payment, now, 60 * MINUTE_MS)) : checkAt;
  const dueAt = Math.min(payment.dueAt ?? Infinity, pollAt);
  payment.dueAt = dueAt === Infinity ? null : dueAt;
  payment.closeAt = null;

  // A failed check is no trouble while nothing is owed. After a change to the live key, every test payment's check fails.
  const isFailing = payment.fault && isRefunding;
  payment.troubleUntil = payment.doubt || isDisputed || isFailing ? FOR_GOOD : null;
}
