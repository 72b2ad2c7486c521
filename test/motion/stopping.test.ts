import assert from "node:assert/strict";
import { test } from "node:test";
import { box, leg, ROBOT } from "../support/permits.ts";
import { seededRandom, virtualRig } from "../support/virtual-rig.ts";

test("a stop at any moment is a zero at once, with the supervisor frozen or not", () => {
  for (let seed = 1; seed <= 40; seed += 1) {
    const random = seededRandom(seed);
    const rig = virtualRig();
    rig.setOff(
      {
        legs: [
          leg(
            [
              [0, 0],
              [0, 1],
              [1, 1],
            ],
            { facingRad: 3 },
          ),
        ],
      },
      random(0, 10),
    );
    rig.link.supervisorFrozen = random() < 0.5;
    const askedAtS = rig.link.nowS();
    rig.link.requestStop("test");
    assert.ok(rig.zeroSinceS() <= askedAtS, `seed ${seed}`);
    rig.link.advance(1);
    rig.link.supervisorFrozen = false;
    rig.link.advance(3);
    assert.ok(rig.zeroSinceS() <= askedAtS, `seed ${seed}`);
    assert.deepEqual(
      rig.events.slice(-2).map((event) => event.type),
      ["stopped", "trip-ended"],
    );
  }
});

test("the latch keeps its first cause until the next arming", () => {
  const rig = virtualRig();
  rig.setOff();
  rig.simulator.cable = "silent";
  rig.link.advance(0.5);
  rig.simulator.cable = "connected";
  rig.link.requestStop("test");
  rig.link.advance(1);
  assert.deepEqual(
    rig.ofType("stopped").map((event) => event.stop.cause),
    ["board", "operator"],
  );
  assert.equal(rig.link.status().stop.cause, "board");
  assert.equal(rig.arm(rig.simulator.truePose).type, "armed");
  assert.equal(rig.link.status().stop, null);
});

test("a request to arm that a stop overtook is refused", () => {
  const { link, events } = virtualRig();
  link.supervisorFrozen = true;
  link.send({ type: "arm", armId: "overtaken" });
  link.advance(0.1);
  link.requestStop("test");
  link.supervisorFrozen = false;
  link.advance(0.1);
  assert.equal(events.at(-1).type, "arm-refused");
});

for (const [name, inject] of [
  ["killed", (link) => link.killMotion()],
  ["frozen", (link) => (link.motionFrozen = true)],
]) {
  test(`a ${name} motion is zeroed within half a second, and restarts with no trust in its pose`, () => {
    const rig = virtualRig();
    rig.setOff();
    const faultAtS = rig.link.nowS();
    inject(rig.link);
    rig.link.advance(3);
    assert.ok(rig.zeroSinceS() - faultAtS <= 0.5);
    assert.equal(rig.link.status().stop.cause, "motion-process");
    assert.equal(rig.ofType("trip-ended").length, 1);
    assert.match(rig.arm().remedy, /--at/);
    assert.equal(rig.arm(rig.simulator.truePose).type, "armed");
  });
}

test("a permit that was on its way when motion died is answered", () => {
  const rig = virtualRig();
  rig.arm();
  rig.link.motionFrozen = true;
  rig.drive();
  rig.link.advance(4);
  assert.equal(rig.ofType("permit-refused").length, 1);
  assert.deepEqual(rig.ofType("trip-started"), []);
});

test("after a stall of a second, the first command is a zero and input that waited is stale", () => {
  const rig = virtualRig({ inputs: { bumper: {} } });
  const silence = rig.sensor("bumper", () => ({ pressed: false }));
  rig.setOff();
  silence();
  // The whole computer stalls, with a reading still in the pipe.
  Object.assign(rig.link, { motionFrozen: true, supervisorFrozen: true });
  rig.link.send({
    type: "input",
    input: { source: "bumper", measuredAtS: rig.link.nowS() + 0.01, pressed: false },
  });
  const heard = rig.commands.length;
  rig.link.advance(1);
  assert.equal(rig.commands.length, heard, "nothing feeds the board while the tick is wedged");
  Object.assign(rig.link, { motionFrozen: false, supervisorFrozen: false });
  rig.link.advance(0.02);
  assert.ok(rig.commands.slice(heard).every(({ leftMps, rightMps }) => leftMps === 0 && rightMps === 0));
  const failed = rig.ofType("stopped")[0].checks.filter((check) => check.verdict === "failed");
  assert.deepEqual(
    failed.map((check) => check.name),
    ["tick", "lease", "board", "bumper-input"],
  );
});

test("a board that ignores the zero is reported, and cannot be armed until it stops", () => {
  const rig = virtualRig();
  rig.setOff();
  rig.simulator.ignoresZero = true;
  rig.link.requestStop("test");
  rig.link.advance(2);
  assert.equal(rig.ofType("stop-unconfirmed").length, 1);
  assert.equal(rig.link.status().stopUnconfirmed, true);
  assert.equal(rig.arm().type, "arm-refused");
  rig.simulator.ignoresZero = false;
  rig.link.advance(1);
  assert.equal(rig.link.status().stopUnconfirmed, false);
  // It rolled far beyond the coast that was forecast.
  assert.match(rig.arm().reason, /does not know where it is/);
  assert.equal(rig.arm(rig.simulator.truePose).type, "armed");
});

test("a stop that the board obeys raises no alarm", () => {
  const rig = virtualRig({ robot: { ...ROBOT, max_speed_mps: 0.9 } });
  rig.setOff({}, 3);
  rig.link.requestStop("test");
  rig.link.advance(5);
  assert.deepEqual(rig.ofType("stop-unconfirmed"), []);
});

test("the robot cannot be armed while the emergency stop is pressed, or has never reported", () => {
  const rig = virtualRig({ inputs: { emergency_stop: {} } });
  assert.match(rig.arm().reason, /sent nothing yet/);
  let pressed = true;
  rig.sensor("emergency_stop", () => ({ pressed }));
  rig.link.advance(0.1);
  assert.match(rig.arm().reason, /pressed/);
  pressed = false;
  rig.link.advance(0.1);
  assert.equal(rig.link.status().state, "disarmed");
  assert.equal(rig.arm().type, "armed");
});

test("a switch that the config does not list still stops the robot", () => {
  const rig = virtualRig();
  rig.setOff();
  rig.ask({ type: "input", input: { source: "bumper", measuredAtS: 0, pressed: true } });
  assert.equal(rig.finish(0.1), "bumper");
});

test("a keep-out zone is never touched, at any speed", () => {
  for (const max_speed_mps of [0.1, 0.3, 0.6, 0.9]) {
    const rig = virtualRig({ robot: { ...ROBOT, max_speed_mps, drift_m_per_m: 0.0001 } });
    rig.setOff({ keepOut: [{ id: "stairs", outline: box(3, -1, 4, 1), leaving: false }] });
    assert.equal(rig.finish(), "keep-out");
    rig.link.advance(2);
    assert.ok(rig.simulator.truePose.x + ROBOT.radius_m < 3);
  }
});

test("NaN, null or infinity in a message or a command gives a zero", () => {
  for (const bad of [Number.NaN, null, Number.POSITIVE_INFINITY]) {
    const permitted = virtualRig();
    permitted.arm();
    assert.equal(permitted.drive({ maxSpeedMps: bad }).type, "permit-refused");
    assert.equal(permitted.arm({ x: bad, y: 0, heading: 0 }).type, "arm-refused");

    const sensed = virtualRig();
    sensed.setOff();
    const ranges = [{ bearingRad: 0, rangeM: bad }];
    sensed.ask({ type: "input", input: { source: "obstacles", measuredAtS: 2, ranges } });
    assert.equal(sensed.finish(0), "bad-message");
    assert.equal(sensed.zeroSinceS(), sensed.link.nowS());
  }
  for (const bad of [Number.NaN, Number.NEGATIVE_INFINITY]) {
    const rig = virtualRig();
    rig.setOff();
    rig.sabotage.distortCommand = () => ({ leftMps: 0.1, rightMps: bad });
    assert.equal(rig.finish(0.02), "command");
  }
});
