import type { Broker } from '../brokers/broker.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { eventsIn } from '../ledger/outbox.ts';
import { EVENT_RECEIVERS } from '../ledger/tables.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Config } from '../runtime/config.ts';
import { eventIdOf } from '../sale/events.ts';
import type { Job } from './scheduler.ts';
import { KEEP_DELIVERED_MS, WebhookSender } from './webhooks.ts';

const EVENTS_PER_TURN = 500;
/** A worker that is set up to send them may start later than the API nodes do. */
const KEEP_UNWANTED_MS = 3_600_000;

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

/** Discards only what no node has ever been set up to send, whatever this node's own settings are. */
async function discardUnwantedEvents(ledger: Ledger, now: number): Promise<boolean> {
  const { receivers } = await ledger.readDeployment();
  let hasMore = false;
  for (const receiver of EVENT_RECEIVERS.filter((candidate) => !receivers.includes(candidate))) {
    if (await ledger.discardOutbox(receiver, now - KEEP_UNWANTED_MS)) hasMore = true;
  }
  return hasMore;
}

export function eventJobs(config: Config, ledger: Ledger, broker: Broker | undefined, clock: Clock): Job[] {
  const sender = config.webhook && new WebhookSender(ledger, config.webhook, clock);
  return [
    ...(sender ? [{ name: 'webhooks', everyMs: 250, run: () => sender.turn() }] : []),
    ...(broker ? [{ name: 'broker events', everyMs: 250, run: () => publishEvents(ledger, broker) }] : []),
    { name: 'unwanted events', everyMs: 60_000, run: () => discardUnwantedEvents(ledger, clock()) },
    { name: 'old deliveries', everyMs: 600_000, run: () => ledger.pruneDeliveries(clock() - KEEP_DELIVERED_MS) },
  ];
}
