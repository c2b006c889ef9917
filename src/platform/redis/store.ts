import { once } from 'node:events';
import { Cluster, type Redis } from 'ioredis';
import { Breaker } from '../breaker.ts';
import { messageOf, Outage } from '../errors.ts';
import { type Log, throttled } from '../log.ts';
import type { Script } from './lua.ts';
import type { RedisClient, RedisClientFactory } from './url.ts';

type Argument = string | number;

const FIRST_CONNECTION_MS = 3000;
const SERVER_IS_AWAY =
  /^(LOADING|READONLY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|BUSY |NOREPLICAS|MISCONF|UNBLOCKED|NOAUTH|WRONGPASS|NOPERM)/;

/** Wraps one connection in a circuit breaker. Its calls fail with Outage while Redis is away or full. */
export class RedisStore {
  readonly breaker = new Breaker('redis');
  readonly #client: RedisClient;
  readonly #newClient: RedisClientFactory;
  readonly #log: Log;
  readonly #others: RedisStore[] = [];
  /** Rises whenever the server may have been replaced by one that missed some writes. */
  generation = 0;
  /** Says why the latest connection failed. */
  lastFault = '';

  constructor(newClient: RedisClientFactory, log: Log, warn = throttled(log.warn.bind(log))) {
    this.#newClient = newClient;
    this.#log = log;
    this.#client = newClient();
    this.#client.on('error', (error: Error & { lastNodeError?: Error }) => {
      // A cluster's error says only that no node answered, and carries the cause along.
      this.lastFault = messageOf(error.lastNodeError ?? error);
      warn({ cause: this.lastFault }, 'Redis cannot be reached.');
    });
    for (const event of ['ready', '+node', '-node']) this.#client.on(event, () => this.generation++);
  }

  /** Gives Redis a moment to answer; a node that starts during an outage goes on without it. */
  async connected(): Promise<void> {
    if (this.#client.status === 'ready') return;
    await once(this.#client, 'ready', { signal: AbortSignal.timeout(FIRST_CONNECTION_MS) }).catch(() => {});
  }

  /** Opens a connection for a blocking read or a subscription. It closes with this one. */
  anotherConnection(): RedisStore {
    const other = new RedisStore(this.#newClient, this.#log, () => {});
    this.#others.push(other);
    return other;
  }

  async call<Reply>(command: string, ...args: Argument[]): Promise<Reply> {
    try {
      return (await this.breaker.run(() => this.#client.call(command, args).catch(throwAsOutage))) as Reply;
    } catch (error) {
      // A full Redis does not trip the breaker, so that the commands which drain it still reach it.
      throw messageOf(error).startsWith('OOM') ? new Outage('Redis has reached maxmemory.') : error;
    }
  }

  run<Reply>(script: Script, keys: string[], args: Argument[]): Promise<Reply> {
    return this.call<Reply>('evalsha', script.sha, keys.length, ...keys, ...args).catch((error) => {
      if (!messageOf(error).startsWith('NOSCRIPT')) throw error;
      return this.call<Reply>('eval', script.source, keys.length, ...keys, ...args);
    });
  }

  /** Messages sent while the connection is down are lost, so no listener may depend on one. */
  listen(channels: string[], onMessage: (channel: string, message: string) => void): void {
    this.#client.on('message', onMessage).on('ready', () => this.#client.subscribe(...channels).catch(() => {}));
  }

  /** Gives the `INFO` of each primary, whenever a connection is made. */
  onConnection(inspect: (info: string) => void): void {
    this.#client.on('ready', () => {
      for (const primary of this.primaries()) primary.info().then(inspect, () => {});
    });
  }

  close(): void {
    for (const other of this.#others) other.close();
    this.#client.disconnect();
  }

  primaries(): Redis[] {
    return this.#client instanceof Cluster ? this.#client.nodes('master') : [this.#client];
  }
}

function throwAsOutage(error: Error): never {
  const isAboutTheCommand = error.name === 'ReplyError' && !SERVER_IS_AWAY.test(error.message);
  throw isAboutTheCommand ? error : new Outage(`Redis: ${error.message}`);
}
