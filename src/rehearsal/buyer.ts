import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { BuyerClient } from '../client/buyer.ts';
import { FlashgateError, requestJson } from '../client/http.ts';
import { refusalCodeOf } from '../client/retry.ts';
import type { ShopClient } from '../client/shop.ts';
import type { OrderView, PassView } from '../contract/views.ts';
import type { Observations } from './observations.ts';
import type { Plan, Role } from './plan.ts';
import type { Transport } from './transport.ts';

const BOT_PAUSE_MS = 60;
const CHECKOUT_MS = 500;

export interface RehearsalContext {
  url: string;
  sale: string;
  plan: Plan;
  transport: Transport;
  observed: Observations;
  shop: ShopClient;
  /** This is measured by `performance.now()`. */
  opensAt: number;
}

const ignoreRefusal = (error: unknown) => (error instanceof FlashgateError ? undefined : Promise.reject(error));

/** Plays one buyer's whole visit, until it has an answer or `signal` ends the sale. */
export async function visit(context: RehearsalContext, role: Role, token: string, signal: AbortSignal): Promise<void> {
  const { url, sale, plan, transport, observed, shop } = context;
  const dueAt = context.opensAt + role.arrivesAfterMs;
  const connection = { url, fetch: transport.fetchFrom(role.address, dueAt) };
  const client = new BuyerClient({ ...connection, sale, token });
  const { wants } = role;
  const options = { lines: [wants], key: randomUUID(), entry: plan.entry, signal };

  async function clickTwice(): Promise<OrderView> {
    const clicks = await Promise.allSettled([client.buy(options), client.buy(options)]);
    const orders = clicks.flatMap((click) => (click.status === 'fulfilled' ? [click.value] : []));
    if (new Set(orders.map(({ id }) => id)).size > 1) observed.doubleClicksWithTwoOrders++;
    return orders[0] ?? Promise.reject((clicks[0] as PromiseRejectedResult).reason);
  }

  /** Notes where the buyer stood and for how long, so that the order of the turns can be judged. */
  async function waitInLine(): Promise<boolean> {
    const { state, place, turnEndsAt } = await client.waitForTurn(options);
    observed.waits.push({
      ...wants,
      place,
      until: performance.now(),
      turnEndsAt: turnEndsAt ? Date.parse(turnEndsAt) : null,
    });
    return state === 'called';
  }

  /** Follows the page: waits for a turn, and tries again when a unit comes back. */
  async function behave(): Promise<OrderView | undefined> {
    if (role.kind === 'quitter') return void (await (plan.entry === 'room' ? client.join(options) : client.status()));
    if (plan.entry === 'room' && !(await waitInLine())) return undefined;
    for (;;) {
      const order = await (role.kind === 'double-clicker' ? clickTwice() : client.buy(options)).catch((error) =>
        refusalCodeOf(error) === 'sold_out' || refusalCodeOf(error) === 'not_open' ? undefined : Promise.reject(error),
      );
      if (order && order.state !== 'rejected') return order;
      if (order) options.key = randomUUID();
      let polls = 0;
      for await (const status of client.watchStatus(signal)) {
        const state = status?.items.find(({ sku }) => sku === wants.sku)?.state;
        if (state === 'sold_out') return undefined;
        if (polls++ > 0 && state === 'available') break;
      }
    }
  }

  /** Never backs off, and solves no challenge. */
  async function hammer(): Promise<OrderView> {
    const post = <Result>(route: string, bearer: string, json?: object) =>
      requestJson<Result>(connection, 'POST', `/v1/sales/${sale}/${route}`, {
        bearer,
        json,
        headers: { 'idempotency-key': options.key },
      }).catch(ignoreRefusal);
    for (let hasJoined = plan.entry !== 'room'; ; await setTimeout(BOT_PAUSE_MS, undefined, { signal })) {
      if (!hasJoined) hasJoined = (await post('room', token, { lines: [wants] })) !== undefined;
      const bearer = plan.entry === 'direct' ? token : (await post<PassView>('passes', token))?.pass;
      if (bearer && (await post('orders', bearer, { lines: [wants] })))
        return client.buy({ ...options, entry: 'direct' });
    }
  }

  try {
    await setTimeout(Math.max(0, dueAt - performance.now()), undefined, { signal });
    const order = await (role.kind === 'bot' ? hammer() : behave());
    if (!order || order.state === 'rejected') return;
    const repeat = () => client.buy({ ...wants, key: options.key, entry: 'direct', patienceMs: 20_000 });
    const win = observed.won({ order, kind: role.kind, repeat, wasPaid: false });
    if (role.kind === 'non-payer') return;
    await setTimeout(CHECKOUT_MS);
    win.wasPaid = (await shop.pay(order.id, { reference: randomUUID() })).state === 'paid';
  } catch (error) {
    if (!signal.aborted) await ignoreRefusal(error);
  }
}
