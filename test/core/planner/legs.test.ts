import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM, pathLengthM } from "../../../daemon/core/geometry/geometry.ts";
import { planLegs } from "../../../daemon/core/planner/legs.ts";
import { restrictionsOf } from "../../../daemon/core/world/zones.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { keepOut } from "../../support/home.ts";

const LAMP = { id: "lamp", type: "lamp", position: { x: 4, y: 0 } };

function plan(stop: string, start, { zones = [], rooms = [] } = {}) {
  const { places, document } = prepareMap({ rooms, objects: [LAMP], zones });
  return planLegs([stop], start, { places, restrictions: restrictionsOf(document, [], []), radiusM: 0.17 });
}

test("on open floor the route is straight, and ends 0.55 m short of the object, facing it", () => {
  const [{ points, facingRad }] = plan("lamp", { x: 4, y: -3 }).legs;
  assert.equal(points.length, 2);
  assert.ok(distanceM(points[1], { x: 4, y: -0.55 }) < 1e-9);
  assert.ok(Math.abs(facingRad - Math.PI / 2) < 1e-9);
});

test("a robot that is beside the object only turns, and one on top of it steps back", () => {
  assert.equal(plan("lamp", { x: 3.5, y: 0 }).legs[0].points.length, 1);
  assert.ok(distanceM(plan("lamp", LAMP.position).legs[0].points.at(-1), LAMP.position) > 0.5);
});

test("it goes round the nearer end of a wall", () => {
  const [{ points }] = plan("lamp", { x: 0, y: 0 }, { zones: [keepOut("wall", 2, -5, 2.1, 1)] }).legs;
  assert.ok(points.some(({ y }) => y > 1.5));
  assert.ok(pathLengthM(points) < 5);
});

test("it takes a door that is only a little wider than the robot, and no narrower one", () => {
  const walled = (halfDoorM) => [
    keepOut("north", 2, halfDoorM, 2.1, 2),
    keepOut("south", 2, -2, 2.1, -halfDoorM),
    keepOut("top", 2, 2, 6, 2.1),
    keepOut("bottom", 2, -2.1, 6, -2),
    keepOut("back", 6, -2, 6.1, 2),
  ];
  assert.ok(plan("lamp", { x: 0, y: 2 }, { zones: walled(0.42) }).legs);
  assert.equal(plan("lamp", { x: 0, y: 2 }, { zones: walled(0.3) }).unreachable, "lamp");
});

test("a room is reached on its own floor, and not on top of its only object", () => {
  const outline = [
    [0, 0],
    [6, 0],
    [6, 1],
    [1, 1],
    [1, 6],
    [0, 6],
  ].map(([x, y]) => ({ x, y }));
  const rooms = [
    { id: "bend", type: "Corridor", outline },
    { id: "nook", type: "Nook", objects: ["lamp"] },
    { id: "void", type: "Void" },
  ];
  const endOf = (id) => plan(id, { x: 0, y: 0 }, { rooms }).legs[0].points.at(-1);
  assert.equal(endOf("bend").x, 0.5);
  assert.ok(distanceM(endOf("nook"), LAMP.position) > 0.5);
  assert.match(plan("void", { x: 0, y: 0 }, { rooms }).reason, /no position/);
});
