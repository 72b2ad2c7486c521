import assert from "node:assert/strict";
import { test } from "node:test";
import { leg, ROBOT } from "../support/permits.ts";
import { rangesTo, virtualRig } from "../support/virtual-rig.ts";

const line = ([x, y], [toX, toY]) =>
  Array.from({ length: 101 }, (_, step) => ({
    x: x + ((toX - x) * step) / 100,
    y: y + ((toY - y) * step) / 100,
  }));

/** Along +x, round a bend of 0.25 m, and on along x = 1.25. */
const BEND = leg([
  [0, 0],
  ...Array.from({ length: 7 }, (_, step) => {
    const rad = (step * Math.PI) / 12;
    return [1 + 0.25 * Math.sin(rad), 0.25 - 0.25 * Math.cos(rad)];
  }),
  [1.25, 2],
]);
/** A wall 8 cm outside the bend, and a door after it with as much to spare. */
const WALLS = [...line([1.5, -1], [1.5, 2]), ...line([0, 0.7], [1, 0.7])];

function among(points, robot = ROBOT) {
  const rig = virtualRig({ robot, inputs: { obstacles: {} } });
  rig.sensor("obstacles", () => ({ ranges: rangesTo(rig.simulator.truePose, points) }));
  return rig;
}

test("the wall beyond a bend and the posts of a door slow the robot, and do not hold it", () => {
  const rig = among(WALLS);
  rig.setOff({ legs: [BEND] });
  assert.ok(rig.simulator.left.speedMps > 0.29);
  rig.link.advanceUntil(() => rig.simulator.truePose.y > 0.65, 20);
  assert.ok(Math.abs(rig.simulator.left.speedMps - 0.15) < 0.01);
  assert.equal(rig.finish(), "completed");
  assert.deepEqual(rig.ofType("hold"), []);
  assert.match(rig.commands.map(({ rightMps }) => Math.sign(rightMps)).join(""), /^0+1+0+$/);
});

test("something round the bend holds it, and the status says where; it may then turn back, still armed", () => {
  const rig = among([...WALLS, { x: 1.25, y: 0.45 }]);
  rig.setOff({ legs: [BEND] }, 20);
  const { x, y } = rig.simulator.truePose;
  assert.ok(Math.hypot(1.25 - x, 0.45 - y) > 0.17 + 0.19);
  const { blockedBy } = rig.link.status().trip;
  assert.ok(blockedBy.some((point) => Math.hypot(point.x - 1.25, point.y - 0.45) < 0.01));
  rig.link.send({ type: "cancel" });
  assert.equal(rig.finish(1), "cancelled");
  rig.drive({
    legs: [
      leg([
        [x, y],
        [0, 0],
      ]),
    ],
  });
  assert.equal(rig.finish(), "completed");
});

test("a follower that misses the bend is held short of the wall", () => {
  const rig = among(WALLS);
  rig.sabotage.weakening.guard = ["route"];
  rig.sabotage.distortCommand = () => ({ leftMps: 0.3, rightMps: 0.3 });
  rig.setOff({ legs: [BEND] });
  assert.ok(rig.link.advanceUntil(() => rig.link.status().trip.holding, 10));
  rig.link.advance(1);
  assert.ok(rig.simulator.truePose.x + 0.17 < 1.5);
});

/** The robot's true speeds between two places on a straight run at 0.5 m/s. */
function speedsPast(points, clearanceM: number, fromM: number, toM: number) {
  const rig = among(points, { ...ROBOT, max_speed_mps: 0.5, drift_m_per_m: 0.005 });
  const speedsMps = [];
  rig.link.everyTick(() => {
    const { x } = rig.simulator.truePose;
    if (x > fromM && x < toM) speedsMps.push(rig.simulator.left.speedMps);
  });
  const route = [
    [0, 0],
    [8, 0],
  ];
  rig.setOff({ legs: [leg(route, { clearanceM })] });
  assert.equal(rig.finish(), "completed");
  return [Math.min(...speedsMps), Math.max(...speedsMps)];
}

test("a door post on the plan is passed at speed, and a stranger at the same gap is not", () => {
  const beside = [{ x: 3, y: 0.17 + 0.22 }];
  assert.ok(speedsPast(beside, 0.22, 2, 4)[0] > 0.48);
  assert.ok(speedsPast(beside, 0.6, 2, 4)[0] < 0.25);
});

test("between things that slow it, it keeps its lower speed", () => {
  const legs = [2, 2.7, 3.4, 4.1, 4.8].map((x) => ({ x, y: 0.17 + 0.2 }));
  const [leastMps, mostMps] = speedsPast(legs, 0.6, 2, 4.8);
  assert.ok(leastMps < 0.22 && mostMps - leastMps < 0.1, `${leastMps} to ${mostMps}`);
});

test("noise in the range of something that stays in the way does not end a hold", () => {
  const thing = { x: 1, y: 0 };
  const rig = among([thing]);
  rig.setOff({}, 10);
  const heldAtS = rig.zeroSinceS();
  thing.x += 0.04;
  rig.link.advance(10);
  assert.deepEqual([rig.zeroSinceS(), rig.link.status().trip.holding], [heldAtS, true]);
});
