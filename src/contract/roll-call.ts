import type { PlaceView, RoomStatus } from './views.ts';

/** Says whether the public status asks a waiter to read their place, which is also how they answer a roll call. */
export function isAskedFor({ state, place, lines }: PlaceView, room: RoomStatus | undefined): boolean {
  if (state !== 'waiting' || !room?.drawKey) return false;
  if (place === null) return true;
  if (lines.length === 0) return place <= room.serving;
  return lines.every(({ sku }) => room.rollCall.some((call) => call.sku === sku && place <= call.upTo));
}
