import { messageOf, Outage, SetupError } from '../errors.ts';
import type { Log } from '../log.ts';
import { loadScript } from './lua.ts';
import { RedisStore } from './store.ts';

const CHECK_RIGHTS = loadScript('check-rights.lua', import.meta.url);
const NEEDED_ACL = '~flashgate:* &flashgate:* +@all -@dangerous +info';
/** Waiting mends an outage, but none of these. */
const LASTING_FAULT = /NOAUTH|WRONGPASS|NOPERM|certificate/i;

/**
 * Connects, and refuses a login or an ACL that cannot work. A node that starts during an outage goes on without Redis.
 */
export async function connectToRedis(url: string, log: Log): Promise<RedisStore> {
  const redis = new RedisStore(url, log, (info) => {
    for (const risk of riskySettings(info)) log.warn(risk);
  });
  await redis.connected();

  const refuseAcl = (cause: string) =>
    new SetupError(`The Redis user of FLASHGATE_REDIS_URL needs the ACL "${NEEDED_ACL}": ${cause}`);
  const forbidden = await redis.run<string[]>(CHECK_RIGHTS, ['flashgate:check'], ['flashgate:check']).catch((error) => {
    if (!(error instanceof Outage)) {
      throw new SetupError(`FLASHGATE_REDIS_URL must lead to Redis 7 or later, or Valkey: ${messageOf(error)}`);
    }
    const cause = [error.message, redis.lastFault].find((message) => LASTING_FAULT.test(message));
    if (cause?.includes('NOPERM')) throw refuseAcl(cause);
    if (cause) throw new SetupError(`FLASHGATE_REDIS_URL does not let this node in: ${cause}`);
    return [];
  });
  if (forbidden.length > 0) throw refuseAcl(`it may not use ${forbidden.join(', ')}.`);
  return redis;
}

/** Finds the settings that can lose orders in a reply to `INFO`, because managed services forbid `CONFIG`. */
function riskySettings(info: string): string[] {
  const read = (field: string) => new RegExp(`^${field}:(\\S+)`, 'm').exec(info)?.[1];
  const policy = read('maxmemory_policy');
  return [
    policy !== 'noeviction' && `Redis has maxmemory-policy ${policy}, which can drop queued orders. Set noeviction.`,
    read('aof_enabled') === '0' && 'Redis has appendonly no, so a restart drops queued orders. Set appendonly yes.',
  ].filter((risk) => typeof risk === 'string');
}
