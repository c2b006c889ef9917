import { useEffect, useMemo, useState } from 'preact/hooks';
import { BuyerClient } from '../../src/client/buyer.ts';
import { path, requestJson } from '../../src/client/http.ts';
import { Visitor } from '../../src/client/visitor.ts';
import { isTrip, ownAddress, VISITOR_PREFIX } from '../../src/contract/site-rules.ts';
import type { WatchedSale } from './use-sale.ts';

/** The connector puts this into the page's address. The server's copy of the page is the same for all, and has none. */
interface Arrival {
  to: string;
  trip: string | undefined;
  /** The site has refused a ticket, or would, because this browser does not have its cookie. */
  lacksCookie: boolean;
}

function readArrival(origins: string[]): Arrival {
  const query = new URLSearchParams(location.search);
  const trip = query.get('trip') ?? '';
  return {
    to: ownAddress(origins, query.get('to')),
    trip: isTrip(trip) ? trip : undefined,
    lacksCookie: query.has('refused') || !navigator.cookieEnabled,
  };
}

export function useVisitor(live: WatchedSale, origins: string[], url: string) {
  const [arrival, setArrival] = useState<Arrival>();
  const [, redraw] = useState({});
  useEffect(() => setArrival(readArrival(origins)), []);

  const visitor = useMemo(() => {
    if (!arrival?.trip || arrival.lacksCookie) return undefined;
    const { id } = live.sale;
    const bearer = VISITOR_PREFIX + arrival.trip;
    const client = new BuyerClient({ url, sale: id, token: bearer });
    return new Visitor({
      ...client.waiterParts(),
      join: () => client.join({ patienceMs: 0 }),
      redeem: () => requestJson({ url }, 'POST', path`/v1/sites/${id}/tickets`, { bearer, json: { to: arrival.to } }),
      onChange: () => redraw({}),
    });
  }, [arrival]);
  live.setWaiter(visitor);
  useEffect(live.pollNow, [visitor]);

  useEffect(() => {
    // The browser has carried the fragment of the first address through every redirect.
    if (visitor?.url) location.replace(visitor.url + location.hash);
  }, [visitor?.url]);
  return { arrival, visitor };
}
