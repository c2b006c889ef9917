import { prospectsAt, waitSecondsAt } from '../contract/line.ts';
import { formatTime } from '../contract/time.ts';
import type { PlaceView } from '../contract/views.ts';
import { type Sale, stateOf } from '../sales/sale.ts';
import { type Entry, hasPlace, isWaiting, parseChoice, turnOf } from './entry.ts';
import { hasBeenToldOfLoss, type LineHead } from './head.ts';
import { lineTimeOf } from './line-clock.ts';

/** An entry, and its line's head as it was read with it. */
export interface Standing {
  entry: Entry;
  head: LineHead;
}

/** Gives the real time at which the entry's turn ends, if it has one. A pause or an outage moves that later. */
export function turnEndOf(sale: Sale, { entry, head }: Standing, now: number): number | undefined {
  const turn = turnOf(entry);
  const state = stateOf(sale, now);
  return turn && state !== 'closed' ? now + turn.endsAt - lineTimeOf(head, Number(state === 'open'), now) : undefined;
}

export const viewChoice = ({ items }: Sale, { choice }: Entry): PlaceView['lines'] =>
  parseChoice(choice).map(({ item, quantity }) => ({ sku: items[item]?.sku ?? '', quantity }));

const timeOrNull = (time: number | null | undefined) => (time ? formatTime(time) : null);

/** `place` is null until the draw has been made. */
export function viewPlace(sale: Sale, standing: Standing, place: number | null, now: number): PlaceView {
  const { entry, head } = standing;
  const endsAt = turnEndOf(sale, standing, now);
  const lines = parseChoice(entry.choice).map(({ item, quantity }) => ({ quantity, ...head.prospects?.[item] }));
  const prospects = place && head.prospects && isWaiting(entry) ? prospectsAt(place, lines) : null;
  const isForeseeable = place && prospects === 'good' && sale.entry === 'room' && stateOf(sale, now) === 'open';
  const waitSeconds = isForeseeable ? waitSecondsAt(place, head.serving, sale.room.admitPerSecond) : null;
  return {
    place,
    state: shownState(entry, endsAt),
    lines: viewChoice(sale, entry),
    country: entry.country ?? undefined,
    entrant: entry.entrant,
    isDrawn: entry.latePlace === null,
    hasLost: (isWaiting(entry) && hasBeenToldOfLoss(head, entry.entry)) || undefined,
    isNear: hasPlace(entry) && entry.answeredAt !== null,
    passedOverAt: timeOrNull(entry.passedOverAt),
    passedOverFor: entry.passedOverFor,
    prospects,
    calledAt: timeOrNull(endsAt && turnOf(entry)?.calledAt),
    turnEndsAt: timeOrNull(endsAt),
    estimatedWaitSeconds: isWaiting(entry) ? waitSeconds : 0,
  };
}

/** A turn in a sale that has closed has not been missed, and goes on if the sale is opened again. */
function shownState({ state }: Entry, turnEndsAt: number | undefined): PlaceView['state'] {
  if (state === 'away' || state === 'blocked' || (state === 'called' && !turnEndsAt)) return 'waiting';
  return state === 'erased' ? 'left' : state;
}
