import assert from "node:assert/strict";
import { test } from "node:test";
import { virtualRig } from "../support/virtual-rig.ts";

function parkedRig(options?) {
  const rig = virtualRig(options);
  rig.link.advance(1);
  rig.arm();
  return rig;
}

test("a parked robot polls its board ten times a second, and reports five times", () => {
  const rig = parkedRig();
  let statuses = 0;
  rig.link.subscribe(() => statuses++);
  rig.commands.length = 0;
  rig.link.advance(10);
  assert.deepEqual([rig.commands.length, statuses], [100, 50]);
});

test("a trip starts in the next fast tick, wherever it falls in a parked one", () => {
  for (let ticks = 0; ticks < 25; ticks += 1) {
    const rig = parkedRig();
    rig.link.advance(ticks * 0.02);
    rig.drive();
    rig.link.advance(0.04);
    assert.ok(rig.commands.at(-1).leftMps > 0, `after ${ticks} ticks`);
    rig.link.advance(1);
    assert.equal(rig.link.status().state, "moving");
  }
});

test("a parked robot acts on a switch at once, and tells of a push or a lost pose without waiting", () => {
  const rig = parkedRig();
  rig.link.advance(0.12);
  rig.link.send({ type: "input", input: { source: "bumper", measuredAtS: rig.link.nowS(), pressed: true } });
  rig.link.advance(0.02);
  assert.equal(rig.link.status().stop.cause, "bumper");
  rig.simulator.left.count += 1e6;
  rig.link.advance(0.2);
  assert.equal(rig.link.status().poseTrusted, false);
});
