import { type SslMode, StoreUrl, TLS_PARAMETERS } from '../store-url.ts';
import { type Address, SASL_MECHANISMS } from './adapter.ts';

const PARAMETERS = {
  amqp: TLS_PARAMETERS,
  amqps: TLS_PARAMETERS,
  kafka: [...TLS_PARAMETERS, 'sasl-mechanism'],
  pulsar: TLS_PARAMETERS,
  // Its client takes no options for TLS, and always checks the certificate against gRPC's own list of CAs.
  rocketmq: ['ssl-mode'],
};
export type BrokerScheme = keyof typeof PARAMETERS;

const FORMS = 'amqp://, amqps://, rocketmq://, kafka:// or pulsar://, then [user:password@]host:port[?topic=name]';

export function readBrokerUrl(variable: string, text: string, usualTopic: string): Address & { scheme: BrokerScheme } {
  const url = new StoreUrl(variable, text, FORMS);
  const topic = url.parameter('topic') ?? usualTopic;
  if (!Object.hasOwn(PARAMETERS, url.scheme) || !/^[\w.-]+$/.test(topic)) throw url.fault(`must be ${FORMS}.`);
  const scheme = url.scheme as BrokerScheme;
  url.allowParameters(['topic', ...PARAMETERS[scheme]]);

  const mode = url.sslMode() ?? usualSslMode(url);
  if (scheme === 'rocketmq' && mode !== 'DISABLED' && mode !== 'VERIFY_IDENTITY') {
    throw url.fault('must have DISABLED or VERIFY_IDENTITY as its ssl-mode.');
  }
  if (scheme === 'pulsar' && !/^([\w.-]+\/[\w.-]+)?$/.test(url.path))
    throw url.fault('may have only tenant/namespace as its path.');
  const saslMechanism = url.choice('sasl-mechanism', SASL_MECHANISMS) ?? 'PLAIN';
  return { scheme, hosts: url.hosts, login: url.login, path: url.path, tls: url.tls(mode), saslMechanism, topic };
}

/** AMQP's scheme says whether to use TLS. The others use it unless no password would leave this machine. */
function usualSslMode(url: StoreUrl): SslMode {
  if (url.scheme === 'amqps' || url.parameter('ssl-ca')) return 'VERIFY_IDENTITY';
  const sendsPasswordAway = url.login && !url.isOnThisMachine;
  return url.scheme !== 'amqp' && sendsPasswordAway ? 'VERIFY_IDENTITY' : 'DISABLED';
}
