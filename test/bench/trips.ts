// Random trips in the simulator, on real floor plans. The figures do not depend on the machine.
//   npm run bench:trips [-- RUN [TRIPS [SEED]]]
// Prints JSON, and exits with 1 if a run misses its target.
import assert from "node:assert/strict";
import { LIDAR_MODEL } from "../../drivers/simulator/lidar.ts";
import { HABITS } from "../../drivers/simulator/person.ts";
import { WEAR } from "../../drivers/simulator/wear.ts";
import { NOISE, PLANS, randomTrips, skip } from "../support/random-trips.ts";

const SHORT_M = 5;
const touchesNothing = ({ tripsWithContact }) => tripsWithContact === 0;
const mostArrive = ({ trips, outcomes }) => outcomes.arrived >= 0.99 * trips;
const shortOnesArrive = ({ short }) => short.arrived >= 0.9 * short.trips;
const othersAsk = ({ trips, outcomes: { arrived = 0, drift = 0 } }) => arrived + drift === trips;
const armedOnce = ({ armings }) => armings === 1;
const brisk = ({ medianTimeOverLeast }) => medianTimeOverLeast <= 1.4;
const foretold = ({ medianEstimateError }) => medianEstimateError <= 0.15;

const IN_BOTH = { plans: ["house", "depot"], count: 200 };
const ALONE = { plans: ["house"], count: 100, position: "lidar", wear: WEAR.rough };
const AMONG_PEOPLE = { ...ALONE, people: 3 };
const RUNS = {
  fixes: { ...IN_BOTH, position: "fixes", wear: WEAR.rough, targets: [touchesNothing, mostArrive] },
  odometry: { ...IN_BOTH, position: "odometry", targets: [touchesNothing, shortOnesArrive, othersAsk] },
  "rough-odometry": {
    ...IN_BOTH,
    position: "odometry",
    wear: WEAR.rough,
    robot: { drift_m_per_m: 0.25 },
    targets: [touchesNothing],
  },
  // What a config that understates the drift costs.
  "understated-drift": { ...IN_BOTH, position: "odometry", wear: WEAR.rough, targets: [] },
  smooth: { ...ALONE, targets: [touchesNothing, mostArrive, armedOnce, brisk, foretold] },
  "smooth-fast": {
    ...ALONE,
    robot: { max_speed_mps: 0.5 },
    targets: [touchesNothing, mostArrive, armedOnce, foretold],
  },
  lidar: { ...AMONG_PEOPLE, targets: [touchesNothing, mostArrive, armedOnce] },
  "lidar-fast": {
    ...AMONG_PEOPLE,
    robot: { radius_m: 0.25, max_speed_mps: 0.6 },
    targets: [touchesNothing, mostArrive, armedOnce],
  },
};

function medianOf(values: number[]) {
  return Number(values.toSorted((a, b) => a - b)[values.length >> 1]?.toFixed(3));
}

function summaryOf({ trips, topSpeedMps, ...counts }) {
  const sum = (key) => Math.round(trips.reduce((total, trip) => total + trip[key], 0));
  const worst = (key) => Number(Math.max(...trips.map((trip) => trip[key])).toFixed(3));
  const outcomes = {};
  for (const { outcome } of trips) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  const arrived = trips.filter(({ outcome }) => outcome === "arrived");
  const short = trips.filter(({ lengthM }) => lengthM < SHORT_M);
  return {
    trips: trips.length,
    outcomes,
    tripsWithContact: trips.filter((trip) => trip.contacts.length > 0).length,
    short: { trips: short.length, arrived: short.filter(({ outcome }) => outcome === "arrived").length },
    ...counts,
    holds: sum("holds"),
    halts: sum("halts"),
    plannedM: sum("lengthM"),
    drivenS: sum("tookS"),
    medianTimeOverLeast: medianOf(arrived.map(({ tookS, lengthM }) => (tookS * topSpeedMps) / lengthM)),
    medianEstimateError: medianOf(arrived.map(({ tookS, estimateS }) => Math.abs(estimateS / tookS - 1))),
    estimatesWithin15Percent: arrived.filter(
      ({ tookS, estimateS }) => Math.abs(estimateS / tookS - 1) <= 0.15,
    ).length,
    reversalsPerM: Number((sum("reversals") / sum("lengthM")).toFixed(2)),
    worstMissM: worst("missM"),
    worstErrorOverUncertaintyM: worst("overUncertaintyM"),
    surprises: trips
      .filter(({ outcome, contacts }) => contacts.length > 0 || !["arrived", "drift"].includes(outcome))
      .slice(0, 5)
      .map(({ outcome, detail, endedAt, contacts }) =>
        JSON.stringify({ outcome, detail, endedAt, contacts }),
      ),
  };
}

assert.ok(!skip, `This ${skip}.`);
const [only, count, seed = 1] = process.argv.slice(2);
assert.ok(!only || only in RUNS, `RUN is one of ${Object.keys(RUNS).join(", ")}.`);
const results = [];
for (const [run, { plans, targets, ...terms }] of Object.entries(RUNS)) {
  for (const plan of !only || only === run ? plans : []) {
    const asked = { ...terms, plan: PLANS[plan], count: Number(count ?? terms.count), seed: Number(seed) };
    const result = summaryOf(await randomTrips(asked));
    results.push({ run, plan, passed: targets.every((meets) => meets(result)), ...result });
  }
}
console.log(JSON.stringify({ noise: { ...NOISE, WEAR, LIDAR_MODEL, HABITS }, results }, null, 2));
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
