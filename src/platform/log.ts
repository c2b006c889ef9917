import { type Logger, pino } from 'pino';

export type Log = Logger;

const REPEAT_AFTER_MS = 10_000;

export function createLog(level: string): Log {
  return pino({ level, base: { pid: process.pid }, formatters: { level: (label) => ({ level: label }) } });
}

/** For faults that a crowd repeats thousands of times a second: one line, then silence for a while. */
export function throttled(write: (fields: object, message: string) => void): typeof write {
  let quietUntil = 0;
  return (fields, message) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + REPEAT_AFTER_MS;
    write(fields, message);
  };
}
