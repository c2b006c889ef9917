import type { Limit } from './limit.ts';

const MAX_PACED_WAIT_MS = 10_000;
const COLDEST_SHARE = 0.1;
const ROUNDING = 1e-6;

/**
 * The state of a log lists when each entry ends. That of a window is its count and its end, and that of a bucket is its
 * level and the time of that level.
 */
export const emptyState = (kind: Limit['kind']): number[] => (kind === 'log' ? [] : [0, 0]);

/**
 * Counts a request into a subject's state. Gives how long it must wait, or, as a negative
 * number, how long it is refused for. limits.lua is the same, and one test holds both to one model.
 */
export function count(limit: Limit, state: number[], now: number, since: number): number {
  const share = limit.warmUpMs ? Math.min(1, Math.max(COLDEST_SHARE, (now - since) / limit.warmUpMs)) : 1;
  if (limit.kind === 'bucket') return pour(limit, state, now, share);
  const allowed = Math.ceil(limit.limit * share);
  if (limit.kind === 'log') {
    while ((state[0] ?? Infinity) <= now) state.shift();
    if (state.length >= allowed) return now - (state[0] as number);
    state.push(now + limit.windowMs);
    return 0;
  }
  // A window opens with its first request, so that all buyers' windows do not reset at the same moment.
  if (now >= (state[1] as number)) state.splice(0, 2, 0, now + limit.windowMs);
  const [used, endsAt] = state as [number, number];
  if (used >= allowed) return now - endsAt;
  state[0] = used + 1;
  return 0;
}

function pour(limit: Limit, state: number[], now: number, share: number): number {
  const perMs = (limit.limit * share) / limit.windowMs;
  const size = Math.max(1, limit.burst * share);
  const [poured, pouredAt] = state as [number, number];
  const level = Math.max(0, poured - Math.max(0, now - pouredAt) * perMs);
  const waitMs = limit.paces ? level / perMs : 0;
  if (level + 1 > size + ROUNDING) return (size - level - 1) / perMs;
  if (waitMs > MAX_PACED_WAIT_MS) return MAX_PACED_WAIT_MS - waitMs;
  state[0] = level + 1;
  state[1] = Math.max(now, pouredAt);
  return waitMs;
}
