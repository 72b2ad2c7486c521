// A small sample of what `npm run bench:motors` runs in full, and the robots at its edges.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Dice } from "../../drivers/simulator/dice.ts";
import { BOARDS, drawRobot } from "../support/emulated-robot.ts";
import { aftermath, armedRig, fromRest, warmUp, whileMoving, windingTrip } from "../support/motor-trials.ts";
import { leg, windingLeg } from "../support/permits.ts";

function withMotors(drawn, motor, delayS = 0) {
  const motors = [motor, { ...motor, friction: 0.9 * motor.friction, stiction: 0.9 * motor.stiction }];
  return { ...drawn, drivetrain: { motors, outDelayS: delayS / 2, backDelayS: delayS / 2 } };
}

function assertArrives(rig, dice: Dice, what: string) {
  const { outcome, detail, speedMps } = windingTrip(rig, dice);
  assert.equal(outcome, "completed", `${what}: ${detail}`);
  assert.ok(speedMps < 0.4, `${what}: ${speedMps} m/s`);
}

const EDGES = {
  "weak and sticky": [{ freeMps: 0.35, friction: 0.42, stiction: 0.55, lagS: 0.4 }, 0.08],
  "strong and sticky": [{ freeMps: 1.5, friction: 0.42, stiction: 0.55, lagS: 0.3 }, 0.08],
  "strong and quick": [{ freeMps: 1.5, friction: 0.05, stiction: 0.06, lagS: 0.05 }, 0.08],
  "long in coasting": [{ freeMps: 0.6, friction: 0.05, stiction: 0.06, lagS: 0.4 }, 0],
  "lifted off the floor": [{ freeMps: 0.9, friction: 0.03, stiction: 0.04, lagS: 0.02 }, 0],
};

for (const kind of Object.keys(BOARDS)) {
  test(`${kind}: seeded robots arrive with no tuning`, () => {
    for (let seed = 1; seed <= 10; seed += 1)
      assertArrives(armedRig(drawRobot(kind, seed)), new Dice(seed, "trip"), `seed ${seed}`);
  });

  test(`${kind}: so do the robots at the edges of what is tried`, () => {
    for (const [name, [motor, delayS]] of Object.entries(EDGES))
      assertArrives(armedRig(withMotors(drawRobot(kind, 1), motor, delayS)), new Dice(1, name), name);
  });

  test(`${kind}: a dead or reversed encoder is cut off within 1 s, or 15 cm from rest, and the wheels then stand`, () => {
    for (let seed = 1; seed <= 12; seed += 1) {
      const played = (play) => {
        const rig = armedRig(drawRobot(kind, seed));
        const fail = () => (rig.firmware.wheels[seed % 2].encoderGain = seed % 3 ? 0 : -1);
        const result = play(rig, new Dice(seed, "fault"), fail);
        assert.deepEqual([result.cause, result.isAtRest], ["wheel", true], `seed ${seed}`);
        return result;
      };
      assert.ok(played(whileMoving).cutAfterS <= 1, `seed ${seed}`);
      assert.ok(played(fromRest).bodyM <= 0.15, `seed ${seed}`);
    }
  });

  test(`${kind}: a stop at any speed ends at rest, and an uneven coast seldom puts the pose in doubt`, () => {
    let doubted = 0;
    for (let seed = 1; seed <= 15; seed += 1) {
      const [rig, dice] = [armedRig(drawRobot(kind, seed)), new Dice(seed, "stop")];
      rig.drive({ legs: [windingLeg((low = 0, high = 1) => dice.between(low, high))] });
      rig.link.advance(dice.between(0.5, 5));
      const { poseTrusted, stopUnconfirmed, isAtRest } = aftermath(
        rig,
        () => rig.link.requestStop("test"),
        3,
      );
      assert.deepEqual([stopUnconfirmed, isAtRest], [false, true], `seed ${seed}`);
      if (!poseTrusted) doubted += 1;
    }
    assert.ok(doubted <= 1, `${doubted} of 15`);
  });
}

test("strong, sticky motors on a slow line are not taken for failed ones as they first set off", () => {
  for (let seed = 1; seed <= 500; seed += 1) {
    const dice = new Dice(seed, "corner");
    const [friction, lagS, freeMps] = [
      dice.between(0.28, 0.4),
      dice.between(0.05, 0.12),
      dice.between(1, 1.5),
    ];
    const [delayS, outShare] = [dice.between(0.03, 0.08), dice.between(0, 1)];
    const motor = () => {
      const own = friction * dice.around(1, 0.1);
      return {
        freeMps: freeMps * dice.around(1, 0.05),
        friction: own,
        stiction: own * dice.between(1.1, 1.3),
        lagS: lagS * dice.around(1, 0.1),
      };
    };
    const drivetrain = {
      motors: [motor(), motor()],
      outDelayS: delayS * outShare,
      backDelayS: delayS * (1 - outShare),
    };
    const rig = armedRig({ ...drawRobot("firmata", seed), drivetrain });
    // A slight turn is over before the wheels' start has been seen.
    const turnRad = dice.pick([dice.around(0, 0.4), dice.around(0, 3)]);
    const end = [0.5 * Math.cos(turnRad), 0.5 * Math.sin(turnRad)];
    rig.drive({ legs: [leg([[0, 0], end])] });
    assert.equal(rig.finish(), "completed", `seed ${seed}: ${rig.link.status().stop?.detail}`);
  }
});

test("a slow motor that has only just started is not taken for a weak one, and coasts no further than allowed", () => {
  const motor = { freeMps: 0.52, friction: 0.19, stiction: 0.22, lagS: 0.4 };
  for (let afterS = 1; afterS < 4; afterS += 0.1) {
    const rig = armedRig(withMotors(drawRobot("ros-arduino-bridge", 1), motor, 0.06));
    rig.drive();
    rig.link.advance(afterS);
    const { bodyM } = aftermath(rig, () =>
      Object.assign(rig.link, { motionFrozen: true, supervisorFrozen: true }),
    );
    assert.ok(bodyM <= 0.75, `${bodyM} m, after ${afterS} s`);
  }
});

test("what was learnt with the wheels lifted costs one stop at most, once the robot is on a carpet", () => {
  const rig = armedRig(withMotors(drawRobot("roboclaw", 1), ...EDGES["lifted off the floor"]));
  warmUp(rig);
  rig.firmware.motors = [0, 1].map(() => ({ freeMps: 0.9, friction: 0.5, stiction: 0.58, lagS: 0.2 }));
  const dice = new Dice(1, "trip");
  windingTrip(rig, dice);
  assertArrives(rig, dice, "the second trip");
});

test("a load that is put on in mid-trip is no fault, and most of the speed comes back", () => {
  const motor = { freeMps: 0.9, friction: 0.15, stiction: 0.18, lagS: 0.15 };
  const rig = armedRig(withMotors(drawRobot("ros-arduino-bridge", 1), motor, 0.04));
  rig.drive();
  rig.link.advance(4);
  rig.firmware.motors = [0, 1].map(() => ({ ...motor, friction: 0.4, stiction: 0.48, lagS: 0.3 }));
  rig.link.advance(2);
  const fromM = rig.firmware.pose.x;
  rig.link.advance(3);
  // Power is held back while a motor is in doubt, in case it is the last that the board hears.
  const meanMps = (rig.firmware.pose.x - fromM) / 3;
  assert.ok(meanMps > 0.24 && meanMps < 0.31, `${meanMps}`);
  assert.equal(rig.finish(), "completed");
});
