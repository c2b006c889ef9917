import type { BuyerEvent, OrderEvent } from '../contract/events.ts';
import type { OrderChanges, OrderView } from '../contract/views.ts';
import { webhookSigner } from '../contract/webhook-signature.ts';
import { type Connection, path, requestJson } from './http.ts';
import { type RetryOptions, withRetries } from './retry.ts';

export type ShopOptions = Connection & RetryOptions & { key: string };

const PATIENCE_MS = 20_000;

/** Calls the shop's routes. Each is harmless to repeat, so each is retried for 20 seconds, or for `patienceMs`. */
export class ShopClient {
  readonly #options: ShopOptions;

  constructor(options: ShopOptions) {
    this.#options = { patienceMs: PATIENCE_MS, ...options };
  }

  order(id: string): Promise<OrderView> {
    return this.#call('GET', id, '');
  }

  claim(id: string, claim: { buyer: string; reference: string }): Promise<OrderView> {
    return this.#call('POST', id, '/claim', claim);
  }

  release(id: string, claim: { reference: string }): Promise<OrderView> {
    return this.#call('POST', id, '/release', claim);
  }

  /** Look at the state: `refund_due` means that the payment came too late or had a wrong `amount`, and must go back. */
  pay(id: string, payment: { reference: string; amount?: string }): Promise<OrderView> {
    return this.#call('POST', id, '/pay', payment);
  }

  cancel(id: string, options?: { refund?: boolean; expectedVersion?: number }): Promise<OrderView> {
    return this.#call('POST', id, '/cancel', options);
  }

  /** Records the refund of a part of the total. */
  refund(id: string, refund: { reference: string; amount: string }): Promise<OrderView> {
    return this.#call('POST', id, '/refunds', refund);
  }

  refunded(id: string): Promise<OrderView> {
    return this.#call('POST', id, '/refunded');
  }

  async ordersOf(buyer: string, sale?: string): Promise<OrderView[]> {
    const query = new URLSearchParams({ buyer, ...(sale && { sale }) });
    return (await this.#send<{ orders: OrderView[] }>('GET', `/v1/shop/orders?${query}`)).orders;
  }

  /** Gives the orders that were made or changed since the `next` of an earlier answer. */
  changes(sale: string, after = '0'): Promise<OrderChanges> {
    return this.#send('GET', path`/v1/shop/sales/${sale}/changes?after=${after}`);
  }

  #call(method: string, id: string, action: string, json?: object): Promise<OrderView> {
    return this.#send(method, path`/v1/shop/orders/${id}` + action, json);
  }

  #send<Result>(method: string, route: string, json?: object): Promise<Result> {
    const options = this.#options;
    return withRetries(() => requestJson(options, method, route, { bearer: options.key, json }), options);
  }
}

/** Gives the event in a webhook request, whose unparsed text is `body`. Throws if the signature is wrong or old. */
export function verifyWebhook<Event extends OrderEvent | BuyerEvent = OrderEvent>(
  secret: string,
  body: string,
  headers: Headers | Record<string, unknown>,
): Event {
  const plain = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  return webhookSigner(secret).verify(body, plain as Record<string, string>) as Event;
}
