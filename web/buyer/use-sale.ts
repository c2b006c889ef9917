import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { BuyerClient, readServerTime } from '../../src/client/buyer.ts';
import { pause, refusalCodeOf } from '../../src/client/retry.ts';
import type { Waiter } from '../../src/client/waiter.ts';
import { watch } from '../../src/client/watch.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { StatusView } from '../../src/contract/views.ts';
import type { Lines } from './basket.ts';
import { useClock } from './use-clock.ts';

/** A cache may hold the status for a second, which matters only where the first to come is served. */
const SET_THE_CLOCK_BEFORE_MS = 60_000;

/** Holds what every visitor sees alike. */
export interface LiveSale {
  sale: PublicSale;
  status: StatusView | undefined;
  /** This is the server's time, once that is known. */
  now: number | undefined;
  isOffline: boolean;
  /** The server says that there is no such sale, as it does while the seller has made it a draft again. */
  isWithdrawn?: boolean;
}

export interface WatchedSale extends LiveSale {
  reload(): void;
  /** The waiter is given each status, and decides how often one is polled. */
  setWaiter(waiter: Waiter | undefined): void;
  pollNow(): void;
}

export function useSale(first: PublicSale, url: string, picked: Lines): WatchedSale {
  const loop = useRef<{ picked: Lines; waiter?: Waiter | undefined; alarm?: AbortController }>({ picked }).current;
  loop.picked = picked;
  const [sale, setSale] = useState(first);
  const [status, setStatus] = useState<StatusView>();
  const [trouble, setTrouble] = useState<'offline' | 'withdrawn'>();
  const { now, note } = useClock();
  const client = useMemo(() => new BuyerClient({ url, sale: first.id }), [first, url]);
  const pollNow = () => loop.alarm?.abort();

  useEffect(() => {
    let { edition } = first;
    async function poll(last: StatusView | undefined) {
      const skus = [...(loop.waiter?.view?.lines ?? []), ...loop.picked].map(({ sku }) => sku);
      const next = await client
        .poll(last, skus)
        .catch((error) => (refusalCodeOf(error) === 'not_found' ? null : undefined));
      setTrouble(next ? undefined : next === null ? 'withdrawn' : 'offline');
      if (!next) return undefined;
      setStatus(next);
      note(Date.parse(next.now));
      // The edition falls when the database is restored from a backup.
      const edited = next.edition !== edition && (await client.sale().catch(() => undefined));
      if (edited) {
        edition = edited.edition;
        setSale(edited);
      }
      return next;
    }
    async function sleep(ms: number) {
      loop.alarm = new AbortController();
      await pause(ms, loop.alarm.signal).catch(() => {});
      return true;
    }
    void (async () => {
      for await (const _status of watch({ poll, sleep, waiter: () => loop.waiter }));
    })();
    // A phone's timers stand still while it sleeps.
    document.addEventListener('visibilitychange', () => document.hidden || pollNow());
  }, [client]);

  const msToOpening = Date.parse(sale.opensAt) - (now ?? 0);
  const isRaceNear = !hasLine(sale) && msToOpening > 0 && msToOpening < SET_THE_CLOCK_BEFORE_MS;
  useEffect(() => {
    if (isRaceNear) readServerTime({ url }).then(note, () => {});
  }, [isRaceNear]);

  return {
    sale,
    status,
    now,
    isOffline: trouble === 'offline',
    isWithdrawn: trouble === 'withdrawn',
    reload: () => void client.sale().then(setSale, () => {}),
    setWaiter(waiter) {
      loop.waiter = waiter;
    },
    pollNow,
  };
}
