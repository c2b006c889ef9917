import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { BuyerClient } from '../client/buyer.ts';
import type { Connection } from '../client/http.ts';
import { FlashgateError, requestJson } from '../client/http.ts';
import { refusalCodeOf, withJitter } from '../client/retry.ts';
import type { ShopClient } from '../client/shop.ts';
import { isSoldOutFor, mayHaveOrders, Waiter, type WaiterParts } from '../client/waiter.ts';
import { type WatchParts, watch } from '../client/watch.ts';
import type { Exclusions, OrderView, PassView, PlaceView, StatusView } from '../contract/views.ts';
import { ticketOf } from '../line/draw.ts';
import type { Observations } from './observations.ts';
import type { Part, Plan } from './plan.ts';
import { botPauseMs } from './plan.ts';
import type { Timers } from './timers.ts';
import type { Sender, Transport } from './transport.ts';

const CHECKOUT_MS = 500;
const AFTER_A_FAILURE_MS = 3000;
const RETRY = { patienceMs: 60_000 };

export interface RehearsalContext {
  url: string;
  sale: string;
  plan: Plan;
  /** These are the routes of the sale's page and of the files that it loads. */
  pageFiles: string[];
  transport: Transport;
  timers: Timers;
  observed: Observations;
  shop: ShopClient;
}

const unlessRefused = (error: unknown) => (error instanceof FlashgateError ? undefined : Promise.reject(error));

const failures = new Map<string, FlashgateError>();

/** Each code has one error, because taking a stack for every buyer of a crowd would slow the generator. */
function failureOf(code: string): FlashgateError {
  if (!failures.has(code)) failures.set(code, new FlashgateError(code as FlashgateError['code'], code));
  return failures.get(code) as FlashgateError;
}

/** Plays one buyer's visit with the requests that the page sends, until they have an answer or the timers stop. */
export class Visit implements WaiterParts {
  readonly #context: RehearsalContext;
  readonly #part: Part;
  readonly #sender: Sender;
  #key: string | undefined;
  /** The buyer's requests have been failing or under way since this time, at which a poll was due. */
  #dueSince: number | undefined;

  constructor(context: RehearsalContext, part: Part, sender: Sender) {
    this.#context = context;
    this.#part = part;
    this.#sender = sender;
  }

  async play(): Promise<void> {
    const { observed, timers } = this.#context;
    try {
      const order = await (this.#part.kind === 'bot' ? this.#hammer() : this.#behave());
      if (order && order.state !== 'rejected') await this.#checkOut(order);
    } catch (error) {
      if (!(error instanceof FlashgateError)) throw error;
      if (!timers.isStopped) observed.gaveUp(error.code);
    }
  }

  async readPlace(): Promise<PlaceView> {
    const view = await this.#ask<PlaceView>('GET', 'room');
    if (typeof view === 'string') throw failureOf(view);
    return view;
  }

  readExclusions(initial: string): Promise<Exclusions> {
    return this.#client.waiterParts().readExclusions(initial);
  }

  async workOutTicket(ticketKey: string, entrant: string): Promise<string> {
    return ticketOf(ticketKey, entrant);
  }

  get #connection(): Connection {
    return { url: this.#context.url, fetch: this.#context.transport.fetchFor(this.#sender) };
  }

  /** The real client does whatever may need a retry or a challenge. Few get that far, so it is made only then. */
  get #client(): BuyerClient {
    return new BuyerClient({ ...this.#connection, sale: this.#context.sale, token: this.#sender.token });
  }

  #ask<View>(method: string, route: string, json?: string): Promise<View | string> {
    return this.#context.transport.ask(this.#sender, method, `/v1/sales/${this.#context.sale}/${route}`, json);
  }

  get #purchase() {
    this.#key ??= randomUUID();
    return { lines: [this.#part.wants], key: this.#key, entry: this.#context.plan.entry, ...RETRY };
  }

  async #behave(): Promise<OrderView | undefined> {
    const { pageFiles, transport, plan, observed } = this.#context;
    const { kind, wants } = this.#part;
    for (const file of pageFiles) {
      while (!(await transport.load(this.#sender, file)) && (await this.#sleep(AFTER_A_FAILURE_MS)));
    }
    const waiter = new Waiter(this);
    const parts: WatchParts = { poll: () => this.#readStatus(), sleep: (ms) => this.#sleep(ms), waiter: () => waiter };
    const polls = watch(parts);
    const status: StatusView | undefined = (await polls.next()).value;
    if (mayHaveOrders(status, false)) await this.#ask('GET', 'orders');
    if (plan.entry !== 'room') return kind === 'quitter' ? undefined : this.#buyWhenFree();

    if (status?.items.some(({ sku, state }) => sku === wants.sku && state === 'sold_out')) return undefined;
    await waiter.change(async () => {
      const joined = await this.#ask<PlaceView>('POST', 'room', JSON.stringify({ lines: [wants] }));
      return typeof joined === 'string' ? this.#client.join({ lines: [wants], ...RETRY }) : joined;
    });
    observed.joins++;
    return kind !== 'quitter' && (await this.#waitInLine(waiter, polls)) ? this.#buyWhenFree() : undefined;
  }

  /** Resolves true if the buyer is called. It notes how they fared and how late they were, so that the turns can be judged. */
  async #waitInLine(waiter: Waiter, polls: AsyncIterable<StatusView | undefined>): Promise<boolean> {
    const { observed, timers } = this.#context;
    let [longestDelayMs, lastDelayMs, waitedUntil, knowsPlace] = [0, 0, '', waiter.view?.place !== null];
    this.#dueSince = undefined;
    for await (const status of waiter.view?.state === 'waiting' ? polls : []) {
      // An ask can appear just after a poll has left the server, so the delays of two polls in a row add up.
      const delayMs = performance.now() - (this.#dueSince ?? 0);
      longestDelayMs = Math.max(longestDelayMs, lastDelayMs + delayMs);
      if (!status || waiter.error) continue;
      lastDelayMs = delayMs;
      this.#dueSince = undefined;
      waitedUntil = status.now;
      if (!knowsPlace && status.room?.drawKey) observed.mark('lastPlaceKnown');
      knowsPlace ||= Boolean(status.room?.drawKey);
      if (waiter.view?.state !== 'waiting' || isSoldOutFor(waiter.view, status)) break;
    }
    const { view, ticket } = waiter;
    if (view?.state !== 'waiting' && view?.state !== 'called') {
      observed.placesLost++;
      return false;
    }
    if (view.state === 'waiting') observed.noteLoser(!timers.isStopped);
    const rank = view.isDrawn ? ticket && { ticket } : { place: view.place ?? 0 };
    const times = {
      calledAt: view.calledAt ? Date.parse(view.calledAt) : null,
      waitedUntil: Date.parse(waitedUntil) || 0,
    };
    if (rank)
      observed.waits.push({
        wants: this.#part.wants,
        rank,
        ...times,
        longestDelayMs,
        wasAway: view.passedOverAt !== null,
      });
    return view.state === 'called';
  }

  /** Buys, and tries again when a unit comes back. */
  async #buyWhenFree(): Promise<OrderView | undefined> {
    const { observed } = this.#context;
    for (let state: string | undefined = 'available'; state !== 'sold_out'; ) {
      if (state === 'available') {
        const order = await this.#click().catch((error) =>
          refusalCodeOf(error) === 'sold_out' || refusalCodeOf(error) === 'not_open'
            ? undefined
            : Promise.reject(error),
        );
        if (order && order.state !== 'rejected') return order;
        if (order) this.#key = undefined;
      }
      if (!(await this.#sleep(this.#context.observed.pollAfterMs))) return observed.noteLoser(false);
      state = (await this.#readStatus())?.items.find(({ sku }) => sku === this.#part.wants.sku)?.state;
    }
    return observed.noteLoser(true);
  }

  async #click(): Promise<OrderView> {
    if (this.#part.kind !== 'double-clicker') return this.#client.buy(this.#purchase);
    const clicks = await Promise.allSettled([this.#client.buy(this.#purchase), this.#client.buy(this.#purchase)]);
    const orders = clicks.flatMap((click) => (click.status === 'fulfilled' ? [click.value] : []));
    if (new Set(orders.map(({ id }) => id)).size > 1) this.#context.observed.doubleClicksWithTwoOrders++;
    return orders[0] ?? Promise.reject((clicks[0] as PromiseRejectedResult).reason);
  }

  /** Never backs off, and solves no challenge. */
  async #hammer(): Promise<OrderView | undefined> {
    const { plan, sale, observed } = this.#context;
    const { lines, key } = this.#purchase;
    let hasJoined = plan.entry !== 'room';
    do {
      if (!hasJoined && typeof (await this.#ask('POST', 'room', JSON.stringify({ lines }))) !== 'string') {
        hasJoined = true;
        observed.joins++;
      }
      const entry =
        plan.entry === 'direct' ? { pass: this.#sender.token } : await this.#ask<PassView>('POST', 'passes');
      if (typeof entry === 'string') continue;
      const call = { bearer: entry.pass, json: { lines }, headers: { 'idempotency-key': key } };
      const order = await requestJson(this.#connection, 'POST', `/v1/sales/${sale}/orders`, call).catch(unlessRefused);
      if (order) return this.#client.buy({ ...this.#purchase, entry: 'direct' });
    } while (await this.#sleep(botPauseMs(plan)));
    return undefined;
  }

  async #checkOut(order: OrderView): Promise<void> {
    const { observed, shop } = this.#context;
    const { kind, wants } = this.#part;
    const repeat = () => this.#client.buy({ ...wants, key: this.#purchase.key, entry: 'direct', patienceMs: 20_000 });
    const win = observed.won({ order, kind, repeat, wasPaid: false });
    if (kind === 'non-payer') return;
    await setTimeout(CHECKOUT_MS);
    const from = performance.now();
    observed.paid(
      win,
      (await shop.pay(order.id, { reference: randomUUID() })).state === 'paid',
      performance.now() - from,
    );
    if (kind !== 'bot') await this.#client.orders(RETRY);
  }

  async #readStatus(): Promise<StatusView | undefined> {
    const { transport, sale, observed } = this.#context;
    const status = await transport.status(this.#sender, `/v1/sales/${sale}/status`);
    if (status) observed.noteStatus(status);
    return status;
  }

  /** Resolves false once the rehearsal is over. */
  async #sleep(ms: number): Promise<boolean> {
    const { timers } = this.#context;
    const dueAt = await timers.until(performance.now() + withJitter(ms));
    this.#dueSince ??= dueAt;
    return !timers.isStopped;
  }
}
