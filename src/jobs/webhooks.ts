import { setTimeout } from 'node:timers/promises';
import type { Attempted } from '../ledger/deliveries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { DeliveryRow } from '../ledger/tables.ts';
import type { Clock } from '../runtime/clock.ts';
import { postWebhook, type Receiver, WEBHOOK_TIMEOUT_MS } from '../runtime/webhook.ts';

const MAX_AT_ONCE = 32;
/** After the last of these, that pause again. */
const RETRY_AFTER_SECONDS = [5, 30, 120, 600, 1800, 3600];
const GIVE_UP_AFTER_MS = 3 * 86_400_000;
const CLAIM_MS = WEBHOOK_TIMEOUT_MS + 3000;
/** A slow request keeps its own slot, and holds up the others no longer than this. */
const GATHER_MS = 100;
export const KEEP_DELIVERED_MS = 7 * 86_400_000;

/** Sends the outbox's events to the shop, at least once each. */
export class WebhookSender {
  readonly #ledger: Ledger;
  readonly #receiver: Receiver;
  readonly #clock: Clock;
  #inFlight = 0;
  #attempted: Attempted[] = [];

  constructor(ledger: Ledger, receiver: Receiver, clock: Clock) {
    this.#ledger = ledger;
    this.#receiver = receiver;
    this.#clock = clock;
  }

  /** True if there is more to do at once. A receiver that only fails is tried at the job's idle pace. */
  async turn(): Promise<boolean> {
    // Should recording these fail, their claims lapse and they are sent again.
    const [attempted, room, now] = [this.#attempted.splice(0), MAX_AT_ONCE - this.#inFlight, this.#clock()];
    const due = await this.#ledger.turnDeliveries(attempted, now, room, now + CLAIM_MS);
    const sending = Promise.all(due.map((delivery) => this.#send(delivery)));
    const wasFed = due.length < room && (await this.#ledger.feedDeliveries(now)) > 0;
    await Promise.race([sending, setTimeout(GATHER_MS, undefined, { ref: false })]);
    return this.#attempted.some(({ state }) => state === 'delivered') || (wasFed && due.length === 0);
  }

  async #send({ id, body, attempts, firstAt }: DeliveryRow): Promise<void> {
    this.#inFlight++;
    const { isDelivered, result } = await postWebhook(this.#receiver, id, body, this.#clock());
    this.#inFlight--;
    // To the second, so that attempts which ended alike share one statement.
    const now = Math.ceil(this.#clock() / 1000) * 1000;
    const state = isDelivered ? 'delivered' : now - firstAt < GIVE_UP_AFTER_MS ? 'retrying' : 'failed';
    const pauseSeconds =
      state === 'retrying' ? (RETRY_AFTER_SECONDS[Math.min(attempts, RETRY_AFTER_SECONDS.length - 1)] as number) : 0;
    this.#attempted.push({ id, state, dueAt: now + pauseSeconds * 1000, attempts: attempts + 1, result });
  }
}
