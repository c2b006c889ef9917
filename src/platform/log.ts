import { type Logger, pino } from 'pino';

export type Log = Logger;

const REPEAT_AFTER_MS = 10_000;

export function createLog(level: string): Log {
  return pino({ level, base: { pid: process.pid }, formatters: { level: (label) => ({ level: label }) } });
}

/** Writes one line and then stays silent for a while, because a rush can repeat a fault thousands of times a second. */
export function throttled(write: (fields: object, message: string) => void): typeof write {
  let quietUntil = 0;
  return (fields, message) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + REPEAT_AFTER_MS;
    write(fields, message);
  };
}
