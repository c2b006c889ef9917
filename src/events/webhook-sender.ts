import { setTimeout } from 'node:timers/promises';
import type { EventType } from '../contract/events.ts';
import type { Clock } from '../platform/clock.ts';
import type { WebhookTarget } from '../platform/config.ts';
import { postWebhook, WEBHOOK_TIMEOUT_MS, type WebhookAnswer } from './post-webhook.ts';
import type { EventQueries } from './queries.ts';
import type { DeliveryAttempt } from './sql/deliveries.ts';
import type { DeliveryRow } from './tables.ts';

const MAX_AT_ONCE = 32;
/** The last of these pauses is repeated until the delivery is given up. */
const RETRY_AFTER_SECONDS = [5, 30, 120, 600, 1800, 3600];
/** A pause is up to this share longer, so that deliveries which failed together do not come back together. */
const JITTER = 0.3;
/** Standard Webhooks asks a sender to slow down on these. */
const OVERLOADED = [429, 502, 504];
const GONE = 410;
const GIVE_UP_AFTER_MS = 3 * 86_400_000;
const CLAIM_MS = WEBHOOK_TIMEOUT_MS + 3000;
/** A slow request keeps its own slot, and holds up the others no longer than this. */
const GATHER_MS = 100;
export const KEEP_DELIVERED_MS = 7 * 86_400_000;

/** Sends the outbox's events to the shop, at least once each. */
export class WebhookSender {
  readonly #queries: EventQueries;
  readonly #receiver: WebhookTarget;
  readonly #types: EventType[];
  readonly #clock: Clock;
  #inFlight = 0;
  /** Halves when the receiver is overloaded, and grows by one with each success. */
  #allowedAtOnce = MAX_AT_ONCE;
  #attempted: DeliveryAttempt[] = [];

  constructor(queries: EventQueries, receiver: WebhookTarget, types: EventType[], clock: Clock) {
    this.#types = types;
    this.#queries = queries;
    this.#receiver = receiver;
    this.#clock = clock;
  }

  /** Returns true if there is more to do at once. A receiver that only fails is tried at the job's idle pace. */
  async turn(): Promise<boolean> {
    const now = this.#clock();
    const room = Math.max(0, this.#allowedAtOnce - this.#inFlight);
    const claimUntil = now + CLAIM_MS;
    // Should recording these attempts fail, their claims lapse and they are sent again.
    const due = await this.#queries.claimDeliveries(this.#attempted.splice(0), now, room, claimUntil);
    const sending = Promise.all(due.map((delivery) => this.#send(delivery, claimUntil)));
    const wasFed = await this.#queries.feedDeliveries(this.#types, now);
    await Promise.race([sending, setTimeout(GATHER_MS, undefined, { ref: false })]);
    return this.#attempted.some(({ state }) => state === 'delivered') || (wasFed && due.length === 0);
  }

  async #send(delivery: DeliveryRow, claimUntil: number): Promise<void> {
    this.#inFlight++;
    const answer = await postWebhook(this.#receiver, delivery.id, delivery.body, this.#clock());
    this.#inFlight--;
    if (answer.isDelivered) this.#allowedAtOnce = Math.min(MAX_AT_ONCE, this.#allowedAtOnce + 1);
    else if (OVERLOADED.includes(answer.status)) this.#allowedAtOnce = Math.ceil(this.#allowedAtOnce / 2);
    this.#attempted.push({ ...afterAttempt(delivery, answer, this.#clock()), claimUntil });
  }
}

function afterAttempt(
  { id, attempts, firstAt }: DeliveryRow,
  answer: WebhookAnswer,
  exactNow: number,
): Omit<DeliveryAttempt, 'claimUntil'> {
  // Times are whole seconds, so that attempts which ended alike can be recorded in one statement.
  const now = Math.ceil(exactNow / 1000) * 1000;
  const attempt = {
    id,
    attempts: attempts + 1,
    firstAt: attempts === 0 ? now : firstAt,
    dueAt: now,
    result: answer.result,
  };
  if (answer.isDelivered) return { ...attempt, state: 'delivered' };
  if (answer.status === GONE) return { ...attempt, state: 'paused' };
  if (now - attempt.firstAt >= GIVE_UP_AFTER_MS) return { ...attempt, state: 'failed' };
  const usualSeconds = RETRY_AFTER_SECONDS[Math.min(attempts, RETRY_AFTER_SECONDS.length - 1)] as number;
  const pauseSeconds = Math.max(usualSeconds, answer.retryAfterSeconds) * (1 + Math.random() * JITTER);
  return { ...attempt, state: 'retrying', dueAt: now + Math.round(pauseSeconds) * 1000 };
}
