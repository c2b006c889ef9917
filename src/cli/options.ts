import { InvalidArgumentError, Option } from 'commander';
import { AdminClient } from '../client/admin.ts';
import { listenUrl, readConfig } from '../platform/config.ts';
import { readSecret } from '../platform/secrets.ts';

export interface ServerOptions {
  url?: string;
}

export const urlOption = () =>
  new Option('--url <url>', 'the running server (default: from FLASHGATE_HOST and FLASHGATE_PORT)');

export function serverUrl({ url }: ServerOptions): string {
  const { host, port } = readConfig(process.env);
  return url ?? listenUrl(host, port);
}

export function operatorAt(options: ServerOptions): { url: string; key: string } {
  return { url: serverUrl(options), key: readSecret('adminKey', readConfig(process.env), process.env) };
}

export function connectAsOperator(options: ServerOptions): AdminClient {
  return new AdminClient({ ...operatorAt(options), operator: process.env.USER });
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** SIGTERM and Ctrl-C finish what is in flight; a second one ends the process at once. */
export function closeOnSignal(close: () => Promise<unknown>): void {
  const stop = () => {
    process.off('SIGTERM', stop).off('SIGINT', stop);
    void close().then(() => process.exit(0));
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);
}
