import assert from "node:assert/strict";
import { test } from "node:test";
import { leg, ROBOT } from "../support/permits.ts";
import { rangesTo, virtualRig } from "../support/virtual-rig.ts";

function amongObstacles(points, options = {}) {
  const rig = virtualRig({ inputs: { obstacles: {} }, ...options });
  rig.sensor("obstacles", () => ({ ranges: rangesTo(rig.simulator.truePose, points) }));
  return rig;
}

test("the robot slows, holds short of an obstacle, and goes on after two clear seconds", () => {
  const points = [{ x: 2, y: 0.05 }];
  const rig = amongObstacles(points);
  rig.setOff({}, 20);
  const gapM = 2 - rig.simulator.truePose.x - ROBOT.radius_m;
  assert.ok(gapM >= 0.2 && gapM < 0.3, `${gapM}`);
  assert.ok(rig.commands.findLast((command) => command.leftMps > 0).leftMps < 0.07, "it slowed first");
  assert.equal(rig.link.status().trip.holding, true);

  const heldAtS = rig.zeroSinceS();
  const [person] = points.splice(0);
  rig.link.advance(1.5);
  points.push(person);
  rig.link.advance(0.1);
  points.pop();
  rig.link.advance(1.95);
  assert.equal(rig.zeroSinceS(), heldAtS, "the clear seconds start again");
  assert.equal(rig.finish(), "completed");
  assert.deepEqual(
    rig.events.slice(2).map((event) => event.type),
    ["hold", "hold-ended", "arrived", "trip-ended"],
  );
});

test("with the obstacle check switched off, the robot drives into it", () => {
  const rig = amongObstacles([{ x: 2, y: 0 }], { disabledChecks: ["obstacle"] });
  rig.setOff({}, 20);
  assert.ok(rig.simulator.truePose.x + ROBOT.radius_m > 2);
});

test("a fast robot with a slow, late sensor still holds short", () => {
  const rig = virtualRig({ robot: { ...ROBOT, max_speed_mps: 0.9 }, inputs: { obstacles: {} } });
  const delayed = [];
  rig.sensor("obstacles", () => {
    delayed.push({
      measuredAtS: rig.link.nowS(),
      ranges: rangesTo(rig.simulator.truePose, [{ x: 5, y: 0 }]),
    });
    return delayed.length % 10 === 0 && delayed.at(-10);
  });
  rig.link.advance(0.3);
  rig.setOff({}, 20);
  assert.equal(rig.link.status().trip.holding, true);
  assert.ok(5 - rig.simulator.truePose.x - ROBOT.radius_m >= 0.2);
});

test("things beside the route, behind the robot or beyond the goal do not hold it", () => {
  const rig = amongObstacles([
    { x: 1, y: 0.25 },
    { x: -0.2, y: 0 },
    { x: 2.3, y: 0 },
  ]);
  rig.setOff({
    legs: [
      leg([
        [0, 0],
        [2, 0],
      ]),
    ],
  });
  assert.equal(rig.finish(), "completed");
  assert.deepEqual(rig.ofType("hold"), []);
});

test("a robot that faces a wall may turn away from it", () => {
  const rig = amongObstacles([{ x: 0.2, y: 0 }]);
  rig.setOff({
    legs: [
      leg([
        [0, 0],
        [-1, 0],
      ]),
    ],
  });
  assert.equal(rig.finish(), "completed");
});

test("a robot does not set off into something that is already against it", () => {
  const rig = amongObstacles([{ x: 0.18, y: 0 }]);
  rig.setOff({}, 5);
  assert.equal(rig.simulator.truePose.x, 0);
  rig.link.send({ type: "cancel" });
  assert.equal(rig.finish(1), "cancelled");
});

test("a position source that speaks only on movement lets a parked robot start", () => {
  const rig = virtualRig({ inputs: { position: {} } });
  let last = rig.simulator.truePose;
  rig.sensor("position", () => {
    const pose = rig.simulator.truePose;
    if (Math.hypot(pose.x - last.x, pose.y - last.y) < 0.01) return null;
    last = pose;
    return { pose };
  });
  rig.link.advance(60);
  rig.setOff();
  assert.equal(rig.finish(), "completed");
});

test("late position fixes correct a slipping wheel, and lift the limit on travel", () => {
  const rig = virtualRig({ inputs: { position: {} } });
  const delayed = [];
  rig.sensor("position", () => {
    delayed.push({ measuredAtS: rig.link.nowS(), pose: rig.simulator.truePose });
    return delayed.length % 5 === 0 && delayed.at(-11);
  });
  rig.simulator.left.grip = 0.95;
  rig.setOff(
    {
      legs: [
        leg([
          [0, 0],
          [20, 0],
        ]),
      ],
    },
    10,
  );
  assert.ok(Math.abs(rig.link.status().pose.x - rig.simulator.truePose.x) < 0.03, "the delay is made up");
  assert.equal(rig.finish(), "completed");
  assert.ok(Math.hypot(rig.simulator.truePose.x - 20, rig.simulator.truePose.y) < 0.05);
});

test("after 15 m with no fix, over any number of trips, the robot stops and asks for a position", () => {
  const rig = virtualRig();
  rig.setOff();
  assert.equal(rig.finish(), "completed");
  rig.setOff();
  assert.equal(rig.finish(), "drift");
  assert.ok(Math.abs(rig.simulator.truePose.x - 15) < 0.05);
  rig.link.advance(1);
  assert.match(rig.arm().remedy, /--at/);
  rig.arm(rig.simulator.truePose);
  rig.drive();
  assert.equal(rig.finish(), "completed");
});

test("a source that jumped cannot vouch for the pose again; the operator must", () => {
  const rig = virtualRig({ inputs: { position: {} } });
  let offsetM = 0;
  rig.sensor("position", () => ({ pose: { ...rig.simulator.truePose, y: offsetM } }));
  rig.setOff();
  offsetM = 3;
  assert.equal(rig.finish(), "position-jump");
  rig.link.advance(2);
  assert.match(rig.arm().remedy, /--at/);
  assert.equal(rig.arm(rig.simulator.truePose).type, "armed");
});

test("when the board fails, every check that relies on it is unknown", () => {
  const rig = virtualRig();
  rig.setOff();
  rig.simulator.cable = "unplugged";
  rig.finish(0.1);
  const verdicts = Object.fromEntries(
    rig.ofType("stopped")[0].checks.map(({ name, verdict }) => [name, verdict]),
  );
  assert.equal(verdicts.board, "failed");
  for (const name of ["wheel", "overspeed", "drift", "route", "keep-out"])
    assert.equal(verdicts[name], "unknown");
});

test("a reset of small counts, too small to be a leap, still puts the pose in doubt", () => {
  const rig = virtualRig();
  rig.setOff({ legs: [leg([[0, 0]], { facingRad: 0.2 })] });
  assert.equal(rig.finish(), "completed");
  rig.simulator.cable = "silent";
  rig.link.advance(0.2);
  rig.simulator.left.count = rig.simulator.right.count = 0;
  rig.simulator.cable = "connected";
  rig.link.advance(0.3);
  assert.equal(rig.link.status().poseTrusted, false);
});
