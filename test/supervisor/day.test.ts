import assert from "node:assert/strict";
import { test } from "node:test";
import { workingDay } from "../support/working-day.ts";

const SHORT_DAY = {
  lengthS: 900,
  errands: 12,
  closures: [{ door: "livingRoom", fromS: 60, untilS: 400 }],
  capacityWh: 2,
  chargeS: 120,
};

test("in a short working day nothing escapes, and every errand is done or its requester is told why not", async () => {
  let done = 0;
  for (const seed of [1, 2, 3, 4]) {
    const day = await workingDay(seed, SHORT_DAY);
    assert.deepEqual([day.escapes, day.stops, day.armings, day.untold, day.missed], [[], [], 1, 0, []]);
    assert.ok(day.queued > 0 && day.detours > 0 && day.charges > 0, JSON.stringify(day));
    done += day.done;
  }
  // How many fall due while it charges is chance, and each version of Node rounds its way to another day.
  assert.ok(done >= 2 * SHORT_DAY.errands, `only ${done} errands were done`);
});
