import type { Challenge } from 'altcha-lib';
import type { Details } from '../contract/details.ts';
import type { WantedLine } from '../contract/lines.ts';
import type { ProviderName } from '../contract/own-checkout.ts';
import type { PaymentStart } from '../contract/payments.ts';
import type { PublicSale } from '../contract/sale-document.ts';
import { STOCK_STATES } from '../contract/stock-states.ts';
import type {
  CodeSent,
  DrawPage,
  Exclusions,
  ItemStatusView,
  OrderView,
  PassView,
  PlaceView,
  SessionView,
  StatusView,
} from '../contract/views.ts';
import { type Call, type Connection, path, requestJson } from './http.ts';
import { isRetryable, pause, type RetryOptions, refusalCodeOf, withRetries } from './retry.ts';
import { workOutTicket } from './tickets.ts';
import { isSoldOutFor, Waiter, type WaiterParts } from './waiter.ts';
import { watch } from './watch.ts';

export interface BuyerOptions extends Connection {
  sale: string;
  /** This is the buyer token. Public reads, signing up and logging in need none. */
  token?: string;
  /** Mail to the buyer is in this language. A browser's own is the default. */
  language?: () => string;
}

export type Step = 'solving' | 'sending' | 'queued';

export interface ProgressOptions extends RetryOptions {
  onStep?(step: Step): void;
}

interface EntryOptions extends ProgressOptions {
  /** A sale that has presale codes needs one at the buyer's first step. */
  code?: string;
  /** A sale that has `shippingFees` needs this in a purchase, and in a raffle's entry. */
  country?: string | undefined;
}

export interface JoinOptions extends EntryOptions {
  /** What the buyer wants. These units are set aside in their turn. */
  lines?: WantedLine[];
}

/** A purchase is of one item, or of some lines. */
export type PurchaseOptions = PurchaseSettings & ({ sku: string; quantity?: number } | { lines: WantedLine[] });

interface PurchaseSettings extends EntryOptions {
  /** Save this idempotency key before calling. With the same key, a second call finds the same order. */
  key: string;
  /** The total that the buyer has seen. A new order with another is refused as `price_changed`. */
  expectedTotal?: string;
  /** Must be the sale's `entry`. The default is `pass`. */
  entry?: PublicSale['entry'];
}

const MAX_SENDS = 5;
/** The whole status of a sale with more items than these is too large to poll. */
const MAX_ITEMS_POLLED = 30;

export async function readServerTime(connection: Connection): Promise<number> {
  return Date.parse((await requestJson<{ now: string }>(connection, 'GET', '/v1/time')).now);
}

/** Acts for one buyer in one sale. Methods that take `RetryOptions` retry through overload and lost replies. */
export class BuyerClient {
  readonly #options: BuyerOptions;
  readonly #base: string;

  constructor(options: BuyerOptions) {
    this.#options = options;
    this.#base = path`/v1/sales/${options.sale}`;
  }

  sale(): Promise<PublicSale> {
    return requestJson(this.#options, 'GET', this.#base);
  }

  status(): Promise<StatusView> {
    return requestJson(this.#options, 'GET', `${this.#base}/status`);
  }

  /**
   * Reads the status again, and gives undefined if that may work later. In a sale of many items, only those in `skus`
   * come with their `left`, their roll call and their prospects.
   */
  poll(last: StatusView | undefined, skus: string[]): Promise<StatusView | undefined> {
    const polling = last && last.items.length > MAX_ITEMS_POLLED ? this.#pollItems(last, skus) : this.status();
    return polling.catch((error) => (isRetryable(error) ? undefined : Promise.reject(error)));
  }

  /** Gives what a waiter needs to follow this buyer's place. */
  waiterParts(isHidden = () => false): WaiterParts {
    return {
      readPlace: () => this.#call('GET', `${this.#base}/room${isHidden() ? '?hidden=true' : ''}`),
      readExclusions: (initial) => requestJson<Exclusions>(this.#options, 'GET', `${this.#base}/exclusions/${initial}`),
      workOutTicket,
    };
  }

  /** Gives what must be added to `Date.now()` to get the server's time. */
  async clockOffsetMs(): Promise<number> {
    const sentAt = Date.now();
    return (await readServerTime(this.#options)) - (sentAt + Date.now()) / 2;
  }

  signUp(name: string, password: string): Promise<SessionView> {
    return this.#postAs(name, 'accounts', { name, password });
  }

  logIn(name: string, password: string): Promise<SessionView> {
    return this.#postAs(name, 'sessions', { name, password });
  }

  /** Has a code sent to an e-mail address or a phone. The answer is the same whether or not it has an account. */
  askForCode(to: string | { phone: string }): Promise<CodeSent> {
    return this.#postFor(to, 'sign-in-codes');
  }

  /** `password` keeps an account's old password through its first verification, and `newPassword` sets another. */
  logInWithCode(
    to: string | { phone: string },
    code: string,
    passwords: { password?: string; newPassword?: string } = {},
  ): Promise<SessionView> {
    return this.#postFor(to, 'verified-sessions', { code, ...passwords });
  }

  /** Takes the code that WeChat's log-in has sent the buyer back with. */
  logInWithWeChat(code: string): Promise<SessionView> {
    return this.#call('POST', `${this.#base}/wechat-sessions`, { json: { code } });
  }

  /** Gives a token with which another browser can read and pay this order, and do nothing else. */
  async linkTo(id: string): Promise<string> {
    return (await this.#call<{ token: string }>('POST', path`/v1/orders/${id}/links`)).token;
  }

  /** Ends a built-in account's token. */
  async signOut(retry?: RetryOptions): Promise<void> {
    await withRetries(() => this.#call('DELETE', '/v1/me/session'), retry);
  }

  /** Asks to be reminded shortly before the opening. */
  async remindMe(retry?: RetryOptions): Promise<void> {
    await withRetries(() => this.#call('POST', `${this.#base}/reminder`), retry);
  }

  async hasReminder(retry?: RetryOptions): Promise<boolean> {
    return (await withRetries(() => this.#call<{ isOn: boolean }>('GET', `${this.#base}/reminder`), retry)).isOn;
  }

  async stopReminder(retry?: RetryOptions): Promise<void> {
    await withRetries(() => this.#call('DELETE', `${this.#base}/reminder`), retry);
  }

  /** Rejects with `code_required` unless this presale code would let the buyer in now, or they need none any more. */
  async checkCode(code: string | undefined, options: ProgressOptions = {}): Promise<void> {
    await this.#postWithChallenge(`${this.#base}/code-checks`, { json: { code } }, options);
  }

  /** Checks the token, which also readies the server to accept it quickly. */
  me(retry?: RetryOptions): Promise<{ buyer: string }> {
    return withRetries(() => this.#call('GET', '/v1/me'), retry);
  }

  /** Joins the room or enters the raffle, or changes the choice and keeps the place. */
  join(options: JoinOptions = {}): Promise<PlaceView> {
    return this.#postWithChallenge(
      `${this.#base}/room`,
      { json: { lines: options.lines, code: options.code, country: options.country } },
      options,
    );
  }

  leave(retry?: RetryOptions): Promise<PlaceView> {
    return withRetries(() => this.#call('DELETE', `${this.#base}/room`), retry);
  }

  /** Gives the entrants of the draw in the order of their places, a page at a time. */
  draw(from = 0): Promise<DrawPage> {
    return requestJson(this.#options, 'GET', `${this.#base}/draw?from=${from}`);
  }

  place(retry?: RetryOptions): Promise<PlaceView> {
    return withRetries(() => this.#call('GET', `${this.#base}/room`), retry);
  }

  /** Joins, and answers the roll call, until the buyer is called or nothing is left to wait for. */
  async waitForTurn(options: JoinOptions = {}): Promise<PlaceView> {
    const waiter = new Waiter(this.waiterParts());
    let view = await waiter.change(() => this.join(options));
    if (view.state !== 'waiting') return view;
    const polls = watch({
      poll: (last) =>
        this.poll(
          last,
          view.lines.map(({ sku }) => sku),
        ),
      sleep: (ms) => pause(ms, options.signal).then(() => true),
      waiter: () => waiter,
    });
    for await (const status of polls) {
      if (waiter.error && !isRetryable(waiter.error)) throw waiter.error;
      // A restore has lost the entry if the waiter finds none.
      view = waiter.view ?? (await waiter.change(() => this.join(options)));
      if (
        view.state !== 'waiting' ||
        status?.state === 'closed' ||
        (status?.room?.drawKey && isSoldOutFor(view, status))
      )
        break;
    }
    return view;
  }

  /** Gets a pass if one is needed, buys, and follows a queued order until it is decided. */
  async buy(options: PurchaseOptions): Promise<OrderView> {
    for (let sends = 1; ; sends++) {
      let order: OrderView | undefined;
      try {
        order = await this.#send(options);
        while (order.state === 'queued') {
          options.onStep?.('queued');
          const askedAt = performance.now();
          order = await this.order(order.id, options, 5);
          // A busy server answers a long poll at once.
          if (order.state === 'queued' && performance.now() - askedAt < 1000) await pause(1000, options.signal);
        }
        return order;
      } catch (error) {
        const wasLost = order !== undefined && refusalCodeOf(error) === 'not_found';
        if (sends === MAX_SENDS || !(wasLost || refusalCodeOf(error) === 'pass_required')) throw error;
        await pause(400, options.signal);
      }
    }
  }

  order(id: string, retry?: RetryOptions, waitSeconds = 0): Promise<OrderView> {
    return withRetries(() => this.#call('GET', `${path`/v1/orders/${id}`}?wait=${waitSeconds}`), retry);
  }

  async orders(retry?: RetryOptions): Promise<OrderView[]> {
    return (await withRetries(() => this.#call<{ orders: OrderView[] }>('GET', `${this.#base}/orders`), retry)).orders;
  }

  cancel(id: string, retry?: RetryOptions): Promise<OrderView> {
    return withRetries(() => this.#call('POST', path`/v1/orders/${id}/cancel`), retry);
  }

  /** Gives null until the buyer has given them. */
  async details(id: string, retry?: RetryOptions): Promise<Details | null> {
    return (
      await withRetries(() => this.#call<{ details: Details | null }>('GET', path`/v1/orders/${id}/details`), retry)
    ).details;
  }

  giveDetails(id: string, details: Details, retry?: RetryOptions): Promise<Details> {
    return withRetries(() => this.#call('PUT', path`/v1/orders/${id}/details`, { json: details }), retry);
  }

  /** Starts a payment, or gives the one that is open. Only the order's state says whether it has been paid. */
  pay(
    id: string,
    payment: { provider: ProviderName; wechatCode?: string; returnUrl?: string },
    retry?: RetryOptions,
  ): Promise<PaymentStart> {
    return withRetries(() => this.#call('POST', path`/v1/orders/${id}/payments`, { json: payment }), retry);
  }

  async #pollItems(last: StatusView, skus: string[]): Promise<StatusView> {
    const read = (sku: string) =>
      requestJson<ItemStatusView>(this.#options, 'GET', this.#base + path`/items/${sku}/status`);
    const parts = await Promise.all([...new Set(skus.length > 0 ? skus : [last.items[0]?.sku ?? ''])].map(read));
    const [{ itemStates, room, ...status }] = parts as [ItemStatusView];
    if (itemStates.length !== last.items.length) return this.status();
    const own = new Map(parts.flatMap(({ items }) => items).map((item) => [item.sku, item]));
    return {
      ...status,
      items: last.items.map(
        ({ sku }, index) => own.get(sku) ?? { sku, state: STOCK_STATES[Number(itemStates[index])] ?? 'available' },
      ),
      room: room && {
        ...room,
        rollCall: parts.flatMap((part) => part.room?.rollCall ?? []),
        prospects: parts.flatMap((part) => part.room?.prospects ?? []),
      },
    };
  }

  async #send(options: PurchaseOptions): Promise<OrderView> {
    const { key, entry, expectedTotal, code, country } = options;
    const [route, wanted] =
      'lines' in options
        ? ['/orders', { lines: options.lines }]
        : [path`/items/${options.sku}/orders`, { quantity: options.quantity ?? 1 }];
    const purchase = (bearer = this.#options.token) =>
      this.#postWithChallenge<OrderView>(
        this.#base + route,
        { bearer, json: { ...wanted, expectedTotal, code, country }, headers: { 'idempotency-key': key } },
        options,
      );
    if (entry === 'direct') return purchase();
    return this.#postWithChallenge<PassView>(`${this.#base}/passes`, { json: { code } }, options).then(
      ({ pass }) => purchase(pass),
      // Even when no pass can be had, the buyer token still finds an order that this key has already made.
      (refusal) =>
        isRetryable(refusal)
          ? Promise.reject(refusal)
          : purchase().catch((error) => Promise.reject(isRetryable(error) ? error : refusal)),
    );
  }

  #postFor<Result>(to: string | { phone: string }, route: string, json?: object): Promise<Result> {
    return typeof to === 'string'
      ? this.#postAs(to, route, { email: to, ...json })
      : this.#postAs(to.phone, route, { ...to, ...json });
  }

  #postAs<Result>(name: string, route: string, json: object): Promise<Result> {
    const getChallenge = () => this.#call<Challenge>('POST', `${this.#base}/sessions/challenge`, { json: { name } });
    // The person is at the form, and should hear of a refusal at once.
    return this.#postWithChallenge(`${this.#base}/${route}`, { json }, { patienceMs: 0 }, getChallenge);
  }

  /** Sends a POST that may be answered with a demand for a challenge. */
  #postWithChallenge<Result>(
    route: string,
    call: Call,
    options: ProgressOptions,
    getChallenge = () => this.#call<Challenge>('GET', `${this.#base}/challenge`),
  ): Promise<Result> {
    // A solution is kept through retries: a request that a traffic rule refuses has not used it up.
    let solution: Call['headers'];
    const post = () => {
      if (options.signal?.aborted) throw options.signal.reason;
      options.onStep?.('sending');
      return this.#call<Result>('POST', route, { ...call, headers: { ...call.headers, ...solution } });
    };
    return withRetries(async () => {
      try {
        return await post();
      } catch (error) {
        if (refusalCodeOf(error) !== 'challenge_required') throw error;
        options.onStep?.('solving');
        // The solver is loaded on demand, because most buyers never meet a challenge.
        const [{ solve }, challenge] = await Promise.all([import('./solve.ts'), getChallenge()]);
        solution = { 'flashgate-challenge': await solve(challenge) };
        return post();
      }
    }, options);
  }

  #call<Result>(method: string, route: string, call?: Call): Promise<Result> {
    const { token, language } = this.#options;
    const headers = { ...call?.headers, ...(language && { 'accept-language': language() }) };
    return requestJson(this.#options, method, route, { bearer: token, ...call, headers });
  }
}
