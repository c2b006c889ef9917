import { isIP } from 'node:net';
import type { PoolOptions, SslOptions } from 'mysql2/promise';
import { StoreUrl, TLS_PARAMETERS } from '../../store-url.ts';

export interface MysqlAddress {
  options: PoolOptions;
  /** Under ssl-mode=PREFERRED, a server that offers no TLS is spoken to in plain text. */
  mayUsePlainText: boolean;
}

const FORM = 'mysql://user:password@host:port/database';

/** Reads `ssl-mode` and `ssl-ca` as MySQL's own clients do. */
export function readMysqlUrl(variable: string, text: string): MysqlAddress {
  const url = new StoreUrl(variable, text, FORM);
  const [{ host, port }] = url.hosts;
  if (!url.path || url.hosts.length > 1) throw url.fault(`must be ${FORM}, with one host, and end in /<database>.`);
  url.allowParameters([...TLS_PARAMETERS, 'socketPath']);

  const mode = url.sslMode({ canNegotiate: true }) ?? (url.parameter('ssl-ca') ? 'VERIFY_CA' : 'PREFERRED');
  // mysql2 would compare the certificate with the name "localhost", whatever the address is.
  if (mode === 'VERIFY_IDENTITY' && isIP(host) && !['127.0.0.1', '::1'].includes(host)) {
    throw url.fault("needs the server's host name, not its address, for ssl-mode=VERIFY_IDENTITY.");
  }
  const tls = url.tls(mode);
  const ssl = tls && ({ ...tls, verifyIdentity: mode === 'VERIFY_IDENTITY' } as SslOptions);
  return {
    options: {
      host,
      port,
      socketPath: url.parameter('socketPath'),
      user: url.login?.username,
      password: url.login?.password,
      database: url.path,
      ssl,
      // After a restart, MySQL 8 needs the password itself. Without TLS it is sent under the server's public key.
      allowPublicKeyRetrieval: true,
    },
    mayUsePlainText: mode === 'PREFERRED',
  };
}
