// This process is the supervisor, and stalls. Its children are real and healthy.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { startLidarProcess } from "../../daemon/lidar/process-link.ts";
import { startMotionProcess } from "../../daemon/motion/process-link.ts";
import { beginStep, describeStall, duringStep } from "../../daemon/platform/steps.ts";
import { ModelProcess } from "../../models/model-process.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { eventually, ORIGIN } from "../support/motion-process-rig.ts";
import { permitFor, ROBOT } from "../support/permits.ts";

const stall = (seconds: number) =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000);

/**
 * The first stall makes the watchdog's timer due, with its messages unread. The second falls after
 * they have been read, and before it judges.
 */
async function stallTwice(firstS: number, secondS: number, step = stall): Promise<void> {
  await nextTurn();
  step(firstS);
  await nextTurn();
  step(secondS);
  await sleep(100);
}

test("a late lease names the slow step, and motion is not blamed", async (t) => {
  const driver = { kind: "simulator" as const, start: ORIGIN };
  const stopSocketPath = join(scratchFolder(t), "stop.sock");
  const link = await startMotionProcess({ driver, robot: ROBOT, inputs: {}, stopSocketPath });
  t.after(() => link.close());
  const { pid } = link;
  const stops = [];
  link.subscribe((event) => event.type === "stopped" && stops.push(event.stop));
  link.send({ type: "arm", armId: "arm", pose: ORIGIN });
  await eventually("arming", () => link.status().state === "idle");
  link.send({ type: "drive", permit: permitFor(link) });
  await eventually("the trip", () => link.status().speedMps > 0);

  await stallTwice(0.1, 0.8, (seconds) => duringStep("a slow query", () => stall(seconds)));
  await eventually("the stop", () => stops.length > 0);
  assert.equal(stops[0].cause, "lease");
  assert.match(
    stops[0].detail,
    /^The supervisor was silent for .* It was held for \d{3,} ms by a slow query, /,
  );
  assert.equal(link.status().stop.detail, stops[0].detail);

  await stallTwice(2.1, 2.1);
  assert.deepEqual([link.pid, stops.length], [pid, 1]);
});

test("the lidar's process is not blamed", async (t) => {
  const socketPath = join(scratchFolder(t), "lidar.sock");
  const link = await startLidarProcess({ lidar: { kind: "simulator" }, socketPath }, null);
  t.after(() => link.close());
  const { pid } = link;
  await stallTwice(3.1, 3.1);
  assert.equal(link.pid, pid);
});

test("a model that answered in time is not blamed", async (t) => {
  const program = new URL("../models/faulty-model.ts", import.meta.url);
  const model = new ModelProcess({ file: "none", threads: 1, program, deadlineMs: 500 });
  t.after(() => model.close());
  await model.settled();
  await nextTurn();
  const reply = model.request({ type: "tag", words: ["sofa"] });
  // By then the request has gone, and this turn of the event loop is past its reading.
  await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
  stall(1.5);
  assert.equal((await reply).type, "tags");
});

test("a step covers the promises that it settles, and not the wait that follows", async () => {
  await sleep(1100);
  beginStep("a quick step");
  await sleep(300);
  assert.equal(describeStall(), "None of its timed steps was slow.");
  beginStep("a request");
  await Promise.resolve();
  stall(0.3);
  duringStep("a write", () => stall(0.06));
  await nextTurn();
  assert.match(describeStall(), /by a request,/);
});
