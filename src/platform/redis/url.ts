import { isIP } from 'node:net';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { type Login, StoreUrl, TLS_PARAMETERS } from '../store-url.ts';

const COMMAND_TIMEOUT_MS = 2000;
const SCHEME = /^redis(?<tls>s?)(?:\+(?<kind>sentinel|cluster))?$/;
const FORMS = 'redis://h:p, redis+sentinel://h:p,h:p/name or redis+cluster://h:p,h:p, each with rediss for TLS';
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

/** Makes a client that reconnects for ever, and queues nothing meanwhile. */
export type RedisClientFactory = () => RedisClient;

export async function readRedisUrl(text: string): Promise<RedisClientFactory> {
  const url = new StoreUrl('FLASHGATE_REDIS_URL', text, FORMS);
  const scheme = SCHEME.exec(url.scheme)?.groups;
  const kind = scheme?.kind;
  const isValid =
    kind === 'sentinel' ? url.path !== '' : kind === 'cluster' || (url.hosts.length === 1 && /^\d*$/.test(url.path));
  if (!scheme || !isValid) throw url.fault(`must be ${FORMS}.`);
  url.allowParameters([...TLS_PARAMETERS, ...(kind === 'sentinel' ? ['sentinel-username', 'sentinel-password'] : [])]);

  const mode = url.sslMode() ?? (scheme.tls ? 'VERIFY_IDENTITY' : 'DISABLED');
  if ((mode === 'DISABLED') === Boolean(scheme.tls))
    throw url.fault('must begin with rediss exactly if it asks for TLS.');
  const nodes = url.hosts.map(({ host, port = kind === 'sentinel' ? 26_379 : 6379 }) => ({ host, port }));
  const [{ host }] = url.hosts;
  const tlsOptions = url.tls(mode);
  // Managed services route by this name. It is also the name to check when Sentinel or Cluster gives bare addresses,
  // but several hosts have a name each, so that each connection is checked against the host that it was made to.
  const isOneName = !isIP(host) && nodes.every((node) => node.host === host);
  const tls = tlsOptions && { ...tlsOptions, ...(isOneName && { servername: host }) };
  const common = { ...OPTIONS, ...url.login, tls };
  const single = { ...common, enableOfflineQueue: false, retryStrategy: reconnectAfterMs };

  if (!kind) return () => new Redis({ ...single, ...nodes[0], db: Number(url.path) });
  if (kind === 'cluster') {
    return () =>
      new Cluster(nodes, {
        redisOptions: common,
        // The client would otherwise replace each name by its address, for which no certificate is valid.
        dnsLookup: (name, answer) => answer(null, name),
        enableOfflineQueue: false,
        clusterRetryStrategy: reconnectAfterMs,
        maxRedirections: 4,
        slotsRefreshInterval: 2000,
      });
  }
  const sentinelLogin = await sentinelLoginOf(url, nodes, tls);
  return () =>
    new Redis({
      ...single,
      name: url.path,
      sentinels: nodes,
      sentinelUsername: sentinelLogin?.username,
      sentinelPassword: sentinelLogin?.password,
      sentinelTLS: tls,
      enableTLSForSentinelMode: tls !== undefined,
      sentinelCommandTimeout: COMMAND_TIMEOUT_MS,
      failoverDetector: true,
      sentinelRetryStrategy: reconnectAfterMs,
    });
}

/** Sentinels get the URL's login unless it names one for them. One that asks for none would refuse an unknown user. */
async function sentinelLoginOf(
  url: StoreUrl,
  sentinels: RedisOptions[],
  tls: RedisOptions['tls'],
): Promise<Login | undefined> {
  const password = url.parameter('sentinel-password');
  if (password) return { username: url.parameter('sentinel-username') ?? '', password };
  const answersWithoutLogin = async (sentinel: RedisOptions) => {
    const client = new Redis({ ...OPTIONS, ...sentinel, tls, enableReadyCheck: false, retryStrategy: () => null });
    await client
      .on('error', () => {})
      .ping()
      .finally(() => client.disconnect());
  };
  return (
    url.login &&
    Promise.any(sentinels.map(answersWithoutLogin)).then(
      () => undefined,
      () => url.login,
    )
  );
}
