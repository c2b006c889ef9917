import { useEffect, useRef, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import type { PlaceView } from '../../src/client/index.ts';
import { isRetryable, refusalCodeOf } from '../../src/client/retry.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import { isSoldOutFor, newsFor, shouldLook } from '../../src/contract/roll-call.ts';
import type { Lines } from './basket.ts';
import type { ReportOutcome } from './use-orders.ts';
import { causeOf, progressTo } from './use-orders.ts';
import type { WatchedSale } from './use-sale.ts';
import type { Busy } from './view.ts';

/** Thousands may share one address, whose limit lets them in a hundred a second. */
const JOIN_PATIENCE_MS = 600_000;

/** Follows the buyer's place in the room. It is asked for only when the public status gives a reason to. */
export function usePlace(
  { sale, status, notePlace }: WatchedSale,
  client: BuyerClient | undefined,
  report: ReportOutcome,
) {
  const [place, setPlace] = useState<PlaceView>();
  /** The buyer had an entry before this page made one. */
  const [isReturning, setReturning] = useState(false);
  const [busy, setBusy] = useState<Busy>();
  /** An answer counts only if no request was sent after its own. */
  const requests = useRef({ sent: 0, isLooking: false, isChanging: false, lookedAt: 0, news: '' }).current;
  notePlace(place);

  function keep(view: PlaceView) {
    setPlace(view);
    Object.assign(requests, { lookedAt: Date.now(), news: status && newsFor(view, status) });
  }

  async function look() {
    if (!client || !hasLine(sale) || requests.isLooking || requests.isChanging) return;
    const request = ++requests.sent;
    requests.isLooking = true;
    try {
      // The next poll of the status tries again, which is sooner than a back-off would.
      const view = await client.place({ patienceMs: 0 });
      if (!place || view.state === 'done') setReturning(true);
      if (request === requests.sent) keep(view);
    } catch (error) {
      if (!isRetryable(error) && request === requests.sent) {
        requests.lookedAt = Date.now();
        setPlace(undefined);
        if (refusalCodeOf(error) !== 'not_found') report(causeOf(error));
      }
    }
    requests.isLooking = false;
  }

  async function change(request: (client: BuyerClient) => Promise<PlaceView>) {
    if (!client || requests.isChanging) return;
    requests.isChanging = true;
    requests.sent++;
    report();
    await request(client).then(keep, (error) =>
      report(refusalCodeOf(error) === 'wrong_state' ? 'cannot_change' : causeOf(error)),
    );
    Object.assign(requests, { isChanging: false, lookedAt: Date.now() });
    setBusy(undefined);
  }

  useEffect(() => {
    const last = { news: requests.news, ageMs: Date.now() - requests.lookedAt };
    // A page that has just opened looks once, because the buyer may have joined in another browser.
    if (!requests.lookedAt || (place && status && shouldLook(place, status, last))) void look();
  }, [status]);

  useEffect(() => {
    const lookOnReturn = () => !document.hidden && look();
    document.addEventListener('visibilitychange', lookOnReturn);
    return () => document.removeEventListener('visibilitychange', lookOnReturn);
  }, [client, sale.entry]);

  const progress = { patienceMs: JOIN_PATIENCE_MS, ...progressTo(setBusy) };
  // The far end of the line does not ask again, so it learns of the end from the status.
  const isGone = place?.prospects && status && isSoldOutFor(place, status);
  return {
    place: isGone ? { ...place, prospects: 'none' as const } : place,
    isReturning,
    busy,
    look,
    join: (lines: Lines, code: string | undefined) => change((client) => client.join({ lines, code, ...progress })),
    leave: () => change((client) => client.leave()),
  };
}
