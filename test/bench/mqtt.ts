// Stop latency and tick jitter of the built daemon with its model, while a real Mosquitto floods it with instructions.
//   npm run bench:mqtt [-- STOPS]
// Prints JSON, and exits with 1 if a p99 misses its target.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { requestStop } from "../../daemon/motion/stop-socket.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { startMosquitto } from "../support/mosquitto.ts";
import { eventually, ORIGIN } from "../support/motion-process-rig.ts";
import { probedDaemon, report, summary, TARGET_MS } from "./stop-timing.ts";

/** As for a stop over HTTP. */
const BROKER_TARGET_MS = 100;
/** The daemon confirms a broker's stop with a second one, which would undo an arming that came between them. */
const CONFIRMATION_MS = 200;
const BURST = 2000;
const BURST_GAP_MS = 1000;

async function measure(owner, stops: number) {
  const broker = await startMosquitto(owner);
  const { client, last } = await broker.watch(["surefoot/ada/availability"]);
  const mqtt = { url: broker.url, name: "ada", role: "user" };
  const { api, output, stateFolder, timeStopMs, finish } = await probedDaemon(owner, { mqtt });
  await eventually("it to join the broker", () => last("surefoot/ada/availability") === "online");

  let [measuring, floodMessages] = [true, 0];
  const flooding = (async () => {
    for (; measuring; floodMessages += BURST)
      await Promise.all([broker.flood("surefoot/ada/ask", "go to the piano", BURST), sleep(BURST_GAP_MS)]);
  })();
  async function timeMs(stop: () => Promise<unknown>): Promise<number> {
    const { armed, refusal } = await api.call("arm", { pose: ORIGIN });
    assert.ok(armed, refusal?.reason);
    const reply = await api.call("ask", { text: "go to the fridge", approve: true });
    assert.equal(reply.outcome, "started", reply.answer);
    return timeStopMs(stop);
  }
  const [socketMs, brokerMs] = [[], []];
  const fromS = monotonicS();
  try {
    while (brokerMs.length < stops) {
      socketMs.push(await timeMs(() => requestStop(join(stateFolder, "stop.sock"), "The benchmark asked.")));
      brokerMs.push(await timeMs(() => client.publishAsync("surefoot/ada/stop", "PRESS")));
      await sleep(CONFIRMATION_MS);
    }
  } finally {
    measuring = false;
    await flooding;
  }
  const toS = monotonicS();
  assert.match(output.stderr, /ignored requests on "ask"/, "The flood never reached the daemon.");
  return {
    seconds: Math.round(toS - fromS),
    floodMessages,
    socketStopMs: summary(socketMs),
    brokerStopMs: summary(brokerMs),
    ...(await finish(fromS, toS)),
  };
}

await report(
  200,
  measure,
  ({ socketStopMs, brokerStopMs, tickJitterMs }) =>
    Math.max(socketStopMs.p99, tickJitterMs.p99) < TARGET_MS && brokerStopMs.p99 < BROKER_TARGET_MS,
);
