// What the armed, parked daemon costs, with the real model, an emulated board and the unit's watchdog.
//   npm run bench:idle [-- SECONDS [lidar]]
// Prints JSON, and exits with 1 at 3% of a core or more.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { installation } from "../support/built-daemon.ts";
import { listenAsSystemd } from "../support/notify-socket.ts";
import { ARMING, fitLidar, WITH_LIDAR } from "./with-lidar.ts";

const TARGET_PERCENT = 3;
const WATCHDOG_S = 15;
/** For the model to finish with the map, and the compiler with the tick. */
const SETTLING_S = 45;

const read = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");

function usageOf(pid: number) {
  // User and system time, its own and that of children that have ended, in hundredths of a second.
  const times = read(pid, "stat").split(") ")[1].split(" ").slice(11, 15);
  return {
    cpuS: times.reduce((sum, each) => sum + Number(each), 0) / 100,
    residentMb: Math.round(Number(/VmRSS:\s*(\d+)/.exec(read(pid, "status"))[1]) / 1024),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  };
}

async function measure(owner, seconds: number) {
  const site = await installation(owner, { board: true, model: true });
  if (WITH_LIDAR) fitLidar(owner, site);
  await listenAsSystemd(owner, WATCHDOG_S);
  const { child, api, status } = await site.start();
  await api.call("arm", ARMING);
  await sleep(SETTLING_S * 1000);
  const children = read(child.pid, `task/${child.pid}/children`).trim().split(" ").map(Number);
  const pidOf = (name: string) => children.find((pid) => read(pid, "cmdline").includes(`${name}/main`));
  const pids = Object.entries({
    supervisor: child.pid,
    motion: pidOf("motion"),
    model: (await status()).model.pid,
    planning: pidOf("planning"),
    "map reader": children.find((pid) => read(pid, "cmdline").includes("reads the map")),
    ...(WITH_LIDAR && { lidar: pidOf("lidar") }),
  });
  const [fromS, before] = [monotonicS(), pids.map(([, pid]) => usageOf(pid))];
  await sleep(seconds * 1000);
  const processes = pids.map(([name, pid], index) => {
    const { cpuS, ...held } = usageOf(pid);
    const percent = (100 * (cpuS - before[index].cpuS)) / (monotonicS() - fromS);
    return { name, percentOfCore: Number(percent.toFixed(2)), ...held };
  });
  assert.equal((await status()).state, "idle");
  const percentOfCore = Number(processes.reduce((sum, each) => sum + each.percentOfCore, 0).toFixed(2));
  const machine = { cpu: cpus()[0]?.model, load: loadavg()[0], node: process.version };
  return { machine, seconds, percentOfCore, processes };
}

const seconds = Number(process.argv[2] ?? 60);
assert.ok(seconds >= 10, "SECONDS must be 10 or more.");
const cleanUps = [];
try {
  const result = await measure({ after: (cleanUp) => cleanUps.push(cleanUp) }, seconds);
  console.log(JSON.stringify(result, null, 2));
  process.exitCode = result.percentOfCore < TARGET_PERCENT ? 0 : 1;
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
