import { useMemo, useState } from 'preact/hooks';

const MAX_SAMPLES = 30;

export interface ServerClock {
  /** This is the server's time, once that is known. It changes each second. */
  now: number | undefined;
  /** Takes in a time that the server has stated. */
  note(serverTime: number): void;
}

/**
 * Follows the server's clock, and never the device's, which may be wrong or be set at any moment. A stated time has
 * always passed when it arrives, so the sample that is furthest ahead is the best. It also catches up after sleep.
 */
export function useClock(): ServerClock {
  const [now, setNow] = useState<number>();
  const note = useMemo(() => {
    let offsets: number[] = [];
    let timer: ReturnType<typeof setTimeout>;
    // The clock ticks on the server's whole seconds, so that the button wakes at the opening itself.
    function tick() {
      clearTimeout(timer);
      const time = performance.now() + Math.max(...offsets);
      setNow(time);
      timer = setTimeout(tick, 1000 - (time % 1000));
    }
    return (serverTime: number) => {
      offsets = [...offsets.slice(1 - MAX_SAMPLES), serverTime - performance.now()];
      tick();
    };
  }, []);
  return { now, note };
}
