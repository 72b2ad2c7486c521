import assert from "node:assert/strict";
import { test } from "node:test";
import { box, leg, permitFor, ROBOT, windingLeg } from "../support/permits.ts";
import { seededRandom, virtualRig } from "../support/virtual-rig.ts";

const fastest = ({ leftMps, rightMps }) => Math.max(Math.abs(leftMps), Math.abs(rightMps));
const angleBetween = (a, b) => Math.abs(Math.atan2(Math.sin(a - b), Math.cos(a - b)));
const straight = (lengthM, extra?) => ({
  legs: [
    leg(
      [
        [0, 0],
        [lengthM, 0],
      ],
      extra,
    ),
  ],
});

test("random routes are driven to each stop in order, within the speed and acceleration limits", () => {
  for (let seed = 1; seed <= 120; seed += 1) {
    const random = seededRandom(seed);
    const robot = { ...ROBOT, max_speed_mps: random(0.1, 1), acceleration_mps2: random(0.2, 1.5) };
    const rig = virtualRig({ robot, start: { x: 0, y: 0, heading: random(-Math.PI, Math.PI) } });
    const first = windingLeg(random);
    const { x, y } = first.points.at(-1);
    const legs = [
      { ...first, stopId: "a" },
      { ...windingLeg(random, [x, y]), stopId: "b" },
    ];
    const arrivals = [];
    rig.link.subscribe((event) => event.type === "arrived" && arrivals.push(rig.simulator.truePose));
    rig.setOff({ legs }, 0);

    assert.equal(rig.finish(), "completed", `seed ${seed}`);
    assert.deepEqual(
      rig.ofType("arrived").map((event) => event.stopId),
      ["a", "b"],
      `seed ${seed}`,
    );
    legs.forEach(({ points, facingRad }, index) => {
      const { x, y, heading } = arrivals[index];
      assert.ok(Math.hypot(x - points.at(-1).x, y - points.at(-1).y) < 0.08, `seed ${seed}`);
      assert.ok(angleBetween(heading, facingRad) < 0.1, `seed ${seed}`);
    });
    rig.commands.slice(1).forEach((command, index) => {
      const before = rig.commands[index];
      const change = {
        leftMps: command.leftMps - before.leftMps,
        rightMps: command.rightMps - before.rightMps,
      };
      assert.ok(fastest(command) <= robot.max_speed_mps + 1e-9, `seed ${seed}`);
      // A move ends by cutting the power, once the coast will do the rest.
      const mostChangeMps = fastest(command) === 0 ? 0.2 : robot.acceleration_mps2 * 0.02 + 1e-9;
      assert.ok(fastest(change) <= mostChangeMps, `seed ${seed}: ${fastest(change)}`);
      assert.ok(Math.abs(command.leftMps - command.rightMps) / 0.29 <= 1.5 + 1e-9, `seed ${seed}`);
    });
  }
});

test("a smooth curve is driven without stopping, inside a narrow clearance", () => {
  const rig = virtualRig({ start: { x: 0, y: 0, heading: 0.2 } });
  const points = Array.from({ length: 32 }, (_, step) => [
    0.5 * Math.sin(step / 10),
    0.5 - 0.5 * Math.cos(step / 10),
  ]);
  rig.setOff({ legs: [leg(points, { clearanceM: 0.06 })] }, 0);
  assert.equal(rig.finish(), "completed");
  const moving = rig.commands.map((command) => (fastest(command) > 0 ? "m" : "0")).join("");
  assert.match(moving, /^0+m+0+$/);
});

test("a wheel with a dead band is no fault, and the robot still arrives", () => {
  const rig = virtualRig();
  for (const motor of rig.simulator.drivetrain.motors)
    Object.assign(motor, { friction: 0.4, stiction: 0.52 });
  // On this curve the inner wheel is slower than a crawl for seconds on end.
  const points = Array.from({ length: 16 }, (_, step) => [
    0.3 * Math.sin(step / 5),
    0.3 - 0.3 * Math.cos(step / 5),
  ]);
  rig.setOff({ legs: [leg(points, { facingRad: 0 })], maxSpeedMps: 0.08 }, 0);
  assert.equal(rig.finish(), "completed");
  assert.ok(rig.commands.filter(({ leftMps }) => leftMps > 0 && leftMps < 0.045).length > 100);
});

test("drift in the last turn gives one arrival and no dithering", () => {
  const rig = virtualRig({ inputs: { position: {} } });
  const random = seededRandom(7);
  rig.sensor("position", () => {
    const { x, y, heading } = rig.simulator.truePose;
    return { pose: { x: x + random(-0.01, 0.01), y, heading: heading + random(-0.06, 0.06) } };
  });
  rig.setOff(straight(0.5, { facingRad: 3 }), 0);
  rig.link.advanceUntil(() => rig.simulator.truePose.heading > 0.5, 20);
  rig.simulator.left.grip = 0.5;
  const turnBegan = rig.commands.length;
  assert.equal(rig.finish(), "completed");
  rig.link.advance(3);
  assert.equal(rig.ofType("arrived").length, 1);
  assert.ok(rig.commands.slice(turnBegan).every(({ leftMps, rightMps }) => leftMps <= 0 && rightMps >= 0));
});

test("counts that wrap at 16 or 32 bits are continuous", () => {
  for (const bits of [16, 32] as const) {
    const rig = virtualRig();
    rig.simulator.counterBits = bits;
    rig.simulator.left.count = 2 ** (bits - 1) - 500;
    rig.simulator.right.count = 2 ** (bits - 1) - 9000;
    rig.link.advance(0.3);
    rig.arm({ x: 0, y: 0, heading: 0 });
    rig.setOff(straight(5));
    assert.equal(rig.finish(), "completed");
    assert.ok(Math.abs(rig.simulator.truePose.x - 5) < 0.03);
  }
});

test("cancel brakes, ends the trip and leaves the robot armed", () => {
  const rig = virtualRig();
  rig.setOff();
  rig.link.send({ type: "cancel" });
  assert.equal(rig.finish(2), "cancelled");
  assert.equal(rig.simulator.left.speedMps, 0);
  assert.deepEqual(rig.ofType("arrived"), []);
  assert.equal(rig.drive().type, "trip-started");
});

test("the body is down to a slow zone's speed before it enters, and speeds up after", () => {
  const rig = virtualRig();
  const inside = [];
  rig.link.everyTick(() => {
    if (Math.abs(rig.simulator.truePose.x - 1.5) < 0.5 + ROBOT.radius_m)
      inside.push(rig.simulator.left.speedMps);
  });
  rig.setOff({ ...straight(4), slowZones: [{ outline: box(1, -1, 2, 1), maxSpeedMps: 0.1 }] }, 0);
  rig.link.advanceUntil(() => rig.simulator.truePose.x > 3, 60);
  assert.ok(inside.length > 0 && Math.max(...inside) <= 0.105, `${Math.max(...inside)}`);
  assert.equal(rig.simulator.left.speedMps.toFixed(2), "0.30");
});

test("a robot that starts in a keep-out zone crawls out, and may not come back", () => {
  const rig = virtualRig();
  const keepOut = [{ id: "stairs", outline: box(-1, -1, 0.3, 1), leaving: true }];
  rig.setOff(
    {
      keepOut,
      legs: [
        leg([
          [0, 0],
          [1.5, 0],
          [0, 0],
        ]),
      ],
    },
    0,
  );
  rig.link.advanceUntil(() => rig.simulator.truePose.x > 0.3 + ROBOT.radius_m, 20);
  assert.ok(Math.max(...rig.commands.map(fastest)) <= 0.1 + 1e-9);
  assert.equal(rig.finish(), "keep-out");
  rig.link.advance(1);
  assert.ok(rig.simulator.truePose.x > 0.3 + ROBOT.radius_m);
  assert.equal(Math.max(...rig.commands.map(fastest)).toFixed(3), "0.300");
});

test("a restriction lowers the speed and adds zones in mid-trip, and lifts nothing", () => {
  const rig = virtualRig();
  rig.setOff();
  const restrict = (maxSpeedMps, keepOut = []) => {
    const { permitId } = rig.link.status().trip;
    rig.link.send({ type: "restrict", permitId, maxSpeedMps, keepOut, slowZones: [] });
    rig.link.advance(1);
  };
  restrict(0.1, [{ id: "spill", outline: box(2, -1, 3, 1), leaving: false }]);
  restrict(1);
  assert.equal(rig.simulator.left.speedMps.toFixed(3), "0.100");
  assert.equal(rig.finish(), "keep-out");
});

test("a permit is refused when it is late, used, misplaced, too slow or from an earlier arming", () => {
  const rig = virtualRig();
  assert.match(rig.drive().reason, /disarmed/);
  rig.arm();
  const used = permitFor(rig.link, { legs: [leg([[0, 0]])] });
  rig.ask({ type: "drive", permit: used });
  assert.equal(rig.finish(), "completed");
  assert.match(rig.ask({ type: "drive", permit: used }).reason, /used already/);
  assert.match(rig.drive({ startByS: rig.link.nowS() - 0.01 }).reason, /too late/);
  assert.match(
    rig.drive({
      legs: [
        leg([
          [0.2, 0],
          [1, 0],
        ]),
      ],
    }).reason,
    /does not begin/,
  );
  assert.match(
    rig.drive({
      legs: [
        leg([
          [0, 0],
          [1, 0],
        ]),
        leg([[3, 0]]),
      ],
    }).reason,
    /does not begin/,
  );
  assert.match(rig.drive({ maxSpeedMps: 0.01 }).reason, /too slow/);

  const early = permitFor(rig.link);
  rig.link.requestStop("test");
  rig.arm();
  assert.match(rig.ask({ type: "drive", permit: early }).reason, /before the last arming/);
  rig.link.advance(1);
  assert.ok(rig.commands.every((command) => fastest(command) === 0));
});

test("neither a second permit nor a new arming is taken during a trip", () => {
  const rig = virtualRig();
  rig.setOff();
  assert.equal(rig.drive().type, "permit-refused");
  assert.equal(rig.arm({ x: 5, y: 5, heading: 0 }).type, "arm-refused");
  assert.equal(rig.finish(), "completed");
});

test("a step of the wall clock changes no command", (t) => {
  const run = (disturb) => {
    const rig = virtualRig();
    rig.setOff(straight(1), 1);
    disturb();
    return [rig.finish(), rig.commands];
  };
  const undisturbed = run(() => {});
  const tomorrowMs = Date.now() + 86_400_000;
  assert.deepEqual(
    run(() => t.mock.method(Date, "now", () => tomorrowMs)),
    undisturbed,
  );
});
