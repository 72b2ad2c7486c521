import assert from "node:assert/strict";
import { test } from "node:test";
import { box, ROBOT, windingLeg } from "../support/permits.ts";
import { rangesTo, seededRandom, virtualRig } from "../support/virtual-rig.ts";

const SEEDS = 150;

test("from any moment of any trip, a dead or reversed encoder is driven for a second at most, or 15 cm from rest", () => {
  let stops = 0;
  for (let seed = 1; seed <= SEEDS; seed += 1) {
    const random = seededRandom(seed);
    const rig = virtualRig();
    // Some limits lie inside the dead band.
    const slowZones = [{ outline: box(-9, -9, 9, 9), maxSpeedMps: random(0.02, 0.3) }];
    rig.setOff({ legs: [windingLeg(random)], slowZones }, random(0, 8));
    const side = random() < 0.5 ? "left" : "right";
    rig.simulator[side].encoderGain = random() < 0.5 ? 0 : -1;
    const heard = rig.commands.length;
    const wheel = rig.watchWheel(side);
    const outcome = rig.finish();
    rig.link.advance(1);

    const driven = rig.commands
      .slice(heard)
      .filter(({ leftMps, rightMps }) => leftMps !== 0 || rightMps !== 0);
    const isFromRest = wheel.hasStood && wheel.rollingS <= 1 && wheel.fromRestM <= 0.15;
    // A config allows no limit below the crawl. There, the budget is the travel of a second at a crawl.
    const budgetS = Math.max(1, 0.05 / slowZones[0].maxSpeedMps);
    assert.ok(driven.length * 0.02 <= budgetS || isFromRest, `seed ${seed}: ${driven.length} ticks`);
    if (outcome === "completed") continue;
    assert.match(rig.link.status().stop.detail, new RegExp(`${side} wheel`), `seed ${seed}`);
    stops += 1;
  }
  assert.ok(stops > SEEDS / 2);
});

test("on any route, the body touches nothing that the sensor sees", () => {
  let holds = 0;
  for (let seed = 1; seed <= SEEDS; seed += 1) {
    const random = seededRandom(seed);
    const robot = { ...ROBOT, max_speed_mps: random(0.2, 0.9) };
    const rig = virtualRig({ robot, inputs: { obstacles: {} } });
    const route = windingLeg(random);
    const things = route.points
      .map(({ x, y }) => ({ x: x + random(-0.4, 0.4), y: y + random(-0.4, 0.4) }))
      .filter(({ x, y }) => Math.hypot(x, y) > 0.2);
    let ticks = 0;
    rig.sensor("obstacles", () => {
      const ranges = rangesTo(rig.simulator.truePose, things);
      assert.ok(
        ranges.every(({ rangeM }) => rangeM > ROBOT.radius_m),
        `seed ${seed}`,
      );
      ticks += 1;
      return ticks % 15 === 1 && { ranges };
    });
    rig.setOff({ legs: [route] }, 0);
    rig.link.advanceUntil(() => rig.link.status().trip?.holding !== false, 100);
    rig.link.advance(1);
    assert.equal(rig.link.status().stop, null, `seed ${seed}`);
    holds += rig.ofType("hold").length;
  }
  assert.ok(holds > SEEDS / 4);
});
