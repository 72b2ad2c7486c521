import { monotonicS } from "./clock.ts";

/**
 * Calls `tick` at a steady rate, and returns the function that ends it. Each wait aims at a
 * deadline, because `setInterval` drifts under load. Deadlines that were missed are dropped.
 */
export function startTicker(periodS: number, tick: (nowS: number) => void): () => void {
  let deadlineS = monotonicS();
  let timer = setTimeout(run, 0);
  function run(): void {
    const nowS = monotonicS();
    deadlineS += periodS;
    if (deadlineS < nowS + periodS / 2) deadlineS = nowS + periodS;
    timer = setTimeout(run, Math.round((deadlineS - nowS) * 1000));
    tick(nowS);
  }
  return () => clearTimeout(timer);
}
