import { useEffect, useRef, useState } from 'preact/hooks';
import type { OrderView, PublicSale, Step } from '../../src/client/index.ts';
import { codeOf, isPassing, pause } from '../../src/client/retry.ts';
import { lasting } from '../shared/storage.ts';
import type { SignedIn } from './use-session.ts';
import type { Trouble } from './words.ts';

interface Pending {
  key: string;
  sku: string;
  quantity: number;
}

export type Busy = Step | 'retrying' | undefined;

const WATCH_A_HOLD_MS = 3000;
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');
export const troubleOf = (error: unknown): Trouble => codeOf(error) ?? 'internal_error';

/** The buyer's purchase and orders. A purchase is saved before it is sent, and forgotten only on a final answer. */
export function useOrders(sale: PublicSale, { buyer, client }: SignedIn, onTrouble: (trouble?: Trouble) => void) {
  const [orders, setOrders] = useState<OrderView[]>([]);
  const [busy, setBusy] = useState<Busy>();
  // State changes only on the next render; a second click comes before it.
  const isLocked = useRef(false);
  const [pendingKey, knownKey] = [`${sale.id}:${buyer}:purchase`, `${sale.id}:${buyer}:orders`];

  function keep(news: OrderView[]) {
    if (news.length > 0 && !lasting.get(knownKey)) lasting.set(knownKey, true);
    setOrders((known) => {
      const byId = new Map(known.map((order) => [order.id, order]));
      for (const order of news) if (order.version >= (byId.get(order.id)?.version ?? 0)) byId.set(order.id, order);
      return [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    });
    return news;
  }

  const refresh = () => client.orders().then(keep);

  async function buy(wish?: Omit<Pending, 'key'>) {
    const pending = lasting.get<Pending>(pendingKey) ?? (wish && { ...wish, key: newKey() });
    if (isLocked.current || !pending) return;
    isLocked.current = true;
    lasting.set(pendingKey, pending);
    onTrouble();
    setBusy('sending');
    try {
      keep([await client.buy({ ...pending, entry: sale.entry, onStep: setBusy, onRetry: () => setBusy('retrying') })]);
      lasting.set(pendingKey, undefined);
    } catch (error) {
      if (!isPassing(error) && codeOf(error) !== 'unauthenticated') lasting.set(pendingKey, undefined);
      if (codeOf(error) === 'limit_reached') await refresh().catch(() => {});
      onTrouble(troubleOf(error));
    }
    isLocked.current = false;
    setBusy(undefined);
  }

  useEffect(() => {
    // Only for a buyer who has had an order: a crowd of losers must not each ask for a list.
    const look = () => lasting.get(knownKey) && refresh().catch(() => {});
    const followOtherTab = ({ key, newValue }: StorageEvent) =>
      key?.endsWith(pendingKey) && (newValue ? buy() : look());
    look();
    void buy();
    addEventListener('storage', followOtherTab);
    return () => removeEventListener('storage', followOtherTab);
  }, [client]);

  const isUndecided = orders.some(({ state }) => state === 'held' || state === 'queued');
  useEffect(() => {
    if (!isUndecided) return;
    const watching = new AbortController();
    async function watch() {
      for (;;) await pause(WATCH_A_HOLD_MS, watching.signal).then(() => refresh().catch(() => {}));
    }
    watch().catch(() => {});
    return () => watching.abort();
  }, [isUndecided]);

  return {
    orders,
    busy,
    buy,
    hasPending: lasting.get(pendingKey) !== undefined,
    find: () =>
      refresh().then(
        (found) => onTrouble(found.length > 0 ? undefined : 'no_orders'),
        (error) => onTrouble(troubleOf(error)),
      ),
    cancel: (id: string) =>
      client.cancel(id).then(
        (order) => keep([order]),
        (error) => onTrouble(codeOf(error) === 'wrong_state' ? 'cannot_cancel' : troubleOf(error)),
      ),
  };
}
