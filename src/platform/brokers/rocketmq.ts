import { Producer, SimpleConsumer } from 'rocketmq-client-nodejs';
import { type Address, groupOf, MAX_MESSAGES_PER_BATCH, type Receiver, type Sender } from './adapter.ts';

/** This and the next are the least that the server allows. */
const POLL_MS = 5000;
const INVISIBLE_MS = 10_000;
const SENDS_AT_ONCE = 32;

const optionsFor = ({ hosts, login, tls }: Address) => ({
  endpoints: hosts.map(({ host, port = 8081 }) => `${host.includes(':') ? `[${host}]` : host}:${port}`).join(';'),
  sslEnabled: tls !== undefined,
  namespace: '',
  // With no logger the client writes into the home folder.
  logger: { info() {}, warn() {}, error() {} },
  ...(login && { sessionCredentials: { accessKey: login.username, accessSecret: login.password } }),
});

export async function openSender(address: Address): Promise<Sender> {
  const { topic } = address;
  const producer = new Producer({ ...optionsFor(address), topic });
  await producer.startup();
  return {
    async send(messages) {
      for (let start = 0; start < messages.length; start += SENDS_AT_ONCE) {
        const some = messages.slice(start, start + SENDS_AT_ONCE);
        await Promise.all(
          some.map(({ id, key, body }) => producer.send({ topic, keys: [id, key], body: Buffer.from(body) })),
        );
      }
    },
    close: () => producer.shutdown(),
  };
}

export async function openReceiver(address: Address): Promise<Receiver> {
  const subscriptions = new Map([[address.topic, '*']]);
  const consumer = new SimpleConsumer({
    ...optionsFor(address),
    consumerGroup: groupOf(address),
    subscriptions,
    awaitDuration: POLL_MS,
  });
  await consumer.startup();
  return {
    async receive() {
      const messages = await consumer.receive(MAX_MESSAGES_PER_BATCH, INVISIBLE_MS);
      return {
        bodies: messages.map(({ body }) => String(body)),
        acknowledge: () => Promise.all(messages.map((message) => consumer.ack(message))),
      };
    },
    close: () => consumer.shutdown(),
  };
}
