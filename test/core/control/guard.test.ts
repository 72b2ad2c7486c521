import assert from "node:assert/strict";
import { test } from "node:test";
import { motionLimits } from "../../../daemon/core/contract/limits.ts";
import { guard } from "../../../daemon/core/control/guard/guard.ts";
import { GUARD_CHECKS } from "../../../daemon/core/control/guard/guard-checks.ts";
import { SIMULATOR_TRAITS } from "../../../drivers/simulator/simulator.ts";
import { box, leg, ROBOT } from "../../support/permits.ts";
import { seededRandom } from "../../support/virtual-rig.ts";

const fresh = () => ({ ageS: 0.1, maxAgeS: 0.4, aheadS: 0 });

function healthyFacts() {
  return {
    limits: motionLimits(ROBOT, SIMULATOR_TRAITS),
    boardProblem: null,
    countsAgeS: 0.02,
    encoderLeap: null,
    wheels: {
      left: { drivenS: 0.02, gainedM: 0, isRolling: true, isStalled: false },
      right: { drivenS: 0.31, gainedM: 0, isRolling: false, isStalled: false },
      isPowerBounded: true,
      provenSpeedMps: 0.3,
      expectedSpeedMps: 0.3,
      unconfirmedZeroS: 0,
    },
    inputs: { position: fresh(), obstacles: fresh(), emergency_stop: fresh(), bumper: fresh() },
    lidar: { health: fresh(), locates: false, blind: null, lost: null },
    emergencyStopPressed: false,
    bumperPressed: false,
    pose: { x: 1, y: 0, heading: 0 },
    travelSinceFixM: 1,
    driftM: 0.02,
    correction: { shiftM: 0.02, turnRad: 0.01, driftM: 0.02 },
    trip: {
      command: { leftMps: 0.3, rightMps: 0.3 },
      leg: leg(
        [
          [0, 0],
          [5, 0],
        ],
        { clearanceM: 0.5 },
      ),
      bounds: {
        maxSpeedMps: 1,
        keepOut: [{ id: "stairs", outline: box(0, 1, 2, 2), leaving: false }],
        slowZones: [{ outline: box(3, -1, 4, 1), maxSpeedMps: 0.1 }],
      },
      expiresInS: 60,
      tickGapS: 0.02,
      leaseAgeS: 0.06,
      freeAheadM: 3,
      obstacleCapMps: 1,
    },
  };
}

function judge(changes: Record<string, unknown>, disabled?) {
  const facts = healthyFacts();
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split(".");
    const last = keys.pop();
    keys.reduce((parent, key) => parent[key], facts)[last] = value;
  }
  return guard(
    facts,
    GUARD_CHECKS.filter(({ name }) => !disabled?.includes(name)),
  );
}

/** A check, a fact, a value just inside its limit and one just outside. */
const LIMITS: [string, string, unknown, unknown][] = [
  ["tick", "trip.tickGapS", 0.3, 0.31],
  ["lease", "trip.leaseAgeS", 0.4, 0.41],
  ["board", "countsAgeS", 0.4, 0.41],
  ["board", "boardProblem", null, "Unplugged."],
  ["lidar-blind", "lidar.health.ageS", 0.4, 0.41],
  ["lidar-blind", "lidar.blind", null, "Covered."],
  ["lidar-lost", "lidar.lost", null, "The scan does not fit."],
  ["position-input", "inputs.position.ageS", 0.4, 0.41],
  ["obstacles-input", "inputs.obstacles.ageS", 0, null],
  ["emergency-stop-input", "inputs.emergency_stop.aheadS", 0, 0.1],
  ["bumper-input", "inputs.bumper", undefined, { ...fresh(), ageS: 5 }],
  ["emergency-stop", "emergencyStopPressed", false, true],
  ["bumper", "bumperPressed", false, true],
  ["encoder-leap", "encoderLeap", null, "Leapt."],
  ["wheel", "wheels.left.drivenS", 0.6, 0.61],
  ["wheel", "wheels.right.drivenS", 2.5, 2.51],
  ["wheel", "wheels.right.isStalled", false, true],
  ["wheel", "wheels.right.gainedM", -0.018, -0.019],
  ["standstill", "wheels.unconfirmedZeroS", 1.79, 1.81],
  ["overspeed", "wheels.provenSpeedMps", 0.46, 0.48],
  ["position-jump", "correction.shiftM", 0.31, 0.33],
  ["position-jump", "correction.turnRad", 0.7, 0.71],
  ["drift", "travelSinceFixM", 15, 15.01],
  ["drift", "driftM", 0.25, 0.26],
  ["drift", "trip.leg.clearanceM", 0.02, 0.019],
  ["permit-expiry", "trip.expiresInS", 0.01, 0],
  ["route", "pose.y", 0.15, 0.16],
  ["keep-out", "trip.bounds.keepOut.0.outline", box(0, 0.191, 2, 2), box(0, 0.189, 2, 2)],
  ["keep-out", "trip.bounds.keepOut.0.outline", box(1.37, -1, 2, 1), box(1.36, -1, 2, 1)],
  ["command", "trip.command.rightMps", 0.3, 0.301],
  ["command", "trip.bounds.maxSpeedMps", 0.3, 0.29],
  ["command", "trip.bounds.slowZones.0.outline", box(1.18, -1, 2, 1), box(1.16, -1, 2, 1)],
];

for (const [name, path, inside, outside] of LIMITS) {
  test(`"${name}" draws its line in ${path}`, () => {
    assert.deepEqual(judge({ [path]: inside }), { action: "go" });
    assert.equal(judge({ [path]: outside }).stop?.cause, name);
    assert.deepEqual(judge({ [path]: outside }, [name]), { action: "go" }, "no other check masks it");
    if (typeof inside === "number" && !path.endsWith("aheadS")) {
      assert.equal(judge({ [path]: Number.NaN }).action, "stop", "NaN must not pass");
    }
  });
}

test("every stopping check has a line above, and every source is an earlier stopping check", () => {
  const earlier = [];
  for (const { name, sources, effect } of GUARD_CHECKS) {
    assert.deepEqual(
      sources.filter((source) => !earlier.includes(source)),
      [],
      name,
    );
    if (effect === "stop") earlier.push(name);
  }
  assert.deepEqual([...new Set(LIMITS.map(([name]) => name))], earlier);
});

test("a board that runs its own loop, whose power nothing bounds, has less time to start a wheel", () => {
  const onItsOwnLoop = (drivenS) =>
    judge({ "wheels.isPowerBounded": false, "wheels.right.drivenS": drivenS });
  assert.equal(onItsOwnLoop(0.9).action, "go");
  assert.equal(onItsOwnLoop(0.91).stop.cause, "wheel");
});

test("an obstacle holds the robot, and any fault outranks that", () => {
  assert.equal(judge({ "trip.obstacleCapMps": 0.04 }).action, "hold");
  assert.equal(judge({ "trip.obstacleCapMps": Number.NaN }).action, "hold");
  assert.equal(judge({ "trip.obstacleCapMps": 0.04, bumperPressed: true }).action, "stop");
});

test("a parked robot is judged on its board and sensors, and allowed a longer silence", () => {
  const parked = { trip: null, correction: null, "wheels.unconfirmedZeroS": null };
  assert.equal(judge({ ...parked, countsAgeS: 1, travelSinceFixM: 99 }).action, "go");
  assert.equal(judge({ ...parked, countsAgeS: 1.1 }).stop.cause, "board");
  assert.equal(judge({ ...parked, emergencyStopPressed: true }).stop.cause, "emergency-stop");
  assert.equal(judge({ ...parked, "lidar.health.ageS": 3 }).action, "go");
  assert.equal(judge({ ...parked, "lidar.health.ageS": 3.1 }).stop.cause, "lidar-blind");
  assert.equal(judge({ ...parked, "lidar.blind": "Covered." }).stop.cause, "lidar-blind");
});

test("the remedy asks for a position only where no lidar can find one", () => {
  const remedyWith = (changes) => judge({ encoderLeap: "Leapt.", ...changes }).stop.remedy;
  assert.match(remedyWith({ lidar: undefined }), /--at/);
  assert.match(remedyWith({ "lidar.locates": false }), /--at/);
  assert.match(remedyWith({ "lidar.locates": true }), /`surefoot arm`/);
});

test("a narrow leg allows less straying than open floor does", () => {
  assert.equal(judge({ "pose.y": 0.1, "trip.leg.clearanceM": null }).action, "go");
  assert.equal(judge({ "pose.y": 0.1, "trip.leg.clearanceM": 0.08, driftM: 0 }).stop.cause, "route");
});

test("drift is set against the room where the robot is, less its straying, as far as it takes to brake", () => {
  const withDoorAt = (step) => ({
    "trip.leg.clearancesM": Array.from({ length: 50 }, (_, index) => (index === step ? 0.05 : 0.3)),
    "pose.x": 1.05,
    driftM: 0.1,
  });
  assert.deepEqual(
    [9, 10, 11, 12].map((step) => judge(withDoorAt(step)).stop?.cause),
    [undefined, "drift", "drift", undefined],
  );
  assert.equal(judge({ ...withDoorAt(0), driftM: 0.25 }).action, "go");
  assert.match(judge({ ...withDoorAt(0), driftM: 0.25, "pose.y": -0.1 }).stop.detail, /wall may be 0.20 m/);
});

test("only a zone that is being left may be touched", () => {
  const inside = { "trip.bounds.keepOut.0.outline": box(-5, -5, 5, 5) };
  assert.equal(judge(inside).stop.cause, "keep-out");
  assert.equal(judge({ ...inside, "trip.bounds.keepOut.0.leaving": true }).action, "go");
});

test("a disputed pose stays disputed when it has drifted too", () => {
  assert.equal(judge({ travelSinceFixM: 99 }).pose, "lost");
  assert.equal(judge({ travelSinceFixM: 99, "correction.shiftM": 2 }).pose, "disputed");
});

test("any mix of faults stops, and a check is unknown exactly when a source of it failed", () => {
  for (let seed = 1; seed <= 2000; seed += 1) {
    const random = seededRandom(seed);
    const faults = LIMITS.filter(() => random() < 0.12);
    const verdict = judge(Object.fromEntries(faults.map(([, path, , outside]) => [path, outside])));
    assert.equal(verdict.action, faults.length > 0 ? "stop" : "go", `seed ${seed}`);
    if (faults.length === 0) continue;

    const broken = faults.map(([name]) => name);
    assert.equal(verdict.stop.cause, broken[0], `seed ${seed}`);
    const found = new Map(verdict.findings.map((finding) => [finding.name, finding.verdict]));
    for (const { name, sources } of GUARD_CHECKS) {
      const isBlind = sources.some((source) => broken.includes(source));
      assert.equal(found.get(name) === "unknown", isBlind, `seed ${seed}, ${name}`);
      if (!isBlind && broken.includes(name)) assert.equal(found.get(name), "failed", `seed ${seed}, ${name}`);
    }
  }
});
