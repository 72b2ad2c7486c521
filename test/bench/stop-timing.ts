// What the benchmarks of stops share: the built daemon with its model, on a pseudo-terminal, with its tick probed.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TICK_S } from "../../daemon/core/contract/limits.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { isMoving } from "../support/board-emulator.ts";
import { installation } from "../support/built-daemon.ts";
import { eventually, zeroAfter } from "../support/motion-process-rig.ts";
import { fitLidar, WITH_LIDAR } from "./with-lidar.ts";

export const TARGET_MS = 10;
const PROBE = new URL("./tick-probe.mjs", import.meta.url);

export function summary(valuesMs: number[]) {
  const sorted = valuesMs.toSorted((a, b) => a - b);
  const at = (share: number) => Number(sorted[Math.ceil(share * sorted.length) - 1].toFixed(2));
  return { samples: sorted.length, p50: at(0.5), p99: at(0.99), max: at(1) };
}

/** How far each gap between two ticks is from the period. A parked robot's long waits are left out. */
function jitterMs(file: string, fromS: number, toS: number) {
  const ticks = JSON.parse(readFileSync(file, "utf8")).filter(({ atS }) => atS >= fromS && atS <= toS);
  const gapsS = ticks
    .slice(1)
    .flatMap(({ atS }, index) => (ticks[index].periodS === TICK_S ? [atS - ticks[index].atS] : []));
  return summary(gapsS.map((gapS) => Math.abs(gapS - TICK_S) * 1000));
}

/** User and system time, which Linux reports in hundredths of a second. */
export function processorTimeS(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** `finish` ends the daemon, and gives the jitter since `fromS`. */
export async function probedDaemon(owner, config = {}) {
  const site = await installation(owner, { board: true, model: true, config });
  if (WITH_LIDAR) fitLidar(owner, site);
  process.env.TICK_FOLDER = site.folder;
  const emptyLoop = fork(PROBE, { execArgv: [], detached: true });
  owner.after(() => emptyLoop.kill());
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --import=${PROBE.href}`;
  const daemon = await site.start();
  const { model } = await daemon.status();
  assert.equal(model.state, "ready", model.reason);

  /** Of a trip that has just begun: from before `stop` connects, to the zero being read off the terminal. */
  async function timeStopMs(stop: () => Promise<unknown>) {
    const { board } = site;
    await eventually("a trip", () => isMoving(board.commands.at(-1)));
    await sleep(100 + Math.random() * 1000 * TICK_S);
    assert.ok(isMoving(board.commands.at(-1)), "The robot stopped by itself.");
    const askedAtS = monotonicS();
    await stop();
    const zero = await zeroAfter(board, askedAtS);
    await eventually("the stop", async () => (await daemon.status()).state === "disarmed");
    return (zero.atS - askedAtS) * 1000;
  }

  async function finish(fromS: number, toS: number) {
    daemon.child.kill("SIGTERM");
    emptyLoop.disconnect();
    await Promise.all([daemon.ended, once(emptyLoop, "exit")]);
    return {
      tickJitterMs: jitterMs(join(site.folder, "motion.json"), fromS, toS),
      emptyLoopJitterMs: jitterMs(join(site.folder, "empty.json"), fromS, toS),
    };
  }

  return { ...site, ...daemon, modelPid: model.pid, timeStopMs, finish };
}

/** Runs `measure` for the number of stops on the command line, and prints what it gives. */
export async function report(defaultStops: number, measure, passes: (result) => boolean) {
  const stops = Number(process.argv[2] ?? defaultStops);
  assert.ok(Number.isInteger(stops) && stops > 0, "STOPS must be a whole number above zero.");
  const cleanUps = [];
  try {
    const result = await measure({ after: (cleanUp) => cleanUps.push(cleanUp) }, stops);
    const machine = {
      cpu: cpus()[0]?.model,
      cores: availableParallelism(),
      load: loadavg()[0],
      node: process.version,
    };
    console.log(JSON.stringify({ machine, ...result }, null, 2));
    process.exitCode = passes(result) ? 0 : 1;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
