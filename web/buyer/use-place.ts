import { useEffect, useRef, useState } from 'preact/hooks';
import type { PlaceView } from '../../src/client/index.ts';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { localStore } from '../shared/storage.ts';
import { type Busy, noticeOf } from './use-orders.ts';
import type { LiveSale } from './use-sale.ts';
import type { SignedIn } from './use-session.ts';
import type { Notice } from './words.ts';

/** Thousands may share one address, whose limit lets them in a hundred a second. */
const JOIN_PATIENCE_MS = 600_000;

/** Follows the buyer's place in the room. It is asked for only when the public status says that it has changed. */
export function usePlace(
  { sale, status, now = 0 }: LiveSale,
  { buyer, client }: SignedIn,
  onNotice: (notice?: Notice) => void,
) {
  const [place, setPlace] = useState<PlaceView>();
  const [busy, setBusy] = useState<Busy>();
  const isAsking = useRef(false);
  const joinedKey = `${sale.id}:${buyer}:room`;

  async function ask(request: () => Promise<PlaceView>) {
    if (isAsking.current) return;
    isAsking.current = true;
    try {
      setPlace(await request());
      localStore.set(joinedKey, true);
    } catch (error) {
      if (refusalCodeOf(error) === 'not_found') {
        localStore.set(joinedKey, undefined);
        setPlace(undefined);
      } else onNotice(noticeOf(error));
    }
    isAsking.current = false;
    setBusy(undefined);
  }

  const room = status?.room;
  const turnEndsAt = Date.parse(place?.turnEndsAt ?? '');
  useEffect(() => {
    if (sale.entry !== 'room' || !localStore.get(joinedKey)) return;
    const isCalled = place?.state === 'waiting' && room?.drawKey && room.serving >= (place.place ?? 0);
    // A line shorter than this place is one that the server has lost.
    const isLost = room && room.serving + room.waiting < (place?.place ?? 0);
    if (!place || isCalled || isLost || now >= turnEndsAt) void ask(() => client.place());
  }, [status]);

  return {
    place,
    busy,
    hasTurn: now < turnEndsAt,
    join() {
      onNotice();
      return ask(() =>
        client.join({ patienceMs: JOIN_PATIENCE_MS, onStep: setBusy, onRetry: () => setBusy('retrying') }),
      );
    },
  };
}
