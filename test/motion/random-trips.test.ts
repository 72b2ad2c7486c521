// Small samples of what `npm run bench:trips` runs in full.
import assert from "node:assert/strict";
import { test } from "node:test";
import { WEAR } from "../../drivers/simulator/wear.ts";
import { NOISE, PLANS, randomTrips, skip } from "../support/random-trips.ts";

async function sample(terms) {
  const result = await randomTrips({ plan: PLANS.house, seed: 7, ...terms });
  assert.deepEqual(
    result.trips.flatMap((trip) => trip.contacts),
    [],
  );
  return { ...result, outcomes: [...new Set(result.trips.map((trip) => trip.outcome))].sort() };
}

test("with position fixes, slipping wheels arrive through doors, with no halt on the way", {
  skip,
}, async () => {
  const { outcomes, trips } = await sample({ position: "fixes", wear: WEAR.rough, count: 12 });
  assert.deepEqual(outcomes, ["arrived"]);
  assert.ok(trips.every((trip) => trip.halts === 1));
});

test("on odometry alone, short trips arrive, and long ones ask before the error outgrows its bound", {
  skip,
}, async () => {
  const { outcomes, trips } = await sample({ position: "odometry", count: 30 });
  assert.deepEqual(outcomes, ["arrived", "drift"]);
  assert.deepEqual(
    trips.filter((trip) => trip.outcome !== "arrived" && trip.lengthM < 5),
    [],
  );
  const overM = Math.max(...trips.map((trip) => trip.overUncertaintyM));
  assert.ok(overM < 2 * NOISE.placing.m, `${overM}`);
});

test("with a lidar, trips in a row among people need one arming and no position", { skip }, async () => {
  const { outcomes, trips, armings } = await sample({
    position: "lidar",
    wear: WEAR.rough,
    people: 4,
    count: 6,
  });
  assert.deepEqual([outcomes, armings], [["arrived"], 1]);
  assert.ok(trips.some((trip) => trip.holds > 0));
});
