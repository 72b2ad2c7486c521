import assert from "node:assert/strict";
import { test } from "node:test";
import { ZERO } from "../../daemon/core/contract/board.ts";
import { encodeDuties, encodeZero, findReply } from "../../drivers/boards/roboclaw/codec.ts";
import { both } from "./conformance/bench.ts";
import { emulatedBench } from "./conformance/emulated-bench.ts";
import { RoboclawFirmware } from "./emulators/roboclaw.ts";

const open = (t, faults = {}, driver = {}) =>
  emulatedBench(t, Object.assign(new RoboclawFirmware(), faults), { kind: "roboclaw", ...driver });

test("packets match known bytes, and full power keeps its sign", () => {
  assert.equal(encodeZero(128).toString("hex"), "8022000000009817");
  assert.equal(encodeDuties(128, { left: 1, right: -1 }).toString("hex").slice(0, -4), "80227fff8001");
});

test("a reply is found behind stray acknowledgements, and refused with any one bit flipped", () => {
  for (const [read, hex] of [
    ["timeout", "020b26"],
    ["encoders", "000003e8fffffc187e0e"],
  ]) {
    assert.equal(findReply(128, read, Buffer.from(`ffff${hex}`, "hex")).toString("hex"), hex.slice(0, -4));
    for (let bit = 0; bit < hex.length * 4; bit += 1) {
      const damaged = Buffer.from(hex, "hex");
      damaged[bit >> 3] ^= 1 << (bit & 7);
      assert.equal(findReply(128, read, damaged), null);
    }
  }
});

test("each packet waits for the reply before it, and the battery is read", async (t) => {
  const bench = await open(t);
  await bench.ready();
  bench.firmware.lostBytes = 0;
  await bench.hold(both(0.2), 2);
  assert.deepEqual([bench.firmware.lostBytes, bench.report.batteryV], [0, 12.4]);
});

test("the voltage outlasts one lost reply, and not two", async (t) => {
  const bench = await open(t);
  await bench.ready();
  let lost = 0;
  bench.distortOutgoing = (frame) => (frame[1] === 24 && ++lost ? frame.subarray(0, 1) : frame);
  await bench.until("no voltage", () => bench.report.batteryV === undefined, 2);
  assert.equal(lost, 2);
  assert.equal(bench.report.problem, null);
});

for (const buffers of [false, true]) {
  test(`a zero right behind any packet stops a board that ${buffers ? "keeps" : "loses"} early bytes`, async (t) => {
    const bench = await open(t, { buffers });
    await bench.ready();
    for (let ticks = 10; ticks < 30; ticks += 1) {
      await bench.hold(both(0.2), ticks * 0.02);
      bench.driver.poll(bench.nowS());
      bench.driver.drive(both(0.2), bench.nowS());
      assert.ok(bench.firmware.wheels[0].power > 0);
      bench.driver.zero(bench.nowS());
      await bench.fallSilent(0.01);
      assert.equal(bench.firmware.wheels[0].power, 0);
      await bench.hold(ZERO, 0.1);
      assert.ok(bench.nowS() - bench.report.counts.atS < 0.11);
    }
  });
}

test("a board that does not keep the time-out is never driven", async (t) => {
  const bench = await open(t, { ignoresTimeout: true });
  await bench.until("a second", () => bench.nowS() > 1, 2, both(0.2));
  assert.match(bench.report.problem, /did not take a serial time-out of 0.3 s \(it reports 0 s\)/);
  await bench.witness([0, 0], 0);
});

test("a board that answers reads and drops speed commands is a fault", async (t) => {
  const bench = await open(t);
  await bench.ready();
  bench.firmware.rejectsMoves = true;
  await bench.until("a fault", () => bench.report.problem, 1, both(0.2));
  assert.match(bench.report.problem, /does not acknowledge/);
});

test("only the configured address is spoken to", async (t) => {
  await assert.rejects((await open(t, { address: 130 })).ready(), /No RoboClaw with address 128/);
  await (await open(t, { address: 130 }, { address: 130 })).ready();
});
