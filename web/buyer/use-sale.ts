import { useEffect, useState } from 'preact/hooks';
import { BuyerClient } from '../../src/client/buyer.ts';
import type { PublicSale, StatusView } from '../../src/client/index.ts';
import { withRetries } from '../../src/client/retry.ts';

export interface LiveSale {
  sale: PublicSale;
  status: StatusView | undefined;
  /** This is the server's time, once that is known. */
  now: number | undefined;
  phase: StatusView['state'] | undefined;
  isOffline: boolean;
  /** Reads the sale again without waiting for the status to say that it has changed. */
  reload(): void;
}

/** Follows what every visitor sees alike. */
export function useSale(first: PublicSale, url: string): LiveSale {
  const [sale, setSale] = useState(first);
  const [status, setStatus] = useState<StatusView>();
  const [isOffline, setOffline] = useState(false);
  const [now, setNow] = useState<number>();

  useEffect(() => {
    const client = new BuyerClient({ url, sale: first.id });
    let offsetMs: number | undefined;
    let timer: ReturnType<typeof setTimeout>;

    // The clock ticks on the server's whole seconds, so that the button wakes at the opening itself.
    function tick() {
      clearTimeout(timer);
      const time = Date.now() + (offsetMs ?? 0);
      setNow(time);
      timer = setTimeout(tick, 1000 - (time % 1000));
    }
    async function setClock() {
      if (document.hidden && offsetMs !== undefined) return;
      offsetMs = await withRetries(() => client.clockOffsetMs()).catch(() => offsetMs);
      tick();
    }
    async function watch() {
      let { edition } = first;
      for await (const next of client.watchStatus()) {
        setOffline(!next);
        if (!next) continue;
        setStatus(next);
        // The edition falls when the database is restored from a backup.
        const edited = next.edition !== edition && (await client.sale().catch(() => undefined));
        if (!edited) continue;
        edition = edited.edition;
        setSale(edited);
      }
    }
    document.addEventListener('visibilitychange', setClock);
    void setClock();
    watch().catch(() => setOffline(true));
  }, [first, url]);

  const reload = () => void new BuyerClient({ url, sale: first.id }).sale().then(setSale, () => {});
  return { sale, status, now, isOffline, reload, phase: now === undefined ? undefined : phaseOf(sale, status, now) };
}

function phaseOf(sale: PublicSale, status: StatusView | undefined, now: number): StatusView['state'] {
  if (now >= Date.parse(sale.closesAt)) return 'closed';
  if (status?.state === 'paused') return 'paused';
  return now < Date.parse(sale.opensAt) ? 'upcoming' : 'open';
}
