import type { Terms } from '../sales/sale.ts';
import { isReached, lastAskedAt } from './asks.ts';
import { type Entry, hasPlace, parseChoice, type Turn, turnOf } from './entry.ts';
import { type LineHead, rankOf } from './head.ts';

/** A buyer's request says this much about them. */
export interface Sighting {
  isHidden: boolean;
  isBlocked: boolean;
}

interface Line {
  head: LineHead;
  terms: Terms;
  lineTime: number;
}

/**
 * Any request of a buyer's answers the roll call, ends their absence and takes their turn up. This gives what that
 * changes in their entry. It is empty for a repeat, which then costs no write.
 */
export function answerOf(entry: Entry, { isHidden, isBlocked }: Sighting, line: Line, now: number): Partial<Entry> {
  const { head, terms, lineTime } = line;
  if (!head.draw || !hasPlace(entry) || terms.site) return {};
  const change: Partial<Entry> = {};
  const lines = parseChoice(entry.choice);
  const isNear = terms.entry === 'room' && isReached(head.asks, lines, rankOf(head, entry));
  const askedAt = lastAskedAt(head.asks, lines);
  // Another node's clock may be ahead of this one's.
  if (isNear && (entry.answeredAt ?? -Infinity) < askedAt) change.answeredAt = Math.max(now, askedAt);
  if (!isNear && entry.answeredAt !== null) change.answeredAt = null;

  if (isBlocked) return isNear && entry.state !== 'blocked' ? { ...change, state: 'blocked', turn: null } : change;
  if (entry.state === 'away' || entry.state === 'blocked') return { ...change, state: 'waiting' };
  const turn = turnOf(entry);
  const stage = isHidden ? 'hidden' : 'shown';
  if (!turn || turn.stage === 'shown' || turn.stage === stage) return change;
  const endsAt = turn.stage === 'offered' ? lineTime + terms.room.turnSeconds * 1000 : turn.endsAt;
  return { ...change, turn: JSON.stringify({ ...turn, stage, endsAt } satisfies Turn) };
}
