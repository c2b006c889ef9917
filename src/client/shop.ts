import type { BuyerEvent, OrderEvent } from '../contract/events.ts';
import type { OrderView } from '../contract/views.ts';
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

  /** Look at the state: `refund_due` means that the payment came too late and must go back. */
  pay(id: string, payment: { reference: string }): Promise<OrderView> {
    return this.#call('POST', id, '/pay', payment);
  }

  cancel(id: string): Promise<OrderView> {
    return this.#call('POST', id, '/cancel');
  }

  refunded(id: string): Promise<OrderView> {
    return this.#call('POST', id, '/refunded');
  }

  #call(method: string, id: string, action: string, json?: object): Promise<OrderView> {
    const options = this.#options;
    return withRetries(
      () => requestJson(options, method, path`/v1/shop/orders/${id}` + action, { bearer: options.key, json }),
      options,
    );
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
