// Stop latency and tick jitter of the built daemon, on a pseudo-terminal, while the model is busy.
//   npm run build && node --import tsx test/bench/stop-latency.ts [STOPS [lidar]]
// Prints JSON, and exits with 1 if either p99 is 10 ms or more.
import assert from "node:assert/strict";
import { join } from "node:path";
import { requestStop } from "../../daemon/motion/stop-socket.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { probedDaemon, processorTimeS, report, summary, TARGET_MS } from "./stop-timing.ts";
import { ARMING } from "./with-lidar.ts";

const CHORE = "go to the piano, then to the harp beside the organ, and after that to the old brass tuba";

async function measure(owner, stops: number) {
  const { api, stateFolder, modelPid, timeStopMs, finish } = await probedDaemon(owner);
  let measuring = true;
  const keepModelBusy = async () => {
    while (measuring) await api.call("ask", { text: CHORE });
  };
  // Two askers, so that a sentence is always waiting when the model finishes one.
  const chores = Promise.all([keepModelBusy(), keepModelBusy()]);
  const [fromS, modelFromS] = [monotonicS(), processorTimeS(modelPid)];
  const stop = () => requestStop(join(stateFolder, "stop.sock"), "The benchmark asked.");
  const latenciesMs = [];
  try {
    while (latenciesMs.length < stops) {
      await api.call("arm", ARMING);
      const reply = await api.call("ask", { text: "go to the fridge", approve: true });
      assert.equal(reply.outcome, "started", reply.answer);
      latenciesMs.push(await timeStopMs(stop));
    }
  } finally {
    measuring = false;
  }
  const [toS, modelToS] = [monotonicS(), processorTimeS(modelPid)];
  await chores;
  return {
    modelCores: Number(((modelToS - modelFromS) / (toS - fromS)).toFixed(2)),
    stopToZeroMs: summary(latenciesMs),
    ...(await finish(fromS, toS)),
  };
}

await report(
  300,
  measure,
  (result) => Math.max(result.stopToZeroMs.p99, result.tickJitterMs.p99) < TARGET_MS,
);
