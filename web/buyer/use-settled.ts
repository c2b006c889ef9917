import { useEffect, useState } from 'preact/hooks';

/** Longer than a double tap, and long enough to notice that something on the screen has changed. */
const SETTLE_MS = 1000;

/** False for a moment after `value` changes, so that a tap meant for what was there before does nothing. */
export function useSettled(value: unknown): boolean {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled === value;
}
