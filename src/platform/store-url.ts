import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { codeOf, SetupError } from './errors.ts';

export interface Host {
  host: string;
  port: number | undefined;
}

export interface Login {
  username: string;
  password: string;
}

/** The levels of MySQL's own clients, from the least to the most secure. Redis and the brokers use the same words. */
const SSL_MODES = ['DISABLED', 'PREFERRED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'] as const;
export type SslMode = (typeof SSL_MODES)[number];
const TLS_FILES = { ca: 'ssl-ca', cert: 'ssl-cert', key: 'ssl-key' };
export const TLS_PARAMETERS = ['ssl-mode', ...Object.values(TLS_FILES)];

const AUTHORITY = /^(?<scheme>[\w+]+):\/\/(?<login>[^/?]*@)?(?<hosts>[^/?]+)(?<rest>.*)$/;

/** The URL of a database, Redis, a broker or a mail server. No message quotes it, because it may hold a password. */
export class StoreUrl {
  readonly scheme: string;
  readonly hosts: [Host, ...Host[]];
  readonly login: Login | undefined;
  /** The path has no leading slash. */
  readonly path: string;
  readonly #variable: string;
  readonly #parameters: URLSearchParams;

  /** `forms` completes the sentence "<variable> must be …". */
  constructor(variable: string, text: string, forms: string) {
    this.#variable = variable;
    const { scheme = '', login = '', hosts = '', rest = '' } = AUTHORITY.exec(text)?.groups ?? {};
    try {
      // A list of hosts is not a valid URL, so each is parsed as one of its own.
      const urls = hosts.split(',').map((host) => new URL(`store://${login}${host}${rest}`));
      const { username, password, pathname, searchParams, hostname } = urls[0] as URL;
      if (!hostname) throw new Error('The URL has no host.');
      this.scheme = scheme;
      this.hosts = urls.map((url) => ({
        host: url.hostname.replace(/^\[|\]$/g, ''),
        port: Number(url.port) || undefined,
      })) as [Host];
      this.login = login
        ? { username: decodeURIComponent(username), password: decodeURIComponent(password) }
        : undefined;
      this.path = decodeURIComponent(pathname.slice(1));
      this.#parameters = searchParams;
    } catch {
      throw this.fault(`must be ${forms}. Percent-encode any of % / ? # in a password.`);
    }
  }

  get isOnThisMachine(): boolean {
    return this.hosts.every(({ host }) => /^(localhost|127(\.\d+){3}|::1)$/.test(host));
  }

  fault(cause: string): SetupError {
    return new SetupError(`${this.#variable} ${cause}`);
  }

  /** A parameter that was ignored could leave a connection in plain text, so an unknown one is refused. */
  allowParameters(names: string[]): void {
    const unknown = [...this.#parameters.keys()].find((name) => !names.includes(name));
    if (unknown === undefined) return;
    throw this.fault(`has the unknown parameter "${unknown.slice(0, 40)}". It takes ${names.join(', ')}.`);
  }

  parameter(name: string): string | undefined {
    return this.#parameters.get(name) ?? undefined;
  }

  /** The value of a parameter that is one of some words, in any letter case. */
  choice<Word extends string>(name: string, words: readonly Word[]): Word | undefined {
    const given = this.parameter(name);
    const word = words.find((candidate) => candidate.toLowerCase() === given?.toLowerCase());
    if (given === undefined || word) return word;
    throw this.fault(`must have one of ${words.join(', ')} as its ${name}.`);
  }

  /** PREFERRED needs a protocol in which a client can find out whether the server has TLS. */
  sslMode({ canNegotiate = false } = {}): SslMode | undefined {
    return this.choice(
      'ssl-mode',
      SSL_MODES.filter((mode) => canNegotiate || mode !== 'PREFERRED'),
    );
  }

  /** Gives options for `node:tls`, or undefined for plain text. */
  tls(mode: SslMode, names = TLS_FILES): ConnectionOptions | undefined {
    const files = { ca: this.#readPem(names.ca), cert: this.#readPem(names.cert), key: this.#readPem(names.key) };
    if (mode === 'DISABLED') {
      if (Object.values(files).some(Boolean)) throw this.fault('names a certificate, but does not ask for TLS.');
      return undefined;
    }
    return {
      ...files,
      rejectUnauthorized: mode === 'VERIFY_CA' || mode === 'VERIFY_IDENTITY',
      ...(mode !== 'VERIFY_IDENTITY' && { checkServerIdentity: () => undefined }),
    };
  }

  #readPem(parameter: string): string | undefined {
    const file = this.parameter(parameter);
    if (file === undefined) return undefined;
    try {
      const pem = readFileSync(file, 'utf8');
      // Node would take any text as a CA, and then refuse every server.
      if (!parameter.endsWith('key')) new X509Certificate(pem);
      return pem;
    } catch (error) {
      throw this.fault(`has an ${parameter} that cannot be read as a PEM file (${codeOf(error)}).`);
    }
  }
}
