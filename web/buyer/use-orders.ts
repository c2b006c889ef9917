import { useEffect, useRef, useState } from 'preact/hooks';
import type { ProgressOptions } from '../../src/client/buyer.ts';
import { isRetryable, pause, refusalCodeOf } from '../../src/client/retry.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import { mayHaveOrders } from '../../src/contract/roll-call.ts';
import type { OrderView } from '../../src/contract/views.ts';
import { localStore } from '../shared/storage.ts';
import type { Lines } from './basket.ts';
import { signatureOf } from './basket.ts';
import type { LiveSale } from './use-sale.ts';
import type { SessionControls } from './use-session.ts';
import type { Busy, Cause } from './view.ts';

/** With its jitter, this shows a change within five seconds. */
const FOLLOW_EVERY_MS = 3000;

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
  earlierOrders: string[];
  /** It was looked for and not found. Its key is kept, in case the request is still on its way. */
  isMissing?: boolean;
}

/** Hears how each request ended: with the cause of a refusal, or with none. */
export type ReportOutcome = (cause?: Cause) => void;

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');
export const causeOf = (error: unknown): Cause => refusalCodeOf(error) ?? 'internal_error';

export const progressTo = (setBusy: (busy: Busy) => void): ProgressOptions => ({
  onStep: setBusy,
  onRetry: ({ code }) => setBusy(code === 'network' ? 'reconnecting' : 'retrying'),
});

/** Follows the buyer's orders. Only a tap places one: an earlier attempt is looked up, and never sent again. */
export function useOrders(
  { sale, status, isOffline }: LiveSale,
  { session, noteVerdict }: SessionControls,
  isReturning: boolean,
  report: ReportOutcome,
) {
  const signedIn = session.state === 'signed_in' ? session : undefined;
  const client = signedIn?.client;
  const [orders, setOrders] = useState<OrderView[]>();
  const [busy, setBusy] = useState<Busy>();
  // State changes only on the next render, and a second click comes before it.
  const isBuying = useRef(false);
  const attemptKey = `${sale.id}:${signedIn?.buyer}:purchase`;
  const savedAttempt = () => localStore.get<Attempt>(attemptKey);

  function keep(news: OrderView[]) {
    setOrders((known = []) => {
      const byId = new Map(known.map((order) => [order.id, order]));
      for (const order of news) if (order.version >= (byId.get(order.id)?.version ?? 0)) byId.set(order.id, order);
      return [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    });
  }

  function settleAttempt(attempt: Attempt, found: OrderView[]) {
    const wasPlaced = found.some(
      ({ id, lines }) => signatureOf(lines) === attempt.signature && !attempt.earlierOrders.includes(id),
    );
    if (wasPlaced) localStore.set(attemptKey, undefined);
    else if (!attempt.isMissing) localStore.set(attemptKey, { ...attempt, isMissing: true });
    if (wasPlaced || !attempt.isMissing) report(wasPlaced ? undefined : 'not_placed');
  }

  /** Gives the cause if it fails. The buyer may still buy then, because the server checks everything again. */
  async function read(): Promise<Cause | undefined> {
    const attempt = isBuying.current ? undefined : savedAttempt();
    try {
      const found = (await client?.orders({ patienceMs: 0 })) ?? [];
      keep(found);
      noteVerdict(true);
      if (attempt && !isBuying.current && savedAttempt()?.key === attempt.key) settleAttempt(attempt, found);
      return undefined;
    } catch (error) {
      keep([]);
      if (causeOf(error) === 'unauthenticated') noteVerdict(false);
      return causeOf(error);
    }
  }

  async function buy({ lines, expectedTotal, code }: Choice) {
    if (isBuying.current || !client) return;
    isBuying.current = true;
    const earlier = savedAttempt();
    const signature = signatureOf(lines);
    const key = earlier?.signature === signature ? earlier.key : newKey();
    localStore.set(attemptKey, { key, signature, earlierOrders: orders?.map(({ id }) => id) ?? [] } satisfies Attempt);
    report();
    setBusy('sending');
    try {
      // The route for one item is the cheaper one to be refused on.
      const wanted = lines[0] && lines.length === 1 ? lines[0] : { lines };
      keep([await client.buy({ key, ...wanted, expectedTotal, code, entry: sale.entry, ...progressTo(setBusy) })]);
      localStore.set(attemptKey, undefined);
      report();
    } catch (error) {
      if (!isRetryable(error) && causeOf(error) !== 'unauthenticated') localStore.set(attemptKey, undefined);
      if (causeOf(error) === 'limit_reached') await read();
      report(causeOf(error));
    }
    isBuying.current = false;
    setBusy(undefined);
  }

  // In a crowd, only those who have or may have an order go on asking. The stock bounds their number.
  const latest = useRef({ read, hasReasonToAsk: (): boolean => true });
  latest.current = { read, hasReasonToAsk: () => !status?.isCrowded || Boolean(orders?.length || savedAttempt()) };
  const isNeeded = mayHaveOrders(status, isReturning) || Boolean(orders?.length || savedAttempt());
  const isReady = !hasLine(sale) || status !== undefined || isOffline;
  useEffect(() => {
    if (!client || !isReady) return;
    const following = new AbortController();
    async function follow() {
      if (!isNeeded) keep([]);
      for (let hasFailed = isNeeded && (await read()); ; ) {
        await pause(FOLLOW_EVERY_MS, following.signal);
        if (hasFailed || latest.current.hasReasonToAsk()) hasFailed = await latest.current.read();
      }
    }
    const readOnReturn = () => document.hidden || latest.current.read();
    const followOtherTab = ({ key, newValue }: StorageEvent) =>
      key?.endsWith(attemptKey) && !newValue && latest.current.read();
    follow().catch(() => {});
    document.addEventListener('visibilitychange', readOnReturn, following);
    addEventListener('storage', followOtherTab, following);
    return () => following.abort();
  }, [client, isReady, isNeeded]);

  return {
    orders,
    busy,
    buy,
    hasOpenAttempt: savedAttempt() !== undefined && !savedAttempt()?.isMissing,
    check: () => read().then((cause) => cause && report(cause)),
    cancel: (id: string) =>
      client?.cancel(id).then(
        (order) => keep([order]),
        (error) => report(causeOf(error) === 'wrong_state' ? 'cannot_cancel' : causeOf(error)),
      ),
  };
}
