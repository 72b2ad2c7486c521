// Preloaded by the flood benchmark. In the supervisor, from SIGUSR2 on, it notes each long gap between the calls of a 2 ms timer.
import { openSync, readSync, writeFileSync } from "node:fs";

const NOTED_MS = 10;

if (process.argv[1]?.endsWith("cli/main.js") && process.argv[2] === "run") {
  const [file, buffer] = [openSync("/proc/thread-self/schedstat", "r"), Buffer.alloc(100)];
  /** The main thread's time on a processor, and its time spent waiting for one. */
  const times = () => {
    const [runNs, waitNs] = buffer.toString("latin1", 0, readSync(file, buffer, 0, 100, 0)).split(" ");
    return { wallMs: performance.now(), cpuMs: runNs / 1e6, waitMs: waitNs / 1e6 };
  };
  const gaps = [];
  process.once("SIGUSR2", () => {
    let last = times();
    setInterval(() => {
      const now = times();
      const [wallMs, cpuMs, waitMs] = Object.keys(now).map((key) => now[key] - last[key]);
      if (wallMs >= NOTED_MS) gaps.push({ atMs: last.wallMs, wallMs, cpuMs, ownMs: wallMs - waitMs });
      last = now;
    }, 2).unref();
    process.once("SIGUSR2", () => writeFileSync(process.env.STALLS_FILE, JSON.stringify(gaps)));
  });
}
