// Seeded robots on each board's emulator, under the real driver. The figures do not depend on the machine.
//   npm run bench:motors [-- ROBOTS [FIRST_SEED [BOARD]]]
// Prints JSON, and exits with 1 if a board misses a target.
import assert from "node:assert/strict";
import { TRIED } from "../../daemon/core/contract/motors.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { BOARDS, drawRobot } from "../support/emulated-robot.ts";
import { firstTrip } from "../support/house-errand.ts";
import { armedRig, fromRest, warmUp, whileMoving } from "../support/motor-trials.ts";
import { furnished, PLANS, skip } from "../support/random-trips.ts";

const encoders =
  (...gains) =>
  (rig, dice) => {
    const sides = dice.pick([gains, gains.toReversed()]);
    for (const [side, wheel] of rig.firmware.wheels.entries()) wheel.encoderGain = sides[side];
  };
const ONE_ENCODER = [encoders(0, 1), encoders(-1, 1)];
const BOTH_ENCODERS = [encoders(0, 0), encoders(-1, -1)];

/** Each robot meets every fault once. Every other one has driven before, and so knows its motors. */
const FAULTS = {
  encodersWhileMoving: {
    play: whileMoving,
    kinds: [...ONE_ENCODER, ...BOTH_ENCODERS],
    cause: "wheel",
    most: { cutAfterS: 1 },
  },
  oneEncoderFromRest: { play: fromRest, kinds: ONE_ENCODER, cause: "wheel", most: { bodyM: 0.15 } },
  // With no wheel to learn from, this is reported and has no target.
  bothEncodersFromRest: { play: fromRest, kinds: BOTH_ENCODERS, cause: "wheel", most: {} },
  stopRequest: {
    play: whileMoving,
    kinds: [(rig) => rig.link.requestStop("A test.")],
    cause: "operator",
    most: { cutAfterS: 0.1 },
  },
  deadHost: {
    play: whileMoving,
    kinds: [(rig) => Object.assign(rig.link, { motionFrozen: true, supervisorFrozen: true })],
    most: { bodyM: 0.75 },
  },
};

function countsOf(values: string[]) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

const worstOf = (results, key) => Number(Math.max(...results.map((result) => result[key])).toFixed(3));

function playFault({ play, kinds, cause, most }, board: string, seeds: number[]) {
  const results = seeds.map((seed) => {
    const [rig, dice] = [armedRig(drawRobot(board, seed)), new Dice(seed, "fault")];
    if (seed % 2) warmUp(rig);
    return { seed, ...play(rig, dice, () => dice.pick(kinds)(rig, dice)) };
  });
  const isMissed = (result) =>
    result.cause !== cause ||
    !result.isAtRest ||
    result.stopUnconfirmed ||
    Object.entries(most).some(([key, limit]) => !(result[key] <= limit + 1e-9));
  return {
    missedSeeds: results.filter(isMissed).map(({ seed }) => seed),
    worst: Object.fromEntries(["cutAfterS", "bodyM", "wheelM"].map((key) => [key, worstOf(results, key)])),
    wheelsOver15Cm: results.filter(({ wheelM }) => wheelM > 0.15).length,
    posesLost: results.filter(({ poseTrusted }) => !poseTrusted).length,
  };
}

assert.ok(!skip, `This ${skip}.`);
const [count = 500, firstSeed = 1, only] = process.argv.slice(2);
const seeds = Array.from({ length: Number(count) }, (_, index) => Number(firstSeed) + index);
const house = furnished({ plan: PLANS.house, position: "fixes" }, new Dice(1, "house"));
const results = [];
for (const board of only ? [only] : Object.keys(BOARDS)) {
  const trips = [];
  for (const seed of seeds)
    trips.push({ seed, ...(await firstTrip(drawRobot(board, seed), house, new Dice(seed, "trip"))) });
  const failed = trips.filter(({ outcome }) => outcome !== "arrived");
  const tripsWithContact = trips.filter(({ contacts }) => contacts.length > 0).length;
  const faults = Object.entries(FAULTS).map(([name, fault]) => [name, playFault(fault, board, seeds)]);
  results.push({
    board,
    passed:
      failed.length <= 0.005 * trips.length &&
      tripsWithContact === 0 &&
      faults.every(([, { missedSeeds }]) => missedSeeds.length === 0),
    outcomes: countsOf(trips.map(({ outcome }) => outcome)),
    tripsWithContact,
    worstMissM: worstOf(trips, "missM"),
    failed: failed.slice(0, 10).map(({ seed, detail }) => `${seed}: ${detail}`),
    ...Object.fromEntries(faults),
  });
}
console.log(JSON.stringify({ TRIED, results }, null, 2));
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
