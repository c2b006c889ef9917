import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { JoinOptions, ProgressOptions } from '../../src/client/buyer.ts';
import type { PlaceView } from '../../src/client/index.ts';
import { maySkipFirstLook, type Place, Waiter } from '../../src/client/waiter.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import { localStore } from '../shared/storage.ts';
import type { Lines } from './basket.ts';
import { type Action, causeOf, type ReportOutcome } from './use-action.ts';
import { known, type Reading } from './use-reading.ts';
import type { WatchedSale } from './use-sale.ts';
import type { SignedIn } from './use-session.ts';

/** Thousands may share one address, whose limit lets them in a hundred a second. */
const JOIN_PATIENCE_MS = 600_000;

/** Follows the buyer's place, which is null if they have none. */
export function usePlace(live: WatchedSale, buyer: SignedIn | undefined, action: Action, report: ReportOutcome) {
  const { sale, status } = live;
  const [, redraw] = useState({});
  // A renewed sign-in has a new client.
  const latest = useRef({ buyer, status, hasJoinedHere: false }).current;
  Object.assign(latest, { buyer, status });
  const waiter = useMemo(() => {
    if (!buyer || !hasLine(sale)) return undefined;
    const parts = () => (latest.buyer ?? buyer).client.waiterParts(() => document.hidden);
    return new Waiter({ ...parts(), readPlace: () => parts().readPlace(), onChange: () => redraw({}) });
  }, [hasLine(sale)]);
  live.setWaiter(waiter);
  const { view, error } = waiter ?? {};

  const joinedKey = `${sale.id}:${buyer?.buyer}:joined`;
  const hasJoinedBefore = useMemo(() => localStore.get<boolean>(joinedKey), []);
  useEffect(() => {
    if (view) localStore.set(joinedKey, true);
  }, [Boolean(view)]);

  async function look() {
    await waiter?.look();
    if (waiter?.pollsQuickly) live.pollNow();
  }

  useEffect(() => {
    // The status may have come before the buyer signed in, and the next may be minutes away.
    if (hasJoinedBefore) void look();
    else if (status) live.pollNow();
    function lookOnReturn() {
      // The buyer may have joined or chosen in another browser. A crowd is spared that, unless a turn waits to be shown.
      if (!document.hidden && (!latest.status?.isCrowded || waiter?.view?.state === 'called')) void waiter?.look();
    }
    document.addEventListener('visibilitychange', lookOnReturn);
    return () => document.removeEventListener('visibilitychange', lookOnReturn);
  }, [waiter]);

  useEffect(() => {
    if (error?.code === 'unauthenticated') report(error.code);
  }, [error]);

  const change = (
    doing: 'join' | 'leave',
    lines: Lines,
    send: (buyer: SignedIn, progress: ProgressOptions) => Promise<PlaceView>,
  ) =>
    action.run(doing, lines, async (progress) => {
      if (!buyer) return;
      report();
      latest.hasJoinedHere ||= !view;
      await waiter
        ?.change(() => send(buyer, progress))
        .catch((refusal) => progress.signal?.aborted || report(causeOf(refusal)));
      if (waiter?.pollsQuickly) live.pollNow();
    });

  const value = view === undefined && !hasJoinedBefore && maySkipFirstLook(status) ? null : waiter?.place;
  const state = error && !error.place ? 'failed' : value === undefined ? 'loading' : 'known';
  const place: Reading<Place | null> = waiter ? { state, value } : known(null);
  return {
    place,
    /** This says why the place is blocked. */
    barredBy: error?.place && error.code,
    /** The buyer may have orders, because their entry has bought or is not from this page. */
    isReturning: Boolean(view && (view.state === 'done' || !latest.hasJoinedHere)),
    look,
    join: (choice: JoinOptions & { lines: Lines }) =>
      change('join', choice.lines, ({ client }, progress) =>
        client.join({ ...choice, patienceMs: JOIN_PATIENCE_MS, ...progress }),
      ),
    leave: () => change('leave', view?.lines ?? [], ({ client }, progress) => client.leave(progress)),
  };
}
