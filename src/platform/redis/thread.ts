import { once } from 'node:events';
// This is the entry of the thread that holds the connections to Redis. store.ts is its other side.
import { workerData } from 'node:worker_threads';
import { Cluster } from 'ioredis';
import { messageOf, Outage } from '../errors.ts';
import { answerCalls } from '../thread.ts';
import type { RedisClient, RedisClientFactory } from './url.ts';
import { readRedisUrl } from './url.ts';

const SERVER_IS_AWAY =
  /^(LOADING|READONLY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|BUSY |NOREPLICAS|MISCONF|UNBLOCKED|NOAUTH|WRONGPASS|NOPERM)/;
const FIRST_CONNECTION_MS = 3000;

/** Each call and each piece of news begins with the number of its connection. */
export interface RedisThreadCalls {
  open(connection: number, channels: string[]): Promise<void>;
  connected(connection: number): Promise<void>;
  call(connection: number, command: string, args: (string | number)[]): Promise<unknown>;
}

export interface RedisNews {
  fault(connection: number, cause: string): void;
  /** The server may have been replaced. */
  changed(connection: number): void;
  /** Gives the `INFO` of a primary that has just been connected to. */
  info(connection: number, info: string): void;
  message(connection: number, channel: string, message: string): void;
}

let factory: Promise<RedisClientFactory> | undefined;
const clients: Promise<RedisClient>[] = [];
const clientOf = (connection: number) => clients[connection] as Promise<RedisClient>;

const main = answerCalls<RedisThreadCalls, RedisNews>({
  async open(connection, channels) {
    factory ??= readRedisUrl(workerData.url);
    clients[connection] = factory.then((newClient) => watch(newClient(), connection, channels));
    await clients[connection];
  },

  async connected(connection) {
    const client = await clientOf(connection);
    if (client.status === 'ready') return;
    await once(client, 'ready', { signal: AbortSignal.timeout(FIRST_CONNECTION_MS) }).catch(() => {});
  },

  call: async (connection, command, args) => (await clientOf(connection)).call(command, args).catch(throwAsOutage),
});

function watch(client: RedisClient, connection: number, channels: string[]): RedisClient {
  // A cluster's error says only that no node answered, and carries the cause along.
  client.on('error', (error: Error & { lastNodeError?: Error }) =>
    main.fault.asEvent(connection, messageOf(error.lastNodeError ?? error)),
  );
  for (const event of ['ready', '+node', '-node']) client.on(event, () => main.changed.asEvent(connection));
  client.on('message', (channel: string, message: string) => main.message.asEvent(connection, channel, message));
  client.on('ready', () => {
    if (channels.length > 0) client.subscribe(...channels).catch(() => {});
    if (connection > 0) return;
    for (const primary of client instanceof Cluster ? client.nodes('master') : [client]) {
      primary.info().then(
        (info) => main.info.asEvent(connection, info),
        () => {},
      );
    }
  });
  return client;
}

function throwAsOutage(error: Error): never {
  const isAboutTheCommand = error.name === 'ReplyError' && !SERVER_IS_AWAY.test(error.message);
  throw isAboutTheCommand ? error : new Outage(`Redis: ${error.message}`);
}
