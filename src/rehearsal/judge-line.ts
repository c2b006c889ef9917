import type { Observations, Wait } from './observations.ts';
import type { PromiseCheck } from './verdicts.ts';

/**
 * A winner has passed an earlier place if that buyer wanted no more of the same size, was waiting when the winner saw
 * their own turn, and was called later or never.
 */
export function judgeLine({ waits, joins, placesLost }: Observations, storedEntries: number): PromiseCheck {
  const inOrder = waits.filter(({ place }) => place !== null).sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  const called = inOrder.filter(({ turnEndsAt }) => turnEndsAt !== null);
  const isPassedBy = (earlier: Wait, winner: Wait) =>
    earlier.sku === winner.sku &&
    earlier.quantity <= winner.quantity &&
    (earlier.turnEndsAt === null ? earlier.until > winner.until : earlier.turnEndsAt > (winner.turnEndsAt ?? 0));

  // Of those who want the same, only the one who was served last can have been passed if any was.
  const servedLast = new Map<string, Wait>();
  let passing = 0;
  for (const wait of inOrder) {
    if (wait.turnEndsAt !== null && [...servedLast.values()].some((earlier) => isPassedBy(earlier, wait))) passing++;
    const kind = `${wait.sku} ${wait.quantity} ${wait.turnEndsAt === null}`;
    const endOf = ({ turnEndsAt, until }: Wait) => turnEndsAt ?? until;
    if (endOf(servedLast.get(kind) ?? wait) <= endOf(wait)) servedLast.set(kind, wait);
  }
  const lost = placesLost + Math.max(0, joins - storedEntries);
  return {
    promise: 'The place decides',
    kept: passing === 0 && lost === 0,
    evidence: `${called.length} people were called; ${passing} of them passed an earlier place that was waiting for the same. Of ${joins} places, ${lost} were lost.`,
  };
}
