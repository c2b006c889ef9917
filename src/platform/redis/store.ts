import { Breaker } from '../breaker.ts';
import { messageOf, Outage } from '../errors.ts';
import type { Log } from '../log.ts';
import { throttled } from '../log.ts';
import { packageFile } from '../package-files.ts';
import type { Thread } from '../thread.ts';
import { lazyThread } from '../thread.ts';
import type { Script } from './lua.ts';
import type { RedisNews, RedisThreadCalls } from './thread.ts';

type Argument = string | number;
type OnMessage = (channel: string, message: string) => void;

/** Wraps one connection in a circuit breaker. Its calls fail with Outage while Redis is away or full. */
export class RedisConnection {
  readonly breaker = new Breaker('redis');
  readonly #thread: Thread<RedisThreadCalls>;
  readonly #number: number;

  constructor(thread: Thread<RedisThreadCalls>, number: number, channels: string[] = []) {
    this.#thread = thread;
    this.#number = number;
    // If the URL is wrong, every later call says so.
    thread.call('open', number, channels).catch(() => {});
  }

  /** Gives Redis a moment to answer; a node that starts during an outage goes on without it. */
  async connected(): Promise<void> {
    await this.#thread.call('connected', this.#number);
  }

  async call<Reply>(command: string, ...args: Argument[]): Promise<Reply> {
    try {
      return (await this.breaker.run(() => this.#thread.call('call', this.#number, command, args))) as Reply;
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
}

/**
 * This is a node's main connection to Redis, which opens its others. All are on a thread of their own, so that their
 * replies are read and decrypted however many requests this thread has to read.
 */
export class RedisStore extends RedisConnection {
  readonly thread: Thread<RedisThreadCalls>;
  /** Rises whenever the server may have been replaced by one that missed some writes. */
  generation = 0;
  /** Says why the latest connection failed. */
  lastFault = '';
  #connections = 1;
  readonly #listeners = new Map<number, OnMessage>();

  /** `onInfo` gets the `INFO` of each primary, whenever a connection is made. */
  constructor(url: string, log: Log, onInfo: (info: string) => void) {
    const warn = throttled(log.warn.bind(log));
    const news: RedisNews = {
      fault: (connection, cause) => {
        if (connection > 0) return;
        this.lastFault = cause;
        warn({ cause }, 'Redis cannot be reached.');
      },
      changed: (connection) => {
        if (connection === 0) this.generation++;
      },
      info: (_connection, info) => onInfo(info),
      message: (connection, channel, message) => this.#listeners.get(connection)?.(channel, message),
    };
    const thread = lazyThread<RedisThreadCalls>(packageFile('dist/platform/redis/thread.js'), { url }, news);
    super(thread, 0);
    this.thread = thread;
  }

  /** Opens a connection for a blocking read. */
  anotherConnection(): RedisConnection {
    return new RedisConnection(this.thread, this.#connections++);
  }

  /** Messages sent while the connection is down are lost, so no listener may depend on one. */
  listen(channels: string[], onMessage: OnMessage): void {
    this.#listeners.set(this.#connections, onMessage);
    new RedisConnection(this.thread, this.#connections++, channels);
  }

  close(): Promise<void> {
    return this.thread.stop();
  }
}
