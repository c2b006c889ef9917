// An ask is a stored fact: these places of this item must show themselves by this deadline. The status calls it the roll call.

import { type Rank, reaches } from '../contract/line.ts';
import type { Units } from '../sales/lines.ts';

/** Deadlines are by the line's clock. One that has passed is dropped, so a missing deadline is a missed one. */
export interface Ask {
  /** The reach never falls, so a page that has been told to poll quickly stays within it. */
  upTo: number;
  upToTicket: string | null;
  /** Each time that the reach grows, the places after its former end get a deadline for their first answer. */
  steps: { after: number; answerBy: number }[];
  /** The present round began at this real time. Those who had answered before must do so again, by `answerBy`. */
  askedAt: number;
  answerBy?: number | undefined;
}

export type Asks = Record<number, Ask>;

export interface Asked {
  lines: Units[];
  place: number;
  answeredAt: number | null;
}

/** A basket is asked only when all its items reach it. */
export const isReached = (asks: Asks, lines: Units[], rank: Rank) =>
  lines.length > 0 && lines.every(({ item }) => asks[item] && reaches(asks[item], rank));

export const lastAskedAt = (asks: Asks, lines: Units[]) =>
  Math.max(...lines.map(({ item }) => asks[item]?.askedAt ?? 0));

/** Gives the time by which an entry must answer, or undefined if it owes no answer. */
export function deadlineOf(asks: Asks, { lines, place, answeredAt }: Asked): number | undefined {
  if (!isReached(asks, lines, { place })) return undefined;
  const own = lines.map(({ item }) => asks[item] as Ask);
  if (answeredAt === null)
    return Math.max(...own.map(({ steps }) => steps.findLast(({ after }) => after < place)?.answerBy ?? -Infinity));
  const unanswered = own.filter(({ askedAt }) => answeredAt < askedAt);
  return unanswered.length > 0 ? Math.min(...unanswered.map(({ answerBy = -Infinity }) => answerBy)) : undefined;
}

export const hasMissedDeadline = (asks: Asks, entry: Asked, lineTime: number) =>
  lineTime >= (deadlineOf(asks, entry) ?? Infinity);

export const hasOpenDeadline = (asks: Asks) =>
  Object.values(asks).some(({ steps, answerBy }) => steps.length > 0 || answerBy !== undefined);

/** In a raffle nobody need be there, so there `answerBy` is undefined. */
export function extendAsk(ask: Ask, upTo: number, upToTicket: string | null, answerBy: number | undefined): void {
  // Whole seconds keep the steps few, and an earlier place never has longer than a later one.
  const last = ask.steps.at(-1)?.answerBy ?? -Infinity;
  if (answerBy !== undefined && answerBy > last)
    ask.steps.push({ after: ask.upTo, answerBy: Math.ceil(answerBy / 1000) * 1000 });
  Object.assign(ask, { upTo, upToTicket });
}

export function askAgain(ask: Ask, now: number, answerBy: number | undefined): void {
  Object.assign(ask, { askedAt: Math.max(now, ask.askedAt + 1), answerBy });
}

export function dropPassedDeadlines(asks: Asks, lineTime: number): void {
  for (const ask of Object.values(asks)) {
    ask.steps = ask.steps.filter(({ answerBy }) => answerBy > lineTime);
    if (lineTime >= (ask.answerBy ?? Infinity)) ask.answerBy = undefined;
  }
}
