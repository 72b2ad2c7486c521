// Stops, the tick, the lease and the queues, with 50 event streams and a flood of instructions on loopback.
//   npm run bench:load [-- STOPS [lidar]]
// Prints JSON, and exits with 1 if a figure misses its target.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../../daemon/config/config.ts";
import { requestStop } from "../../daemon/motion/stop-socket.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { send } from "../api/http-rig.ts";
import { probedDaemon, processorTimeS, report, summary, TARGET_MS } from "./stop-timing.ts";
import { ARMING } from "./with-lidar.ts";

const STREAMS = 50;
/** Of those, so many are never read. */
const STALLED = 5;
const ASKERS = 8;
const STOPS_A_TRIP = 20;
const ERRANDS_S = 30;
/** The budget for a stop request, once it has reached the daemon. */
const HTTP_TARGET_MS = 100;

function residentMb(pid: number) {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024);
}

async function startClients(owner, { url, pair }) {
  // A token each, so that no two streams share a status.
  const pairAll = (count: number, name: string, role: string) =>
    Promise.all(Array.from({ length: count }, (_, index) => pair(`${name} ${index}`, role)));
  const [watchers, askers] = [
    await pairAll(STREAMS, "watcher", "operator"),
    await pairAll(ASKERS, "asker", "user"),
  ];
  const clients = fork(new URL("./load-clients.mjs", import.meta.url), { execArgv: [] });
  owner.after(() => clients.kill());
  clients.send({ url, watchers, stalled: STALLED, askers });
  await once(clients, "message");
  return clients;
}

/** Alternately on motion's socket and over HTTP. Most trips resume the last, and so wait for no model. */
async function timeStops({ api, url, stateFolder, timeStopMs }, stops: number) {
  const ways = {
    socket: () => requestStop(join(stateFolder, "stop.sock"), "The benchmark asked."),
    http: async () => assert.equal((await send(url, "POST /v1/stop")).status, 200),
  };
  const latenciesMs = { socket: [], http: [] };
  for (let count = 0; count < 2 * stops; count++) {
    const way = count % 2 === 0 ? "socket" : "http";
    await api.call("arm", ARMING);
    // With a lidar the robot is not put back at the origin, so it must turn round before it arrives.
    const reply = await (count % STOPS_A_TRIP === 0
      ? api.call("ask", {
          text: count % (2 * STOPS_A_TRIP) === 0 ? "go to the fridge" : "go to the sofa",
          approve: true,
        })
      : api.call("resume", { approve: true }));
    assert.equal(reply.outcome, "started", reply.answer);
    latenciesMs[way].push(await timeStopMs(ways[way]));
  }
  return { socketStopMs: summary(latenciesMs.socket), httpStopMs: summary(latenciesMs.http) };
}

async function watchErrands({ api, status, child, board }, clients) {
  await api.call("arm", { pose: board.pose() });
  clients.send("approve");
  const most = { queued: 0, proposals: 0, residentMb: 0 };
  for (const untilS = monotonicS() + ERRANDS_S; monotonicS() < untilS; await sleep(250)) {
    const { queue, proposals } = await status();
    most.queued = Math.max(most.queued, queue.length);
    most.proposals = Math.max(most.proposals, proposals.length);
    most.residentMb = Math.max(most.residentMb, residentMb(child.pid));
  }
  return most;
}

async function measure(owner, stops: number) {
  process.env.NODE_OPTIONS = `--import=${new URL("./lease-probe.mjs", import.meta.url).href}`;
  const daemon = await probedDaemon(owner);
  const { pid } = daemon.child;
  const idleResidentMb = residentMb(pid);
  const clients = await startClients(owner, daemon);
  const [fromS, busyFromS] = [monotonicS(), processorTimeS(pid)];
  const latencies = await timeStops(daemon, stops);
  const most = await watchErrands(daemon, clients);
  const [toS, busyToS] = [monotonicS(), processorTimeS(pid)];
  clients.send("end");
  const [counts] = await once(clients, "message");
  const unaskedStops = (await daemon.log("--type", "stop")).filter(({ cause }) => cause !== "operator");
  const jitter = await daemon.finish(fromS, toS);
  return {
    seconds: Math.round(toS - fromS),
    supervisorCores: Number(((busyToS - busyFromS) / (toS - fromS)).toFixed(2)),
    ...latencies,
    ...jitter,
    leaseGapMs: summary(JSON.parse(readFileSync(join(daemon.folder, "leases.json"), "utf8"))),
    unaskedStops: unaskedStops.map(({ cause }) => cause),
    idleResidentMb,
    most,
    queueLimit: loadConfig(daemon.configFile).policy.queue.max,
    ...counts,
  };
}

await report(
  100,
  measure,
  ({ socketStopMs, httpStopMs, tickJitterMs, unaskedStops, streamsLost, most, queueLimit }) =>
    Math.max(socketStopMs.p99, tickJitterMs.p99) < TARGET_MS &&
    httpStopMs.p99 < HTTP_TARGET_MS &&
    unaskedStops.length + streamsLost === 0 &&
    most.queued <= queueLimit,
);
