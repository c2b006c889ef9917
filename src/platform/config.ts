import { resolve } from 'node:path';
import type { EventType } from '../contract/events.ts';
import { EVENT_TYPES, USUAL_EVENT_TYPES } from '../contract/events.ts';
import { SetupError } from './errors.ts';
import { checkLength, type Keyring } from './secrets.ts';

export type Environment = Record<string, string | undefined>;

export interface JwksConfig {
  url: string;
  issuer: string;
  audience: string;
}

export interface Config {
  host: string;
  port: number;
  publicUrl: string | undefined;
  corsOrigins: string[];
  dataDir: string;
  logLevel: string;
  databaseUrl: string | undefined;
  replicaUrls: string[];
  migrateOnStart: boolean;
  redisUrl: string | undefined;
  queueUrl: string | undefined;
  eventsUrl: string | undefined;
  role: 'all' | 'api' | 'worker';
  maxBacklog: number;
  maxLagMs: number;
  beaconUrl: string | undefined;
  trustedProxies: string[];
  jwks: JwksConfig | undefined;
  webhook: WebhookTarget | undefined;
  alertWebhook: WebhookTarget | undefined;
  metricsKey: string | undefined;
  webhookTypes: EventType[];
  brokerTypes: EventType[];
  smtp: { url: string; from: string } | undefined;
  mailPerSecond: number;
  smsUrl: string | undefined;
  wechat: OfficialAccount | undefined;
}

export function readConfig(env: Environment): Config {
  const text = (name: string) => env[name]?.trim() || undefined;
  const list = (name: string) =>
    text(name)
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];

  function integer(name: string, fallback: number, min: number, max: number): number {
    const value = Number(text(name) ?? fallback);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new SetupError(`${name} must be a whole number from ${min} to ${max}, not "${text(name)}".`);
  }

  function choice<const Word extends string>(name: string, words: [Word, ...Word[]]): Word {
    const word = words.find((candidate) => candidate === (text(name) ?? words[0]));
    if (word) return word;
    throw new SetupError(`${name} must be one of ${words.join(', ')}, not "${text(name)}".`);
  }

  function url(name: string, schemes: string[]): string | undefined {
    const value = text(name);
    return value && checkUrl(name, value, schemes);
  }

  function receiver(name: string): WebhookTarget | undefined {
    const address = url(name, WEB);
    if (!address) return undefined;
    const secretIn = (variable: string) => {
      const secret = text(variable) ?? '';
      if (WEBHOOK_SECRET.test(secret)) return secret;
      throw new SetupError(`${name} needs ${variable}; try \`echo whsec_$(openssl rand -base64 32)\`.`);
    };
    const also = text('FLASHGATE_WEBHOOK_SECRET_ALSO') ? [secretIn('FLASHGATE_WEBHOOK_SECRET_ALSO')] : [];
    return { url: address, secrets: [secretIn('FLASHGATE_WEBHOOK_SECRET'), ...also] };
  }

  function eventTypes(name: string): EventType[] {
    const asked = list(name).flatMap((type) => (type === 'all' ? EVENT_TYPES : type));
    const unknown = asked.find((type) => !EVENT_TYPES.includes(type as EventType));
    if (unknown) throw new SetupError(`${name} must be all, or some of ${EVENT_TYPES.join(', ')}; not "${unknown}".`);
    return asked.length > 0 ? (asked as EventType[]) : [...USUAL_EVENT_TYPES];
  }

  const smtpUrl = text('FLASHGATE_SMTP_URL');
  const jwksUrl = url('FLASHGATE_JWKS_URL', WEB);
  const metricsKey = text('FLASHGATE_METRICS_KEY');
  const [appId, appSecret] = [text('FLASHGATE_WECHAT_APP_ID'), text('FLASHGATE_WECHAT_APP_SECRET')];
  const config: Config = {
    host: text('FLASHGATE_HOST') ?? '127.0.0.1',
    port: integer('FLASHGATE_PORT', 8080, 0, 65_535),
    publicUrl: url('FLASHGATE_PUBLIC_URL', WEB)?.replace(/\/+$/, ''),
    corsOrigins: list('FLASHGATE_CORS_ORIGINS').map(
      (origin) => new URL(checkUrl('FLASHGATE_CORS_ORIGINS', origin, WEB)).origin,
    ),
    dataDir: resolve(text('FLASHGATE_DATA_DIR') ?? 'flashgate-data'),
    logLevel: choice('FLASHGATE_LOG_LEVEL', ['info', 'debug', 'warn', 'error', 'silent']),
    databaseUrl: url('FLASHGATE_DATABASE_URL', SQL),
    replicaUrls: list('FLASHGATE_REPLICA_URLS').map((replica) => checkUrl('FLASHGATE_REPLICA_URLS', replica, SQL)),
    migrateOnStart: choice('FLASHGATE_MIGRATE', ['true', 'false']) === 'true',
    redisUrl: text('FLASHGATE_REDIS_URL'),
    queueUrl: text('FLASHGATE_QUEUE_URL'),
    eventsUrl: text('FLASHGATE_EVENTS_URL'),
    role: choice('FLASHGATE_ROLE', ['all', 'api', 'worker']),
    maxBacklog: integer('FLASHGATE_MAX_BACKLOG', 200_000, 1, 10_000_000),
    maxLagMs: integer('FLASHGATE_MAX_LAG_MS', 100, 1, 60_000),
    webhook: receiver('FLASHGATE_WEBHOOK_URL'),
    alertWebhook: receiver('FLASHGATE_ALERT_URL'),
    beaconUrl: url('FLASHGATE_BEACON_URL', WEB)?.replace(/\/+$/, ''),
    metricsKey: metricsKey && checkLength('FLASHGATE_METRICS_KEY', metricsKey),
    webhookTypes: eventTypes('FLASHGATE_WEBHOOK_TYPES'),
    brokerTypes: eventTypes('FLASHGATE_EVENTS_TYPES'),
    smtp: smtpUrl ? { url: smtpUrl, from: text('FLASHGATE_MAIL_FROM') ?? '' } : undefined,
    mailPerSecond: integer('FLASHGATE_MAIL_PER_SECOND', 50, 1, 10_000),
    smsUrl: text('FLASHGATE_SMS_URL'),
    wechat:
      appId && appSecret ? { appId, appSecret, url: url('FLASHGATE_WECHAT_URL', WEB)?.replace(/\/+$/, '') } : undefined,
    trustedProxies: list('FLASHGATE_TRUSTED_PROXIES'),
    jwks: jwksUrl
      ? { url: jwksUrl, issuer: text('FLASHGATE_JWT_ISSUER') ?? '', audience: text('FLASHGATE_JWT_AUDIENCE') ?? '' }
      : undefined,
  };
  for (const [name, needed] of NEEDS) {
    if (text(name) && !text(needed)) throw new SetupError(`${name} needs ${needed} too.`);
  }
  if (config.role !== 'all' && !config.redisUrl) throw new SetupError('FLASHGATE_ROLE needs FLASHGATE_REDIS_URL too.');
  return config;
}

const NEEDS = [
  ['FLASHGATE_SMTP_URL', 'FLASHGATE_MAIL_FROM'],
  ['FLASHGATE_JWKS_URL', 'FLASHGATE_JWT_ISSUER'],
  ['FLASHGATE_JWKS_URL', 'FLASHGATE_JWT_AUDIENCE'],
  ['FLASHGATE_JWT_ISSUER', 'FLASHGATE_JWKS_URL'],
  ['FLASHGATE_JWT_AUDIENCE', 'FLASHGATE_JWKS_URL'],
  ['FLASHGATE_REDIS_URL', 'FLASHGATE_DATABASE_URL'],
  ['FLASHGATE_REPLICA_URLS', 'FLASHGATE_DATABASE_URL'],
  ['FLASHGATE_QUEUE_URL', 'FLASHGATE_REDIS_URL'],
] as const;

const WEBHOOK_SECRET = /^whsec_(?=[^=]{26})([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2,3}={0,2})?$/;
const SQL = ['mysql', 'postgres', 'postgresql'];
const WEB = ['http', 'https'];

/** The message leaves the value out: a URL may hold a password. */
function checkUrl(name: string, value: string, schemes: string[]): string {
  if (URL.canParse(value) && schemes.some((scheme) => value.startsWith(`${scheme}://`))) return value;
  throw new SetupError(`${name} must be a URL that starts with ${schemes.map((s) => `${s}://`).join(' or ')}.`);
}

export function listenUrl(host: string, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

export interface OfficialAccount {
  appId: string;
  appSecret: string;
  /** This replaces WeChat's own addresses. */
  url?: string | undefined;
}

export interface WebhookTarget {
  url: string;
  /** Each is `whsec_` followed by base64. A request carries a signature by each. */
  secrets: Keyring;
}
