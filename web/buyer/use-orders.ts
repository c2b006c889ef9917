import { useEffect, useRef, useState } from 'preact/hooks';
import type { OrderView, PublicSale, Step } from '../../src/client/index.ts';
import { codeOf, isPassing, pause } from '../../src/client/retry.ts';
import { lasting } from '../shared/storage.ts';
import type { SignedIn } from './use-session.ts';
import type { Trouble } from './words.ts';

export interface Choice {
  sku: string;
  quantity: number;
  /** The total that is on the screen. */
  expectedTotal: string;
}

/** A purchase whose answer has not come. It is saved before it is sent, so that a lost reply loses no order. */
interface Attempt {
  key: string;
  sku: string;
  quantity: number;
  /** The buyer's orders from before it, so that its own can be recognised in the list. */
  earlierOrders?: string[];
  /** It was looked for and not found. Its key is kept, in case the request is still on its way. */
  isMissing?: boolean;
}

export type Busy = Step | 'retrying' | undefined;

const WATCH_A_HOLD_MS = 3000;
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');
export const troubleOf = (error: unknown): Trouble => codeOf(error) ?? 'internal_error';

/** The buyer's purchase and orders. Only a tap places an order: an earlier attempt is looked up, never sent again. */
export function useOrders(sale: PublicSale, { buyer, client }: SignedIn, onTrouble: (trouble?: Trouble) => void) {
  const [orders, setOrders] = useState<OrderView[]>([]);
  const [busy, setBusy] = useState<Busy>();
  // State changes only on the next render; a second click comes before it.
  const isLocked = useRef(false);
  const [pendingKey, knownKey] = [`${sale.id}:${buyer}:purchase`, `${sale.id}:${buyer}:orders`];

  const savedAttempt = () => lasting.get<Attempt>(pendingKey);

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

  async function lookUpAttempt() {
    const attempt = savedAttempt();
    if (!attempt || isLocked.current) return;
    try {
      const found = await refresh();
      if (isLocked.current || savedAttempt()?.key !== attempt.key) return;
      const wasPlaced = found.some(({ id, sku }) => sku === attempt.sku && !attempt.earlierOrders?.includes(id));
      lasting.set(pendingKey, wasPlaced ? undefined : { ...attempt, isMissing: true });
      if (wasPlaced || !attempt.isMissing) onTrouble(wasPlaced ? undefined : 'not_placed');
    } catch (error) {
      onTrouble(troubleOf(error));
    }
  }

  async function buy({ sku, quantity, expectedTotal }: Choice) {
    if (isLocked.current) return;
    isLocked.current = true;
    const earlier = savedAttempt();
    const key = earlier?.sku === sku && earlier.quantity === quantity ? earlier.key : newKey();
    lasting.set(pendingKey, { key, sku, quantity, earlierOrders: orders.map(({ id }) => id) } satisfies Attempt);
    onTrouble();
    setBusy('sending');
    try {
      const progress = { onStep: setBusy, onRetry: () => setBusy('retrying') };
      keep([await client.buy({ key, sku, quantity, expectedTotal, entry: sale.entry, ...progress })]);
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
    const followOtherTab = ({ key, newValue }: StorageEvent) => key?.endsWith(pendingKey) && !newValue && look();
    look();
    void lookUpAttempt();
    // The request may still have been on its way when the page was reloaded.
    const secondLook = setTimeout(lookUpAttempt, WATCH_A_HOLD_MS);
    addEventListener('storage', followOtherTab);
    return () => {
      clearTimeout(secondLook);
      removeEventListener('storage', followOtherTab);
    };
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
    lookUpAttempt,
    hasOpenAttempt: savedAttempt() !== undefined && !savedAttempt()?.isMissing,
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
