import { useEffect, useRef, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import type { PlaceView } from '../../src/client/index.ts';
import { isRetryable, refusalCodeOf } from '../../src/client/retry.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import { isAskedFor } from '../../src/contract/roll-call.ts';
import type { Lines } from './basket.ts';
import type { ReportOutcome } from './use-orders.ts';
import { causeOf, progressTo } from './use-orders.ts';
import type { LiveSale } from './use-sale.ts';
import type { Busy } from './view.ts';

/** Thousands may share one address, whose limit lets them in a hundred a second. */
const JOIN_PATIENCE_MS = 600_000;
/** Only those with a chance ask again by the clock, and their number is bounded by the stock. */
const REFRESH_PROSPECTS_MS = 15_000;

/** Follows the buyer's place in the room. It is asked for only when the public status gives a reason to. */
export function usePlace({ sale, status }: LiveSale, client: BuyerClient | undefined, report: ReportOutcome) {
  const [place, setPlace] = useState<PlaceView>();
  const [busy, setBusy] = useState<Busy>();
  /** An answer counts only if no request was sent after its own. */
  const requests = useRef({ sent: 0, isLooking: false, isChanging: false, lookedAt: 0, stockSeen: '' }).current;
  const stock = `${status?.state} ${status?.room?.drawHash} ${status?.items.filter(({ sku }) => place?.lines.some((line) => line.sku === sku)).map(({ state }) => state)}`;

  async function look() {
    if (!client || !hasLine(sale) || requests.isLooking || requests.isChanging) return;
    const request = ++requests.sent;
    requests.isLooking = true;
    try {
      // The next poll of the status tries again, which is sooner than a back-off would.
      const view = await client.place({ patienceMs: 0 });
      if (request === requests.sent) setPlace(view);
      Object.assign(requests, { lookedAt: Date.now(), stockSeen: stock });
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
    await request(client).then(setPlace, (error) =>
      report(refusalCodeOf(error) === 'wrong_state' ? 'cannot_change' : causeOf(error)),
    );
    Object.assign(requests, { isChanging: false, lookedAt: Date.now() });
    setBusy(undefined);
  }

  useEffect(() => {
    const hasChance = place?.prospects === 'good' || place?.prospects === 'possible';
    const isOutdated =
      place?.state === 'waiting' &&
      (stock !== requests.stockSeen || (hasChance && Date.now() - requests.lookedAt > REFRESH_PROSPECTS_MS));
    // A page that has just opened looks once, because the buyer may have joined in another browser.
    if (!requests.lookedAt || place?.state === 'called' || isOutdated || (place && isAskedFor(place, status?.room)))
      void look();
  }, [status]);

  useEffect(() => {
    const lookOnReturn = () => !document.hidden && look();
    document.addEventListener('visibilitychange', lookOnReturn);
    return () => document.removeEventListener('visibilitychange', lookOnReturn);
  }, [client, sale.entry]);

  const progress = { patienceMs: JOIN_PATIENCE_MS, ...progressTo(setBusy) };
  return {
    place,
    busy,
    look,
    join: (lines: Lines, code: string | undefined) => change((client) => client.join({ lines, code, ...progress })),
    leave: () => change((client) => client.leave()),
  };
}
