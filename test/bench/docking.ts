// Dockings from random starts in the small house, ten for each robot and dock.
//   npm run bench:docking [-- DOCKINGS [FIRST_SEED]]
// Prints JSON, and exits with 1 unless 99% charge and none is claimed falsely.
import assert from "node:assert/strict";
import { dockings } from "../support/dockings.ts";
import { PLANS, skip } from "../support/random-trips.ts";

const EACH = 10;

assert.ok(!skip, `This ${skip}.`);
const [count = 500, firstSeed = 1] = process.argv.slice(2).map(Number);
const results = [];
for (let seed = firstSeed; results.length < count; seed += 1)
  results.push(...(await dockings(PLANS.house, seed, EACH)));

const docked = results.filter(({ outcome, isCharging }) => outcome === "completed" && isCharging);
const spread = (valueIn) => {
  const sorted = docked.map(valueIn).sort((a, b) => a - b);
  return [sorted[sorted.length >> 1], sorted.at(-1)].map((value) => Number(value.toFixed(1)));
};
const report = {
  dockings: results.length,
  charging: docked.length,
  byTry: [1, 2, 3].map((tries) => docked.filter((one) => one.tries === tries).length),
  claimedFalsely: results.filter(({ outcome, isCharging }) => outcome === "completed" && !isCharging).length,
  withContact: results.filter(({ contacts }) => contacts > 0).length,
  medianAndWorst: {
    asideMm: spread(({ asideM }) => 1000 * asideM),
    offDeg: spread(({ offRad }) => (180 * offRad) / Math.PI),
  },
  failed: results.filter((one) => !docked.includes(one) || one.contacts > 0),
};
console.log(JSON.stringify(report, null, 2));
process.exitCode =
  docked.length >= 0.99 * results.length && report.claimedFalsely + report.withContact === 0 ? 0 : 1;
