import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeStatus, encodeSpeeds, encodeZero, roboclawTraits } from "../../drivers/roboclaw/codec.ts";
import { both } from "./conformance/bench.ts";
import { emulatedBench } from "./conformance/emulated-bench.ts";
import { RoboclawFirmware } from "./emulators/roboclaw.ts";

const TRAITS = roboclawTraits(0.001);
const open = (t, faults = {}, driver = {}) =>
  emulatedBench(t, Object.assign(new RoboclawFirmware(), faults), { kind: "roboclaw", ...driver });

test("packets match known bytes, and a speed that would overflow is a zero", () => {
  const hex = (leftMps, rightMps) => encodeSpeeds(128, { leftMps, rightMps }, TRAITS).toString("hex");
  assert.equal(hex(1, -1), "8025000003e8fffffc188290");
  assert.equal(encodeZero(128).toString("hex"), "8022000000009817");
  for (const leftMps of [2 ** 31 / 1000, Number.POSITIVE_INFINITY, null]) {
    assert.equal(hex(leftMps, 1), "8022000000009817");
  }
});

test("a status with any one bit flipped is refused", () => {
  const battery = Buffer.from(new RoboclawFirmware().receive("\x80\x18", 0), "latin1");
  const status = Buffer.concat([Buffer.from("020b26000003e8fffffc187e0e", "hex"), battery]);
  assert.deepEqual(decodeStatus(128, status), { timeoutTenths: 2, left: 1000, right: -1000, batteryV: 12.4 });
  for (let bit = 0; bit < status.length * 8; bit += 1) {
    const damaged = Buffer.from(status);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    assert.equal(decodeStatus(128, damaged), null);
  }
});

test("a board that does not keep the time-out is never driven", async (t) => {
  const bench = await open(t, { ignoresTimeout: true });
  await bench.until("a second", () => bench.nowS() > 1, 2, both(0.2));
  assert.match(bench.report.problem, /did not take a serial time-out of 0.3 s \(it reports 0 s\)/);
  await bench.witness([0, 0], 0);
});

test("a board that answers reads and drops speed commands is a fault", async (t) => {
  const bench = await open(t);
  await bench.ready();
  bench.firmware.rejectsSpeeds = true;
  await bench.until("a fault", () => bench.report.problem, 1, both(0.2));
});

test("only the configured address is spoken to", async (t) => {
  await assert.rejects((await open(t, { address: 130 })).ready(), /No RoboClaw with address 128/);
  await (await open(t, { address: 130 }, { address: 130 })).ready();
});
