import { useEffect, useRef, useState } from 'preact/hooks';
import type { OrderView, PublicSale, Step } from '../../src/client/index.ts';
import { isRetryable, pause, refusalCodeOf } from '../../src/client/retry.ts';
import { localStore } from '../shared/storage.ts';
import { type Lines, signatureOf } from './basket.tsx';
import type { SignedIn } from './use-session.ts';
import type { Notice } from './words.ts';

interface Choice {
  lines: Lines;
  code: string | undefined;
  /** This is the total that is on the screen. */
  expectedTotal: string;
}

/** A purchase whose answer has not come. It is saved before it is sent, so that a lost reply loses no order. */
interface Attempt {
  key: string;
  /** This is the signature of its lines. */
  signature: string;
  /** The buyer's orders from before it, so that its own can be recognised in the list. */
  earlierOrders?: string[];
  /** It was looked for and not found. Its key is kept, in case the request is still on its way. */
  isMissing?: boolean;
}

export type Busy = Step | 'retrying' | undefined;

const WATCH_A_HOLD_MS = 3000;
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');
export const noticeOf = (error: unknown): Notice => refusalCodeOf(error) ?? 'internal_error';

/** The buyer's purchase and orders. Only a tap places an order: an earlier attempt is looked up, never sent again. */
export function useOrders(sale: PublicSale, { buyer, client }: SignedIn, onNotice: (notice?: Notice) => void) {
  const [orders, setOrders] = useState<OrderView[]>([]);
  const [busy, setBusy] = useState<Busy>();
  // State changes only on the next render; a second click comes before it.
  const isLocked = useRef(false);
  const pendingKey = `${sale.id}:${buyer}:purchase`;
  const knownKey = `${sale.id}:${buyer}:orders`;

  const savedAttempt = () => localStore.get<Attempt>(pendingKey);

  function keep(news: OrderView[]) {
    if (news.length > 0 && !localStore.get(knownKey)) localStore.set(knownKey, true);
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
      const wasPlaced = found.some(
        ({ id, lines }) => signatureOf(lines) === attempt.signature && !attempt.earlierOrders?.includes(id),
      );
      localStore.set(pendingKey, wasPlaced ? undefined : { ...attempt, isMissing: true });
      if (wasPlaced || !attempt.isMissing) onNotice(wasPlaced ? undefined : 'not_placed');
    } catch (error) {
      onNotice(noticeOf(error));
    }
  }

  async function buy({ lines, expectedTotal, code }: Choice) {
    if (isLocked.current) return;
    isLocked.current = true;
    const earlier = savedAttempt();
    const signature = signatureOf(lines);
    const key = earlier?.signature === signature ? earlier.key : newKey();
    localStore.set(pendingKey, { key, signature, earlierOrders: orders.map(({ id }) => id) } satisfies Attempt);
    onNotice();
    setBusy('sending');
    try {
      const progress = { onStep: setBusy, onRetry: () => setBusy('retrying') };
      // The route for one item is the cheaper one to be refused on.
      const wanted = lines[0] && lines.length === 1 ? lines[0] : { lines };
      keep([await client.buy({ key, ...wanted, expectedTotal, code, entry: sale.entry, ...progress })]);
      localStore.set(pendingKey, undefined);
    } catch (error) {
      if (!isRetryable(error) && refusalCodeOf(error) !== 'unauthenticated') localStore.set(pendingKey, undefined);
      if (refusalCodeOf(error) === 'limit_reached') await refresh().catch(() => {});
      onNotice(noticeOf(error));
    }
    isLocked.current = false;
    setBusy(undefined);
  }

  useEffect(() => {
    // Only a buyer who has had an order asks for the list, so that losers cost the database nothing.
    const look = () => localStore.get(knownKey) && refresh().catch(() => {});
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
        (found) => onNotice(found.length > 0 ? undefined : 'no_orders'),
        (error) => onNotice(noticeOf(error)),
      ),
    cancel: (id: string) =>
      client.cancel(id).then(
        (order) => keep([order]),
        (error) => onNotice(refusalCodeOf(error) === 'wrong_state' ? 'cannot_cancel' : noticeOf(error)),
      ),
  };
}
