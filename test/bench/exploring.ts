// Explorations in the simulator, on real floor plans, and then trips on a map that one of them made.
//   npm run bench:exploring [-- RUNS [SEED [house|depot]]]
// Prints two lines of JSON for each building, and exits with 1 if one misses its target.
import assert from "node:assert/strict";
import { WEAR } from "../../drivers/simulator/wear.ts";
import { explored } from "../support/explorations.ts";
import { PLANS, randomTrips, skip } from "../support/random-trips.ts";

const LEAST_SHARE = 0.98;
/** The depot is 30 m long, and the robot may start at either end. */
const POLICY = { mapping: { within_m: 40 } };

assert.ok(!skip, `This ${skip}.`);
const [count = 20, firstSeed = 1] = process.argv.slice(2, 4).map(Number);
for (const [name, plan] of Object.entries(PLANS)) {
  if ((process.argv[4] ?? name) !== name) continue;
  const runs = [];
  for (let seed = firstSeed; runs.length < count; seed += 1)
    runs.push({ seed, ...(await explored(plan, seed, { policy: POLICY })) });
  const sorted = (key) => runs.map((run) => Number(run[key].toFixed(3))).sort((a, b) => a - b);
  const failed = runs.filter(
    (run) =>
      run.outcome !== "completed" ||
      run.endsFromStartM > 1 ||
      run.share < LEAST_SHARE ||
      run.contacts.length > 0,
  );
  const result = {
    name,
    runs: count,
    leastShare: sorted("share")[0],
    contacts: runs.flatMap((run) => run.contacts).length,
    medianMinutes: sorted("minutes")[count >> 1],
    mostMinutes: sorted("minutes").at(-1),
    worstEndFromStartM: sorted("endsFromStartM").at(-1),
    worstPoseErrorM: sorted("poseErrorM").at(-1),
    worstHeadingErrorRad: sorted("turnedRad").at(-1),
    failed: failed.map(({ seed, text, share, contacts }) => ({ seed, text, share, contacts })),
  };
  console.log(JSON.stringify(result));
  const terms = {
    plan,
    believed: runs[0].plan,
    position: "lidar",
    wear: WEAR.rough,
    people: 3,
    seed: firstSeed,
  };
  const { trips, armings } = await randomTrips({ ...terms, count: 5 * count });
  const missed = trips.filter(({ outcome, contacts }) => outcome !== "arrived" || contacts.length > 0);
  console.log(JSON.stringify({ name, trips: trips.length, armings, missed }));
  if (failed.length + missed.length > 0) process.exitCode = 1;
}
