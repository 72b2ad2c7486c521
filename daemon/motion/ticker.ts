import { monotonicS } from "../platform/clock.ts";

export interface Ticker {
  /** Ticks at once if the period has shortened since the last tick. */
  wake(): void;
  end(): void;
}

/**
 * Calls `tick` at a steady rate, which `periodS` may change after any tick. Each wait aims at a
 * deadline, because `setInterval` drifts under load. Deadlines that were missed are dropped.
 */
export function startTicker(periodS: () => number, tick: (nowS: number) => void): Ticker {
  let deadlineS = monotonicS();
  let waitS = 0;
  let timer: NodeJS.Timeout | null = setTimeout(run, 0);
  function run(): void {
    const nowS = monotonicS();
    tick(nowS);
    if (timer === null) return;
    waitS = periodS();
    deadlineS += waitS;
    if (deadlineS < nowS + waitS / 2) deadlineS = nowS + waitS;
    timer = setTimeout(run, Math.round((deadlineS - monotonicS()) * 1000));
  }
  return {
    wake() {
      if (timer === null || periodS() >= waitS) return;
      clearTimeout(timer);
      deadlineS = monotonicS();
      run();
    },
    end() {
      if (timer) clearTimeout(timer);
      timer = null;
    },
  };
}
