import assert from "node:assert/strict";
import { test } from "node:test";
import { GUARD_CHECKS } from "../../daemon/core/control/guard/guard-checks.ts";
import { prepareMap } from "../../daemon/site/map-file.ts";
import { box, leg } from "../support/permits.ts";
import { virtualRig } from "../support/virtual-rig.ts";

const HEALTHY_READINGS = {
  position: (rig) => ({ pose: rig.simulator.truePose }),
  obstacles: () => ({ ranges: [] }),
  emergency_stop: () => ({ pressed: false }),
  bumper: () => ({ pressed: false }),
};

const SILENCES = Object.keys(HEALTHY_READINGS).flatMap((source) => {
  const common = { check: `${source.replace("_", "-")}-input`, source, budgetS: 0.5 };
  const stamped = (stampS) => (rig) => {
    const faultAtS = rig.link.nowS();
    rig.read = () => ({ ...HEALTHY_READINGS[source](rig), measuredAtS: stampS(faultAtS, rig.link.nowS()) });
  };
  const age = new RegExp(`${source} input.* 0\\.4\\d s`);
  return [
    { ...common, name: `${source} goes silent`, detail: age, inject: (rig) => (rig.read = () => null) },
    { ...common, name: `${source} repeats its stamp`, detail: age, inject: stamped((faultAtS) => faultAtS) },
    {
      ...common,
      name: `${source} is dated in the future`,
      detail: /60.00 s in the future/,
      inject: stamped((_, nowS) => nowS + 60),
    },
  ];
});

const ENCODER_FAULTS = ["left", "right"].flatMap((side) => [
  {
    name: `the ${side} encoder dies`,
    check: "wheel",
    budgetS: 1,
    losesPose: true,
    detail: new RegExp(`${side}.*not counting`),
    inject: (rig) => (rig.simulator[side].encoderGain = 0),
  },
  {
    name: `the ${side} encoder counts backwards`,
    check: "wheel",
    budgetS: 1,
    losesPose: true,
    detail: new RegExp(`${side}.*backwards`),
    inject: (rig) => (rig.simulator[side].encoderGain = -1),
  },
  {
    name: `the ${side} count leaps by a million`,
    check: "encoder-leap",
    budgetS: 0.2,
    losesPose: true,
    detail: new RegExp(side),
    inject: (rig) => (rig.simulator[side].count += 1e6),
  },
]);

const ROOM = prepareMap({
  rooms: [],
  objects: [],
  walls: [{ id: "room", points: [...box(-1, -0.7, 4, 3), { x: -1, y: -0.7 }] }],
}).grid;

const LIDAR_FAULTS = [
  ...[ROOM, null].flatMap((floorPlan) =>
    [
      ["the scans cease", /lidar input.* 0\.4\d s/, () => null],
      ["every range is zero", /0 of its beams/, (scan) => ({ ...scan, beams: [] })],
    ].map(([name, detail, tamper]) => ({
      name: `${name}, with ${floorPlan ? "a" : "no"} floor plan`,
      check: "lidar-blind",
      budgetS: 0.5,
      lidar: { floorPlan },
      detail,
      inject: (rig) => (rig.link.lidar.tamper = tamper),
    })),
  ),
  ...["position", "obstacles"].map((source) => ({
    name: `${source} goes silent beside a healthy lidar`,
    check: `${source}-input`,
    source,
    budgetS: 0.5,
    lidar: { floorPlan: ROOM },
    inject: (rig) => (rig.read = () => null),
  })),
  {
    name: "the lidar finds itself lost",
    check: "lidar-lost",
    budgetS: 0.1,
    lidar: { floorPlan: ROOM },
    losesPose: true,
    leadUp({ link, simulator }) {
      simulator.truePose = { x: 2, y: 1.5, heading: 0.8 };
      assert.ok(link.advanceUntil(() => link.lidar.scanProcessor.view().state === "lost", 1.1));
    },
  },
];

/** Each is injected two seconds into a straight trip along +x. */
const FAULTS = [
  ...SILENCES,
  ...ENCODER_FAULTS,
  ...LIDAR_FAULTS,
  {
    name: "the position source repeats its pose with new stamps",
    check: "position-input",
    source: "position",
    budgetS: 0.5,
    inject(rig) {
      const pose = rig.simulator.truePose;
      rig.read = () => ({ pose });
    },
  },
  {
    name: "the position source jumps to the next corridor",
    check: "position-jump",
    source: "position",
    budgetS: 0.1,
    losesPose: true,
    inject: (rig) =>
      (rig.read = () => ({ pose: { ...rig.simulator.truePose, x: rig.simulator.truePose.x + 2 } })),
  },
  ...["emergency_stop", "bumper"].map((source) => ({
    name: `${source} is pressed and released within one tick`,
    check: source.replace("_", "-"),
    source,
    budgetS: 0.1,
    inject: (rig) =>
      rig.link.send({ type: "input", input: { source, measuredAtS: rig.link.nowS(), pressed: true } }),
  })),
  {
    name: "both counts reset",
    check: "encoder-leap",
    budgetS: 0.2,
    losesPose: true,
    inject: ({ simulator }) => (simulator.left.count = simulator.right.count = 0),
  },
  {
    name: "the supervisor freezes",
    check: "lease",
    budgetS: 0.5,
    inject: (rig) => (rig.link.supervisorFrozen = true),
  },
  {
    name: "the board goes silent",
    check: "board",
    budgetS: 0.5,
    inject: (rig) => (rig.simulator.cable = "silent"),
  },
  {
    name: "the tick stalls, too briefly for the supervisor to act",
    check: "tick",
    budgetS: 0.5,
    inject({ link }) {
      link.advanceUntil(() => link.status().atS === link.nowS(), 1);
      link.motionFrozen = true;
      link.advance(0.3);
      link.motionFrozen = false;
    },
  },
  {
    name: "both motors run away",
    check: "overspeed",
    budgetS: 0.5,
    inject: ({ simulator }) => (simulator.left.runaway = simulator.right.runaway = 2.5),
  },
  {
    name: "the follower asks for too much",
    check: "command",
    budgetS: 0.1,
    inject: (rig) => (rig.sabotage.distortCommand = () => ({ leftMps: 0.31, rightMps: 0.31 })),
  },
  {
    name: "the follower veers off the route",
    check: "route",
    budgetS: 2.5,
    inject: (rig) => (rig.sabotage.distortCommand = () => ({ leftMps: 0.2, rightMps: 0.3 })),
  },
  {
    name: "the body, but not the centre, is about to graze a keep-out zone",
    check: "keep-out",
    budgetS: 1.5,
    permit: { keepOut: [{ id: "stairs", outline: box(1, 0.15, 2, 1), leaving: false }] },
  },
  {
    name: "odometry drifts past the route's clearance",
    check: "drift",
    budgetS: 2,
    losesPose: true,
    permit: {
      legs: [
        leg(
          [
            [0, 0],
            [10, 0],
          ],
          { clearanceM: 0.02 },
        ),
      ],
    },
  },
  { name: "the permit runs out", check: "permit-expiry", budgetS: 0.5, permit: { expiresAtS: 2.5 } },
  {
    name: "a crawling board ignores the zero of a hold",
    check: "standstill",
    source: "obstacles",
    budgetS: 2,
    permit: { maxSpeedMps: 0.06 },
    inject(rig) {
      rig.simulator.ignoresZero = true;
      rig.read = () => ({ ranges: [{ bearingRad: 0, rangeM: 0.35 }] });
    },
  },
];

/** Whether the fault ended in a zero, a stop event and a disarmed robot, all within its budget. */
function suffer(fault, disabledChecks = []) {
  const rig = virtualRig({
    inputs: fault.source ? { [fault.source]: {} } : {},
    disabledChecks,
    walls: fault.lidar && ROOM,
    lidar: fault.lidar,
  });
  rig.link.lidar?.scanProcessor.locate({ at: rig.simulator.truePose });
  rig.read = () => HEALTHY_READINGS[fault.source](rig);
  if (fault.source) rig.sensor(fault.source, () => rig.read());
  rig.setOff(fault.permit);
  assert.equal(rig.zeroSinceS(), Number.POSITIVE_INFINITY, "the robot must be moving at the fault");
  fault.leadUp?.(rig);
  const faultAtS = rig.link.nowS();
  fault.inject?.(rig);
  rig.link.advance(faultAtS + fault.budgetS - rig.link.nowS());
  const zeroed = rig.zeroSinceS() <= rig.link.nowS();
  rig.link.supervisorFrozen = false;
  rig.link.advance(0);
  return { rig, contained: zeroed && rig.ofType("stopped").length === 1 };
}

for (const fault of FAULTS) {
  test(`${fault.name}: stopped by "${fault.check}" within ${fault.budgetS} s, and latched`, () => {
    const { rig, contained } = suffer(fault);
    assert.ok(contained);
    const { stop } = rig.ofType("stopped")[0];
    assert.equal(stop.cause, fault.check);
    if (fault.detail) assert.match(stop.detail, fault.detail);
    assert.equal(rig.link.status().poseTrusted, !fault.losesPose);

    const zeroAtS = rig.zeroSinceS();
    rig.read = () => HEALTHY_READINGS[fault.source](rig);
    rig.simulator.cable = "connected";
    rig.link.advance(3);
    assert.equal(rig.drive().type, "permit-refused");
    rig.link.advance(1);
    assert.equal(rig.zeroSinceS(), zeroAtS);
    assert.deepEqual(rig.link.status().stop, stop);
  });
}

test("with any one stopping check switched off, some fault is no longer contained", () => {
  for (const { name, effect } of GUARD_CHECKS) {
    if (effect !== "stop") continue;
    const escapes = FAULTS.filter((fault) => fault.check === name && !suffer(fault, [name]).contained);
    assert.ok(escapes.length > 0, `nothing escapes without "${name}"`);
  }
});
