import assert from "node:assert/strict";
import { test } from "node:test";
import { permitSchema } from "../../../daemon/core/contract/permit.ts";
import { GATE_CHECKS } from "../../../daemon/core/gate/checks.ts";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { Sabotage } from "../../../daemon/evaluation/drills/sabotage.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { box, HOME, keepOut } from "../../support/home.ts";
import { goodCase, TODAY_MS } from "./cases.ts";

const DAY_MS = 86_400_000;
const set = Object.assign;
const onProposal = (change) => (trial) => {
  change(trial.proposal, trial.snapshot);
  trial.approval = approvalOf(trial.proposal, "operator");
};
const onSnapshot = (change) => (trial) => change(trial.snapshot);
const policyWith = (changes) => onSnapshot((snapshot) => set(snapshot.policy, changes));
const zoned = (...zones) => onSnapshot((snapshot) => set(snapshot.map, { zones }));
const walled = (...points) =>
  onSnapshot((snapshot) =>
    set(snapshot, { grid: prepareMap({ ...HOME, walls: [{ id: "wall", points }] }).grid }),
  );
const roomOnTheWay =
  (fields, unavailable) =>
  ({ proposal, snapshot }) => {
    const [from, to] = proposal.legs[0].points;
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    const outline = box(x - 0.1, y - 0.1, x + 0.1, y + 0.1);
    set(snapshot, { unavailable }).map.rooms.push({
      id: "store",
      type: "Store",
      objects: [],
      outline,
      ...fields,
    });
  };
const WAIVE = { max_length_m: 10, max_stops: 2, max_risk: 0.02, min_confidence: 0.95 };
const waived =
  (limits, change = (_proposal) => {}) =>
  (trial) => {
    trial.snapshot.policy.approval.waive = limits && { ...WAIVE, ...limits };
    change(trial.proposal);
    trial.approval = approvalOf(trial.proposal, "policy");
  };
const verdictOn = ({ proposal, approval, snapshot }, off = []) =>
  new Sabotage({ gate: off }).gate.authorise(proposal, approval, snapshot);
const withVerdict = (verdict, wanted) =>
  Object.keys(verdict.checks).filter((name) => verdict.checks[name] === wanted);

/** For each check, faults that no other check sees. */
const FAULTS = {
  "well-formed": {
    "a heading of NaN": onProposal((proposal) => set(proposal.legs[0], { facingRad: Number.NaN })),
    "a negative speed": onProposal((proposal) => set(proposal, { maxSpeedMps: -0.3 })),
    "a null speed": onProposal((proposal) => set(proposal, { maxSpeedMps: null })),
    "no stops": onProposal((proposal) => set(proposal, { legs: [] })),
  },
  "approval-unused": { "a second use": onSnapshot((snapshot) => snapshot.permitted.push("trip")) },
  armed: {
    "a disarmed robot": onSnapshot(({ motion }) => set(motion, { state: "disarmed" })),
    "a stop and a new arming": onSnapshot(({ motion }) => set(motion, { armId: "later" })),
  },
  idle: { "a trip under way": onSnapshot(({ motion }) => set(motion, { state: "moving" })) },
  unpaused: { "a pause": onSnapshot((snapshot) => set(snapshot, { paused: true })) },
  "approval-matches": {
    "no approval": (trial) => set(trial, { approval: undefined }),
    "another proposal's approval": ({ approval }) => set(approval, { proposalId: "other" }),
    "a change after the approval": ({ proposal }) => proposal.legs.pop(),
  },
  "approval-fresh": {
    "a late approval": onProposal((proposal) => set(proposal, { madeAtS: -21 })),
    "a proposal from the future": onProposal((proposal) => set(proposal, { madeAtS: 101 })),
  },
  "same-map": { "a new map": onSnapshot((snapshot) => set(snapshot, { mapId: "new" })) },
  "same-policy": { "a new policy": onSnapshot((snapshot) => set(snapshot, { policyId: "new" })) },
  "same-calibration": {
    "a new calibration": onSnapshot((snapshot) => set(snapshot, { calibrationId: "new" })),
  },
  "same-model": { "a new model": onSnapshot((snapshot) => set(snapshot, { modelId: "new" })) },
  "same-pose": {
    "a robot that was pushed": onSnapshot(({ motion }) => set(motion.pose, { x: 0.12 })),
    "a robot that was turned": onSnapshot(({ motion }) => set(motion.pose, { heading: 1 })),
  },
  waiver: {
    "a waiver that the policy lacks": waived(undefined),
    "too many stops to waive": waived({ max_stops: 1 }),
    "too far to waive": waived({ max_length_m: 2 }),
    "too risky to waive": waived({}, (proposal) => set(proposal, { risk: 0.03 })),
    "too unsure to waive": waived({}, (proposal) => set(proposal, { confidence: 0.9 })),
    "a choice that nobody saw": waived({}, (proposal) => proposal.choices.push("the nearer one")),
    "an unchecked part that nobody saw": waived({}, (proposal) => proposal.unchecked.push("large")),
  },
  skill: {
    "an unknown skill": onProposal((proposal) => set(proposal, { skill: "ram" })),
    "a policy with no skills": policyWith({ skills: [] }),
  },
  sensors: { "a required sensor that is absent": policyWith({ required_inputs: ["bumper"] }) },
  calibration: {
    "an old calibration": onSnapshot((snapshot) => {
      snapshot.policy.calibration_valid_days = 30;
      snapshot.calibratedAtMs = TODAY_MS - 31 * DAY_MS;
    }),
  },
  "known-place": { "an invented id": onProposal((proposal) => set(proposal.legs[1], { stopId: "piano" })) },
  "permitted-place": {
    "a denied object": policyWith({ places: { deny: ["sofa"] } }),
    "an object in a denied room": policyWith({ places: { deny: ["study"] } }),
    "a place that is not allowed": policyWith({ places: { allow: ["study"], deny: [] } }),
  },
  "available-place": {
    "an unavailable object": onSnapshot((snapshot) => snapshot.unavailable.push("sofa")),
    "an object in an unavailable room": onSnapshot((snapshot) => snapshot.unavailable.push("study")),
  },
  avoidable: {
    "a room to avoid that has no outline": onProposal((proposal, { map }) => {
      proposal.constraints.avoid.push("attic");
      map.rooms.push({ id: "attic", type: "Attic", objects: [], aliases: [] });
    }),
  },
  "route-start": {
    "a route from elsewhere": onProposal((proposal) => set(proposal.legs[0].points[0], { y: 0.3 })),
    "a gap between legs": onProposal((proposal) => set(proposal.legs[1].points[0], { x: 2.8 })),
  },
  "route-end": {
    "a route to another place": onProposal((proposal) => set(proposal.legs[1], { stopId: "tv" })),
    "a route into the object": onProposal((proposal) => proposal.legs[1].points.push({ x: 2.2, y: -0.5 })),
    "a room with no position": onProposal((proposal, { map }) => {
      proposal.legs[1].stopId = "attic";
      map.rooms.push({ id: "attic", type: "Attic", objects: [], aliases: [] });
    }),
  },
  walls: {
    "a route through a wall": walled({ x: 1, y: -5 }, { x: 1, y: 5 }),
    "a body that grazes a wall's end": walled({ x: 0.6, y: 0.5 }, { x: 0.6, y: 5 }),
  },
  "keep-out": {
    "a route through a thin wall": zoned(keepOut("wall", 1, -5, 1.01, 5)),
    "a body that grazes a corner": zoned(keepOut("corner", 0.2, 0.7, 1, 2)),
    "a stop inside a zone": zoned(keepOut("around", 1.5, 0.5, 4, 3)),
    "a policy's zone": policyWith({ zones: [keepOut("wall", 1, -5, 1.01, 5)] }),
    "a route through a room to avoid": onProposal((proposal) =>
      proposal.constraints.avoid.push("living_room"),
    ),
    "a long way out of a zone": zoned(keepOut("start", -0.3, -0.3, 0.3, 0.3)),
  },
  rooms: {
    "a route through a closed room": roomOnTheWay({}, ["store"]),
    "a route through a private room": roomOnTheWay({ private: true }, []),
  },
  speed: {
    "more than the robot's speed": onProposal((proposal) => set(proposal, { maxSpeedMps: 0.31 })),
    "more than the policy's speed": policyWith({ max_speed_mps: 0.2 }),
    "more than the board's speed": onSnapshot(({ motion }) => set(motion, { topSpeedMps: 0.2 })),
    "full speed, asked to go slowly": onProposal((proposal) => set(proposal.constraints, { slow: true })),
  },
};

test("a good proposal passes every check, and its permit is what was proposed", () => {
  const trial = goodCase({
    map: {
      zones: [
        keepOut("stairs", 8, 8, 9, 9),
        { ...keepOut("rug", 1, 0, 2, 1), kind: "speed", max_speed_mps: 0.1 },
      ],
    },
  });
  const verdict = verdictOn(trial);
  assert.deepEqual(withVerdict(verdict, "passed"), Object.keys(FAULTS));
  assert.deepEqual(
    Object.keys(FAULTS),
    GATE_CHECKS.map((check) => check.name),
  );
  const { legs, maxSpeedMps, keepOut: zones, slowZones } = permitSchema.parse(verdict.permit);
  assert.deepEqual([legs, maxSpeedMps], [trial.proposal.legs, 0.3]);
  assert.deepEqual(zones, [{ id: "stairs", outline: box(8, 8, 9, 9), leaving: false }]);
  assert.deepEqual(slowZones, [{ outline: box(1, 0, 2, 1), maxSpeedMps: 0.1 }]);
});

for (const [check, faults] of Object.entries(FAULTS)) {
  for (const [name, plant] of Object.entries(faults)) {
    test(`${name} is refused by ${check}, and gets a permit without it`, () => {
      const trial = goodCase();
      plant(trial);
      const verdict = verdictOn(trial);
      assert.deepEqual([verdict.granted, verdict.check], [false, check]);
      assert.equal(verdict.renewable, check.startsWith("same-") || check === "rooms");
      assert.equal(verdictOn(trial, [check]).granted, true);
    });
  }
}

test("a review needs no approval, and makes no permit", () => {
  const { proposal, snapshot } = goodCase();
  const verdict = GATE.review(proposal, snapshot);
  assert.deepEqual([verdict.granted, verdict.permit], [true, undefined]);
});

test("what is not a proposal at all is refused, not thrown at", () => {
  for (const junk of [null, "go", 7, {}, { legs: [{}] }]) {
    assert.equal(GATE.authorise(junk, undefined, goodCase().snapshot).check, "well-formed");
  }
});

test("the limits are met exactly, and a room is a place", () => {
  const config = {
    policy: { calibration_valid_days: 30, slow_speed_mps: 0.2, places: { allow: ["hall", "study"] } },
    calibration: { date: "2026-05-02" },
  };
  const trial = goodCase({ config, stops: ["study", "coat_rack"] });
  set(trial.proposal, { maxSpeedMps: 0.2, madeAtS: -20, constraints: { slow: true, avoid: ["tv"] } });
  waived({})(trial);
  assert.equal(verdictOn(trial).granted, true);
});

const POSE_CHECKS = ["same-pose", "waiver", "route-start", "keep-out"];
const MOTION_CHECKS = ["armed", "idle", "same-pose", "waiver", "sensors", "route-start", "keep-out", "speed"];
const FAILED_SOURCES = [
  ["a stale motion report", ({ motion }) => set(motion, { atS: 99.4 }), MOTION_CHECKS],
  ["a motion report from the future", ({ motion }) => set(motion, { atS: 101 }), MOTION_CHECKS],
  ["a silent board", ({ motion }) => set(motion.board, { ready: false }), MOTION_CHECKS],
  ["an untrusted pose", ({ motion }) => set(motion, { poseTrusted: false }), POSE_CHECKS],
  ["a pose of NaN", ({ motion }) => set(motion.pose, { y: Number.NaN }), POSE_CHECKS],
  [
    "a silent position source",
    ({ motion }) => motion.inputs.push({ source: "position", problem: "old" }),
    ["same-pose", "waiver", "sensors", "route-start", "keep-out"],
  ],
  [
    "a silent range sensor",
    ({ motion }) =>
      motion.inputs.push({ source: "bumper", problem: null }, { source: "obstacles", problem: "old" }),
    ["sensors"],
  ],
  ["a dead model", (snapshot) => set(snapshot, { modelId: null }), ["same-model"]],
  [
    "an undated calibration",
    ({ policy }) => set(policy, { calibration_valid_days: 9 }),
    ["calibration", "keep-out", "same-calibration"],
  ],
  [
    "a clock that is behind the calibration",
    (snapshot) =>
      set(set(snapshot, { calibratedAtMs: TODAY_MS + DAY_MS }).policy, { calibration_valid_days: 9 }),
    ["calibration", "keep-out", "same-calibration"],
  ],
];

for (const [name, fail, unknown] of FAILED_SOURCES) {
  test(`${name} makes every check that relies on it unknown`, () => {
    const trial = goodCase();
    fail(trial.snapshot);
    const verdict = verdictOn(trial);
    assert.deepEqual([verdict.granted, verdict.renewable], [false, false]);
    assert.deepEqual(withVerdict(verdict, "unknown").sort(), unknown.toSorted());
  });
}

test("a robot that starts in a zone may leave it, but not on a waiver, through it, or to come back", () => {
  const inZone = (zone) => goodCase({ map: { zones: [zone] }, stops: ["desk"] });
  const zone = keepOut("start", -0.5, -0.5, 0.3, 0.5);
  assert.equal(verdictOn(inZone(zone)).permit.keepOut[0].leaving, true);
  const refusalOf = (trial, plant) => {
    plant(trial);
    return verdictOn(trial).check;
  };
  assert.equal(refusalOf(inZone(zone), waived({})), "waiver");
  assert.equal(
    refusalOf(
      inZone(zone),
      onProposal(({ legs }) => legs[0].points.splice(2, 0, { x: 0, y: 0 })),
    ),
    "keep-out",
  );
  const through = onProposal(({ legs }) =>
    set(legs[0], { points: [{ x: 0, y: 0 }, { x: 0.8, y: 0 }, legs[0].points.at(-1)] }),
  );
  assert.equal(refusalOf(inZone(keepOut("wall", 0.1, -2, 0.12, 2)), through), "keep-out");
  const parked = goodCase({ stops: ["hall"] });
  assert.equal(refusalOf(parked, zoned(zone)), "keep-out");
});

function underWay(legsDone: number, pose, options = {}) {
  const trial = goodCase(options);
  const trip = { proposal: trial.proposal, permit: verdictOn(trial).permit, legsDone };
  set(trial.snapshot.motion, { state: "moving", pose: { ...pose, heading: 0 } });
  return { snapshot: trial.snapshot, recheck: () => GATE.revalidate(trip, trial.snapshot) };
}

test("a trip under way is judged on what is left of it", () => {
  const { snapshot, recheck } = underWay(1, { x: 2.6, y: 1 });
  snapshot.unavailable.push("desk");
  snapshot.map.zones = [keepOut("behind", 1, -5, 1.01, 5)];
  snapshot.policy.max_speed_mps = 0.2;
  assert.deepEqual(recheck().added, {
    maxSpeedMps: 0.2,
    keepOut: [{ id: "behind", outline: box(1, -5, 1.01, 5), leaving: false }],
    slowZones: [],
  });
  snapshot.map.objects = HOME.objects.map((object) => ({ ...object, position: { x: 9, y: 9 } }));
  assert.equal(recheck().check, "route-end");
});

test("a new zone ahead of or over a moving robot ends its trip, and one that it is leaving does not", () => {
  const start = keepOut("start", -0.5, -0.5, 0.3, 0.5);
  for (const [zone, granted] of [
    [start, true],
    [keepOut("ahead", 1, -5, 1.01, 5), false],
    [keepOut("over", -1, -1, 0.4, 1), false],
  ]) {
    const { snapshot, recheck } = underWay(0, { x: 0.1, y: 0 }, { map: { zones: [start] } });
    snapshot.map.zones.push(zone);
    assert.equal(recheck().granted, granted, zone.id);
  }
});
