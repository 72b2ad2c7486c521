import assert from "node:assert/strict";
import { test } from "node:test";
import { box, leg } from "../support/permits.ts";
import { virtualRig } from "../support/virtual-rig.ts";

function stopAfter(drivenS: number, spoil = (_simulator) => {}) {
  const rig = virtualRig();
  rig.setOff({}, drivenS);
  spoil(rig.simulator);
  rig.link.requestStop("test");
  rig.link.advance(1.5);
  return rig;
}

test("an encoder that fails just as the robot is stopped leaves the pose in doubt", () => {
  for (const side of ["left", "right"]) {
    for (const gain of [0, -1]) {
      const rig = stopAfter(2, (simulator) => (simulator[side].encoderGain = gain));
      assert.equal(rig.arm().type, "arm-refused");
      assert.equal(rig.arm(rig.simulator.truePose).type, "armed");
      rig.link.advance(1);
      assert.equal(rig.link.status().poseTrusted, true);
    }
  }
});

test("a stop with sound encoders keeps the pose, at any speed", () => {
  for (const drivenS of [0, 0.02, 0.1, 0.3, 2]) assert.equal(stopAfter(drivenS).arm().type, "armed");
});

test("a robot that rolled while its board was silent must be told where it is; a parked one need not", () => {
  for (const [drivenS, trusted] of [
    [2, false],
    [200, true],
  ]) {
    const rig = virtualRig();
    rig.setOff({}, drivenS);
    rig.simulator.cable = "silent";
    rig.link.advance(2);
    rig.simulator.cable = "connected";
    rig.link.advance(1);
    assert.equal(rig.link.status().poseTrusted, trusted);
  }
});

test("a position source that is silent from the start is missed within 0.5 s of the first movement", () => {
  const rig = virtualRig({ inputs: { position: {} } });
  for (const motor of rig.simulator.drivetrain.motors) Object.assign(motor, { friction: 0.4, stiction: 0.5 });
  const silence = rig.sensor("position", () => ({ pose: rig.simulator.truePose }));
  rig.setOff({}, 0);
  silence();
  assert.ok(rig.link.advanceUntil(() => rig.simulator.truePose.x > 0, 2));
  const fromS = rig.link.nowS();
  assert.equal(rig.finish(), "position-input");
  assert.ok(rig.zeroSinceS() - fromS <= 0.5);
});

test("a wheel that fails around an arrival is caught within a second, or 15 cm from rest", () => {
  const legs = [
    leg(
      [
        [0, 0],
        [0.3, 0],
      ],
      { facingRad: 0.1 },
    ),
    leg([
      [0.3, 0],
      [0.3, 2],
    ]),
  ];
  for (let atS = 1; atS < 2.4; atS += 0.04) {
    const rig = virtualRig();
    rig.setOff({ legs }, atS);
    rig.simulator.left.encoderGain = 0;
    const fromS = rig.link.nowS();
    const wheel = rig.watchWheel("left");
    assert.equal(rig.finish(), "wheel");
    rig.link.advance(1);
    const tookS = rig.zeroSinceS() - fromS;
    const isFromRest = wheel.hasStood && wheel.rollingS <= 1 && wheel.fromRestM <= 0.15;
    assert.ok(tookS <= 1.001 || isFromRest, `at ${atS} s it took ${tookS} s: ${JSON.stringify(wheel)}`);
  }
});

test("the robot stops a margin short of a keep-out zone, and may still drive away from one", () => {
  const ahead = virtualRig();
  ahead.setOff({
    maxSpeedMps: 0.05,
    keepOut: [{ id: "stairs", outline: box(0.3, -1, 1, 1), leaving: false }],
  });
  assert.equal(ahead.finish(), "keep-out");
  ahead.link.advance(1);
  assert.ok(0.3 - 0.17 - ahead.simulator.truePose.x > 0.02);

  const behind = virtualRig();
  behind.setOff({ keepOut: [{ id: "stairs", outline: box(-1, -1, -0.18, 1), leaving: false }] });
  assert.equal(behind.finish(), "completed");
});
