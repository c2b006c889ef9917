import type { Broker } from '../brokers/broker.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { eventsIn } from '../ledger/outbox.ts';
import type { Consumer } from '../ledger/tables.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Config } from '../runtime/config.ts';
import { eventIdOf } from '../sale/events.ts';
import type { Job } from './scheduler.ts';
import { KEEP_DELIVERED_MS, WebhookSender } from './webhooks.ts';

const DISCARDS_PER_TURN = 500;
const EVENTS_PER_TURN = 500;

/** A cluster's API nodes cannot know what its workers send, so they write for every consumer. */
export function outboxConsumers(config: Config): Consumer[] {
  if (config.redisUrl) return ['gate', 'webhook', 'broker'];
  return [...(config.webhook ? ['webhook' as const] : []), ...(config.eventsUrl ? ['broker' as const] : [])];
}

/** True if there may be more. */
async function publishEvents(ledger: Ledger, broker: Broker): Promise<boolean> {
  const entries = await ledger.readOutbox('broker', EVENTS_PER_TURN);
  if (entries.length === 0) return false;
  await broker.publish(
    eventsIn(entries).map((event) => ({ id: eventIdOf(event), key: event.data.id, body: JSON.stringify(event) })),
  );
  await ledger.finishOutbox('broker', entries);
  return true;
}

export function eventJobs(config: Config, ledger: Ledger, broker: Broker | undefined, clock: Clock): Job[] {
  const discard = (consumer: Consumer): Job => ({
    name: `unwanted ${consumer} events`,
    everyMs: 5000,
    run: async () => (await ledger.discardOutbox(consumer, DISCARDS_PER_TURN)) === DISCARDS_PER_TURN,
  });
  const sender = config.webhook && new WebhookSender(ledger, config.webhook, clock);
  return [
    sender ? { name: 'webhooks', everyMs: 250, run: () => sender.turn() } : discard('webhook'),
    broker ? { name: 'broker events', everyMs: 250, run: () => publishEvents(ledger, broker) } : discard('broker'),
    { name: 'old deliveries', everyMs: 600_000, run: () => ledger.pruneDeliveries(clock() - KEEP_DELIVERED_MS) },
  ];
}
