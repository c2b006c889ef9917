import { Breaker } from '../breaker.ts';
import { codeOf, SetupError } from '../errors.ts';
import type { Adapter, Address, Message, Receiver, Sender } from './adapter.ts';
import { ReconnectingLink } from './link.ts';
import { type BrokerScheme, readBrokerUrl } from './url.ts';

const RABBITMQ = { client: 'amqplib', load: () => import('./rabbitmq.ts') };
const ADAPTERS: Record<BrokerScheme, { client: string; load(): Promise<Adapter> }> = {
  amqp: RABBITMQ,
  amqps: RABBITMQ,
  kafka: { client: '@platformatic/kafka@1', load: () => import('./kafka.ts') },
  pulsar: { client: 'ws', load: () => import('./pulsar.ts') },
  rocketmq: { client: 'rocketmq-client-nodejs', load: () => import('./rocketmq.ts') },
};
const PURPOSES = {
  queue: { variable: 'FLASHGATE_QUEUE_URL', topic: 'flashgate-orders' },
  events: { variable: 'FLASHGATE_EVENTS_URL', topic: 'flashgate-events' },
};

/** Sends to and receives from one topic of RabbitMQ, RocketMQ, Kafka or Pulsar. Delivery is at least once. */
export class Broker {
  readonly breakers: [Breaker, Breaker];
  readonly #sender: ReconnectingLink<Sender>;
  readonly #receiver: ReconnectingLink<Receiver>;

  /** Loads the broker's client, and connects later. */
  static async at(text: string, purpose: keyof typeof PURPOSES): Promise<Broker> {
    const { variable, topic } = PURPOSES[purpose];
    const address = readBrokerUrl(variable, text, topic);
    const kind = ADAPTERS[address.scheme];
    const adapter = await kind.load().catch((error) => {
      if (codeOf(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
      throw new SetupError(`${variable} needs its client. Run \`npm install ${kind.client}\` beside flashgate.`);
    });
    return new Broker(adapter, address, purpose);
  }

  constructor(adapter: Adapter, address: Address, name: string) {
    this.breakers = [new Breaker(`${name}_sender`), new Breaker(`${name}_receiver`)];
    this.#sender = new ReconnectingLink(() => adapter.openSender(address), this.breakers[0]);
    this.#receiver = new ReconnectingLink(() => adapter.openReceiver(address), this.breakers[1]);
  }

  async publish(messages: Message[]): Promise<void> {
    if (messages.length > 0) await this.#sender.use((sender) => sender.send(messages));
  }

  /** Waits a moment for a batch, and acknowledges it once `handle` has it. */
  async consume(handle: (bodies: string[]) => Promise<void>): Promise<void> {
    const { bodies, acknowledge } = await this.#receiver.use((receiver) => receiver.receive());
    if (bodies.length === 0) return;
    // Closing hands the batch back. Otherwise a later acknowledgement would cover it.
    await handle(bodies).catch((error) => this.#receiver.close().then(() => Promise.reject(error)));
    await this.#receiver.use(acknowledge);
  }

  async close(): Promise<void> {
    await Promise.all([this.#sender.close(), this.#receiver.close()]);
  }
}
