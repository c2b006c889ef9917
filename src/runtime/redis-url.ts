import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { SetupError } from './errors.ts';

const COMMAND_TIMEOUT_MS = 2000;
const SEVERAL_HOSTS = /^redis\+(sentinel|cluster):\/\/(?:([^:@/]*):(.*)@)?([^@/]+)(?:\/(.*))?$/;
const reconnectAfterMs = (attempts: number) => Math.min(50 * attempts, 500);

const OPTIONS = {
  protocol: 2,
  commandTimeout: COMMAND_TIMEOUT_MS,
  connectTimeout: COMMAND_TIMEOUT_MS,
  // A peer that vanished sends no reset; without this the connection would wait for it for minutes.
  socketTimeout: 2 * COMMAND_TIMEOUT_MS,
  // A caller that was told 503 must not have its command run minutes later.
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  reconnectOnError: (error) => error.message.startsWith('READONLY'),
} satisfies RedisOptions;

export type RedisClient = Redis | Cluster;

/** A client for one server, Sentinel or Cluster, which reconnects for ever and queues nothing meanwhile. */
export function redisClient(url: string): RedisClient {
  const single = { ...OPTIONS, enableOfflineQueue: false, retryStrategy: reconnectAfterMs };
  if (/^rediss?:\/\//.test(url) && URL.canParse(url)) return new Redis(url, single);

  const [, kind, user = '', password = '', hosts = '', name] = SEVERAL_HOSTS.exec(url) ?? [];
  const isValid = hosts.split(',').every((host) => /:\d+$/.test(host) && URL.canParse(`redis://${host}`));
  if (!isValid || (kind === 'sentinel' && !name)) {
    throw new SetupError(
      'FLASHGATE_REDIS_URL must be redis://h:p, rediss://h:p, redis+sentinel://h:p,h:p/name or redis+cluster://h:p,h:p.',
    );
  }
  const nodes = hosts.split(',').map((host) => {
    const { hostname, port } = new URL(`redis://${host}`);
    return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port) };
  });
  const login = { username: decodeURIComponent(user), password: decodeURIComponent(password) };
  if (kind === 'cluster') {
    return new Cluster(nodes, {
      redisOptions: { ...OPTIONS, ...login },
      enableOfflineQueue: false,
      clusterRetryStrategy: reconnectAfterMs,
      maxRedirections: 4,
      slotsRefreshInterval: 2000,
    });
  }
  return new Redis({
    ...single,
    ...login,
    name,
    sentinels: nodes,
    failoverDetector: true,
    sentinelRetryStrategy: reconnectAfterMs,
  });
}
