import assert from "node:assert/strict";
import { test } from "node:test";
import { pathLengthM } from "../../../daemon/core/geometry/geometry.ts";
import { routeToPoint } from "../../../daemon/core/planner/floor-routes.ts";
import { searchGrid } from "../../../daemon/core/planner/grid-search.ts";
import { configurationSpaceOf, routeOn } from "../../../daemon/site/tables/floors.ts";
import { comparedDistances, shareOfTolerance } from "./reference.ts";
import { furnished, leastGapM, movingAi, NEEDS_DATA, ROS_MAPS, seeded, spotOn } from "./samples.ts";
import { RADIUS_M, siteOn, tripOn } from "./trips.ts";

test("on Moving AI's rooms, the search is optimal and a route is within 10% of it", NEEDS_DATA, () => {
  const { map, grid, scenarios } = movingAi(0.5);
  const space = configurationSpaceOf(map, { radiusM: 0.2 });
  for (const { from, to, optimumM } of scenarios.filter(
    (_, index) => index % (index < 200 ? 10 : 250) === 0,
  )) {
    assert.ok(
      Math.abs(pathLengthM(searchGrid(space, space.cellAt(from), space.cellAt(to), 0)) - optimumM) < 1e-4,
    );
    const route = routeToPoint(space, from, to);
    assert.ok(pathLengthM(route) <= 1.1 * optimumM);
    assert.ok(leastGapM(grid, route, 0.25) > 0.2);
  }
});

for (const [name, layers] of Object.entries(ROS_MAPS)) {
  test(`the ${name} routes clear of its walls`, NEEDS_DATA, () => {
    const { map } = furnished(layers, 1, RADIUS_M);
    const from = spotOn(configurationSpaceOf(map, { radiusM: RADIUS_M }), seeded(4));
    const route = routeOn(map, { radiusM: RADIUS_M }, from, "box_0");
    assert.ok(pathLengthM(route) > 0);
    assert.ok(leastGapM(map.grid, route, 0.25) > RADIUS_M);
  });
}

test(
  "the gate permits the tables' routes in the small house, from wherever the robot stands",
  NEEDS_DATA,
  () => {
    const site = siteOn(furnished(ROS_MAPS["small house"], 20, RADIUS_M).map);
    const random = seeded(5);
    for (let index = 0; index < 20; index++) {
      const { x, y } = spotOn(site.map.tables.space, random);
      const from = { x: x + 0.2 * (random() - 0.5), y: y + 0.2 * (random() - 0.5) };
      assert.equal(tripOn(site, from, [`box_${index}`, `box_${19 - index}`]).refusal, undefined);
    }
  },
);

test("table distances are within 3% or 15 cm of the true ones", NEEDS_DATA, () => {
  const { tables } = siteOn(furnished(ROS_MAPS.sandbox, 20, RADIUS_M).map).map;
  const pairs = ["box_0", "box_1"].flatMap((id) => comparedDistances(tables, id, 300, seeded(6)));
  assert.ok(Math.max(...pairs.map(shareOfTolerance)) <= 1);
});
