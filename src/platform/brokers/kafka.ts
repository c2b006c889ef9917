import { isIP } from 'node:net';
import {
  Consumer,
  type Message as KafkaMessage,
  ListOffsetTimestamps,
  ProduceAcks,
  Producer,
} from '@platformatic/kafka';
import { type Address, groupOf, MAX_MESSAGES_PER_BATCH, type Message, type Receiver, type Sender } from './adapter.ts';
import { Inbox } from './inbox.ts';

/** This stays under a broker's default message.max.bytes, which applies to a whole batch. */
const MAX_BATCH_BYTES = 900_000;

const optionsFor = ({ hosts, login, tls, saslMechanism }: Address) => ({
  clientId: 'flashgate',
  bootstrapBrokers: hosts.map(({ host, port = 9092 }) => ({ host, port })),
  // Managed services route by the server's name, which must not be an address.
  ...(tls && { tls, tlsServerName: !isIP(hosts[0].host) }),
  autocreateTopics: true,
  ...(login && { sasl: { mechanism: saslMechanism, ...login } }),
});

function* batchesOf(messages: Message[]): Generator<Message[]> {
  let batch: Message[] = [];
  let bytes = 0;
  for (const message of messages) {
    const size = Buffer.byteLength(message.body);
    if (bytes + size > MAX_BATCH_BYTES && batch.length > 0) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(message);
    bytes += size;
  }
  yield batch;
}

export async function openSender(address: Address): Promise<Sender> {
  const producer = new Producer({ ...optionsFor(address), acks: ProduceAcks.ALL });
  const toRecord = ({ id, key, body }: Message) => ({
    topic: address.topic,
    key: Buffer.from(key),
    value: Buffer.from(body),
    headers: new Map([[Buffer.from('id'), Buffer.from(id)]]),
  });
  return {
    async send(messages) {
      for (const batch of batchesOf(messages)) await producer.send({ messages: batch.map(toRecord) });
    },
    close: () => new Promise((closed) => producer.close(true, closed)),
  };
}

/** A replaced or shortened topic can leave the group's offset outside its log, where the client fails for ever. */
async function rewindStrayOffsets(consumer: Consumer, topic: string, positions: Map<string, bigint>): Promise<void> {
  const offsetsAt = async (timestamp: bigint) =>
    (await consumer.listOffsets({ topics: [topic], timestamp })).get(topic) ?? [];
  const starts = await offsetsAt(ListOffsetTimestamps.EARLIEST);
  const ends = await offsetsAt(ListOffsetTimestamps.LATEST);
  const offsets = starts.flatMap((start, partition) => {
    const position = positions.get(`${topic}:${partition}`) ?? start;
    const isStray = position < start || position > (ends[partition] ?? start);
    return isStray ? [{ topic, partition, offset: start, leaderEpoch: -1 }] : [];
  });
  if (offsets.length > 0) await consumer.commit({ offsets });
}

export async function openReceiver(address: Address): Promise<Receiver> {
  const timing = { sessionTimeout: 6000, rebalanceTimeout: 6000, heartbeatInterval: 1000, maxWaitTime: 500 };
  const consumer = new Consumer({ ...optionsFor(address), ...timing, groupId: groupOf(address), autocommit: false });
  const inbox = new Inbox<KafkaMessage>();
  const close = () => new Promise((closed) => consumer.close(true, closed));
  consumer.on('error', inbox.fail);
  const stream = await consumer
    .consume({
      topics: [address.topic],
      mode: 'committed',
      fallbackMode: 'earliest',
      highWaterMark: MAX_MESSAGES_PER_BATCH,
    })
    .catch((error) => close().then(() => Promise.reject(error)));
  const topicIdNow = async () =>
    (await consumer.metadata({ topics: [address.topic], forceUpdate: true })).topics.get(address.topic)?.id;
  let topicId: string | undefined;
  stream.on('error', inbox.fail).on('close', inbox.fail);
  stream.on('data', (message) => {
    inbox.add(message);
    if (inbox.size >= MAX_MESSAGES_PER_BATCH) stream.pause();
  });
  return {
    async receive() {
      topicId ??= await topicIdNow();
      const messages = await inbox.take().catch(async (error) => {
        if (error.findBy?.('apiId', 'OFFSET_OUT_OF_RANGE'))
          await rewindStrayOffsets(consumer, address.topic, stream.offsetsToFetch);
        throw error;
      });
      // The stream falls silent, with no error, when its topic is deleted and made again.
      if (messages.length === 0 && (await topicIdNow()) !== topicId) throw new Error('The topic was replaced.');
      stream.resume();
      const lastOfEachPartition = [...new Map(messages.map((message) => [message.partition, message])).values()];
      return {
        bodies: messages.map(({ value }) => String(value)),
        acknowledge: () => Promise.all(lastOfEachPartition.map((message) => message.commit())),
      };
    },
    close,
  };
}
