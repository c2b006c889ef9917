// The back of the textbook pipeline: one transaction for each order, or, "tuned", for all that have arrived.
import { connect } from 'amqplib';
import { Batcher } from '../../dist/platform/batcher.js';
import { CONNECTIONS, QUEUE, store } from './orders.js';

const isTuned = process.argv[2] === 'tuned';
const channel = await (await connect(process.env.AMQP_URL, { noDelay: true })).createChannel();
await channel.assertQueue(QUEUE, { durable: true });
await channel.prefetch(isTuned ? 2000 : CONNECTIONS * 2);

async function storeAndAcknowledge(messages) {
  await store(messages.map(({ content }) => JSON.parse(content)));
  channel.ack(messages.at(-1), isTuned);
  return messages;
}

const batcher = new Batcher({ maxBatchSize: 900, maxWaiting: 10_000 }, (_key, messages) =>
  storeAndAcknowledge(messages),
);
await channel.consume(QUEUE, (message) => (isTuned ? batcher.add(QUEUE, message) : storeAndAcknowledge([message])));
