import { useEffect, useRef, useState } from 'preact/hooks';
import { isRetryable, pause, refusalCodeOf } from '../../src/client/retry.ts';
import { mayHaveOrders } from '../../src/client/waiter.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import type { OrderView } from '../../src/contract/views.ts';
import { localStore } from '../shared/storage.ts';
import { type Lines, signatureOf } from './basket.ts';
import { type Action, causeOf, type ReportOutcome } from './use-action.ts';
import { failed, known, LOADING, type Reading } from './use-reading.ts';
import type { LiveSale } from './use-sale.ts';
import type { SessionControls } from './use-session.ts';

/** With its jitter, this shows a change within five seconds. */
const FOLLOW_EVERY_MS = 3000;
const AFTER_A_FAILURE_MS = 1000;

interface Choice {
  lines: Lines;
  code: string | undefined;
  country: string | undefined;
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

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Follows the buyer's orders. Only a tap places one: an earlier attempt is looked up, and never sent again. */
export function useOrders(
  { sale, status, isOffline }: LiveSale,
  { session, noteVerdict }: SessionControls,
  isReturning: boolean,
  action: Action,
  report: ReportOutcome,
) {
  const signedIn = session.state === 'signed_in' ? session : undefined;
  const client = signedIn?.client;
  const [orders, setOrders] = useState<Reading<OrderView[]>>(LOADING);
  const attemptKey = `${sale.id}:${signedIn?.buyer}:purchase`;
  const savedAttempt = () => localStore.get<Attempt>(attemptKey);

  function keep(news: OrderView[]) {
    setOrders(({ value = [] }) => {
      const byId = new Map(value.map((order) => [order.id, order]));
      for (const order of news) if (order.version >= (byId.get(order.id)?.version ?? 0)) byId.set(order.id, order);
      return known([...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt)));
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

  /** Resolves to false if it fails. */
  async function read(): Promise<boolean> {
    const attempt = action.isUnderWay() ? undefined : savedAttempt();
    try {
      const found = (await client?.orders({ patienceMs: 0 })) ?? [];
      keep(found);
      noteVerdict(true);
      if (attempt && !action.isUnderWay() && savedAttempt()?.key === attempt.key) settleAttempt(attempt, found);
      return true;
    } catch (error) {
      setOrders(failed);
      if (causeOf(error) === 'unauthenticated') noteVerdict(false);
      // A buyer who may not take part is told that, and need not wait for a reading.
      if (causeOf(error) === 'not_eligible' || causeOf(error) === 'verification_required') report(causeOf(error));
      return false;
    }
  }

  async function buy({ lines, ...terms }: Choice) {
    await action.run('buy', lines, async (progress) => {
      const earlier = savedAttempt();
      const signature = signatureOf(lines);
      const key = earlier?.signature === signature ? earlier.key : newKey();
      const earlierOrders = orders.value?.map(({ id }) => id) ?? [];
      localStore.set(attemptKey, { key, signature, earlierOrders } satisfies Attempt);
      report();
      try {
        // The route for one item is the cheaper one to be refused on.
        const wanted = lines[0] && lines.length === 1 ? lines[0] : { lines };
        if (client) keep([await client.buy({ key, ...wanted, ...terms, entry: sale.entry, ...progress })]);
        localStore.set(attemptKey, undefined);
      } catch (error) {
        const isRefused = refusalCodeOf(error) && !isRetryable(error) && causeOf(error) !== 'unauthenticated';
        if (isRefused) localStore.set(attemptKey, undefined);
        if (causeOf(error) === 'limit_reached') await read();
        if (!progress.signal?.aborted || isRefused) report(causeOf(error));
      }
    });
    if (savedAttempt()) await read();
  }

  const cancel = (order: OrderView) =>
    action.run('cancel', order.lines, async (progress) => {
      await client?.cancel(order.id, progress).then(
        (cancelled) => keep([cancelled]),
        (error) =>
          progress.signal?.aborted || report(causeOf(error) === 'wrong_state' ? 'cannot_cancel' : causeOf(error)),
      );
    });

  // In a crowd, only those who have or may have an order go on asking. The stock bounds their number.
  const hasStake = Boolean(orders.value?.length || savedAttempt());
  const latest = useRef({ read, hasReasonToAsk: true });
  latest.current = { read, hasReasonToAsk: !status?.isCrowded || hasStake || orders.state === 'failed' };
  const isNeeded = mayHaveOrders(status, isReturning) || hasStake;
  const isReady = !hasLine(sale) || status !== undefined || isOffline;
  useEffect(() => {
    if (!client || !isReady) return;
    const following = new AbortController();
    async function follow() {
      if (!isNeeded) keep([]);
      for (let failures = isNeeded && !(await read()) ? 1 : 0; ; ) {
        await pause(failures === 1 ? AFTER_A_FAILURE_MS : FOLLOW_EVERY_MS, following.signal);
        if (latest.current.hasReasonToAsk) failures = (await latest.current.read()) ? 0 : failures + 1;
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

  return { orders, buy, cancel, read, hasOpenAttempt: savedAttempt() !== undefined && !savedAttempt()?.isMissing };
}
