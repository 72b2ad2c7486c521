import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM, encloses, pathLengthM } from "../../../daemon/core/geometry/geometry.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { unreachablePlaces } from "../../../daemon/site/tables/floors.ts";
import { flat, SHUT_EAST, thing, wall } from "../../site/tables/flat.ts";
import { bendsRad, leastGapM } from "../../site/tables/samples.ts";
import { RADIUS_M, siteOn, tripOn } from "../../site/tables/trips.ts";
import { box, homeSite, keepOut } from "../../support/home.ts";

const SITE = siteOn(flat());
const IN_STUDY = { x: 2.4, y: 3 };

function permitted(site, from, stops, options = {}) {
  const trip = tripOn(site, from, stops, options);
  assert.equal(trip.refusal, undefined);
  return { ...trip, end: trip.route.at(-1) };
}

test("a route goes by the middle of a door, with no corner to stop at, and ends facing its object", () => {
  const { route, end, proposal } = permitted(SITE, IN_STUDY, ["fridge"]);
  assert.ok(end.x > 3.2, "on the fridge's side of the wall");
  assert.ok(Math.abs(distanceM(end, { x: 3.2, y: 3 }) - 0.55) <= 0.1);
  assert.equal(proposal.legs[0].facingRad, Math.atan2(3 - end.y, 3.2 - end.x));
  assert.ok(Math.max(...bendsRad(route)) <= 0.31);
  const clearanceM = leastGapM(SITE.map.grid, route, 1) - RADIUS_M;
  assert.ok(clearanceM > 0.22, `${clearanceM} m of the door's 0.28`);
  assert.ok(Math.abs(proposal.legs[0].clearanceM - clearanceM) < 0.005);
});

test("the nearer place is the one with less travel, whichever side its stop is on", () => {
  const { distances } = SITE.map;
  assert.ok(Math.abs(distances.distanceM(IN_STUDY, "desk") - 1.9) < 0.01);
  assert.ok(Math.abs(distances.distanceM({ x: 8.7, y: 1 }, "bed") - 0.7) < 0.01);
  assert.ok(Math.abs(distances.distanceM({ x: 7.3, y: 1 }, "bed") - 0.7) < 0.01);
  assert.ok(distances.distanceM(IN_STUDY, "fridge") > 3.5);
  assert.equal(distances.distanceM("desk", "bed"), distances.distanceM("bed", "desk"));
  assert.deepEqual(
    [distances.distanceM("desk", "desk"), distances.distanceM("desk", "piano")],
    [0, Infinity],
  );
});

test("the robot stops short of an object from either side, and stays if it is already there", () => {
  for (const from of [
    { x: 8, y: 3 },
    { x: 5, y: 1 },
    { x: 8.4, y: 0.35 },
  ]) {
    const { route, end } = permitted(SITE, from, ["bed"]);
    assert.ok(pathLengthM(route) < distanceM(from, { x: 8, y: 1 }));
    assert.equal(permitted(SITE, end, ["bed"]).route.length, 1);
  }
  assert.equal(permitted(SITE, { x: 4.5, y: 2 }, ["kitchen"]).route.length, 1);
});

test("a thing in a wall or in furniture is reached from its own side", () => {
  const sofa = { ...wall("sofa", 3.4, 2.4, 3.4, 3.2), thickness_m: 0.7 };
  const table = { ...wall("table", 1.5, 2, 1.5, 2.01), thickness_m: 1.6 };
  const objects = [thing("switch", 5.98, 3), thing("sofa", 3.4, 2.8), thing("vase", 1.5, 2)];
  const site = siteOn(flat({ walls: [sofa, table], objects }));
  assert.ok(permitted(site, { x: 6.5, y: 3 }, ["switch"]).end.x < 6);
  assert.ok(permitted(site, { x: 2.5, y: 3.4 }, ["sofa"]).end.x > 3.7);
  const gapM = distanceM(permitted(site, { x: 8, y: 3 }, ["vase"]).end, { x: 1.5, y: 2 });
  assert.ok(gapM > 0.8 + RADIUS_M && gapM < 1.3, "as near as the table allows");
});

test("a room's outline settles the side of a thing in the middle of a wall", () => {
  for (const [room, side] of [
    [1, -1],
    [2, 1],
  ]) {
    const map = flat({ objects: [thing("clock", 6, 3)] });
    map.places.get("clock").roomId = map.document.rooms[room].id;
    assert.equal(Math.sign(permitted(siteOn(map), IN_STUDY, ["clock"]).end.x - 6), side);
  }
});

test("a closed room has no route, even to a thing just behind its wall", () => {
  const map = flat({ walls: SHUT_EAST, objects: [thing("lamp", 6.15, 3)] });
  const site = siteOn(map);
  assert.match(tripOn(site, IN_STUDY, ["lamp"]).refusal, /no route to "lamp": walls close it off/);
  assert.equal(site.map.distances.distanceM(IN_STUDY, "lamp"), Infinity);
  permitted(site, { x: 8, y: 3 }, ["lamp"]);
  const ids = (start?) => unreachablePlaces(map, { radiusM: RADIUS_M }, start).map(({ id }) => id);
  assert.deepEqual(ids(), ["bed", "lamp", "bedroom"]);
  assert.deepEqual(ids({ x: 8, y: 3 }), ["desk", "fridge", "study", "kitchen"]);
});

test("a thing in a cubicle is reached by its door or not at all", () => {
  const cubicle = (size: number, ...door: number[]) =>
    wall("cubicle", 4, 2, 4, 2 + size, 4 + size, 2 + size, 4 + size, 2, ...door);
  const tripTo = (size: number, walls) =>
    tripOn(siteOn(flat({ walls, objects: [thing("toilet", 4 + size / 2, 2 + size / 2)] })), IN_STUDY, [
      "toilet",
    ]);
  assert.ok(tripTo(1, [cubicle(1)]).route.at(-1).y < 2.1);
  assert.match(tripTo(1, [cubicle(1, 4, 2)]).refusal, /no route/);
  const map = flat({ walls: [cubicle(0.4, 4, 2)], objects: [thing("toilet", 4.2, 2.2)] });
  map.document.rooms.push({ id: "wc", type: "WC", outline: box(4, 2, 4.4, 2.4), objects: ["toilet"] });
  map.places.get("toilet").roomId = "wc";
  assert.match(tripOn(siteOn(map), IN_STUDY, ["toilet"]).refusal, /no floor near it/);
});

test("a hall whose middle is a shut block is reached on its own floor", () => {
  const walls = [wall("core", 2, 2, 2, 7, 7, 7, 7, 2, 2, 2)];
  const map = prepareMap({
    rooms: [{ id: "hall", type: "Hall", outline: box(-1, -1, 10, 10) }],
    objects: [],
    walls,
  });
  const { end } = permitted(siteOn(map), { x: -2, y: -2 }, ["hall"]);
  assert.ok(encloses(box(-1, -1, 10, 10), end) && !encloses(box(2, 2, 7, 7), end));
});

test("an avoided room or a zone sends the robot round, or gives no route", () => {
  const from = { x: 2, y: 1 };
  assert.ok(pathLengthM(permitted(SITE, from, ["bed"]).route) < 6);
  const stairs = keepOut("stairs", 4, 0, 5, 4);
  for (const { route } of [
    permitted(SITE, from, ["bed"], { avoid: ["kitchen"] }),
    permitted(siteOn(flat(), { policy: { zones: [stairs] } }), from, ["bed"]),
  ]) {
    assert.ok(route.some(({ y }) => y > 4.3));
  }
  const barred = siteOn(flat({ zones: [keepOut("wet", 4, 4, 5, 6)] }));
  assert.match(tripOn(barred, from, ["bed"], { avoid: ["kitchen"] }).refusal, /crosses a keep-out zone/);
});

test("a tight gap is worth some metres of detour, and where it is the only way, the person is told", () => {
  const narrowed = wall("cupboard", 6, 0.5, 6, 0.95);
  const from = { x: 5, y: 1.25 };
  const round = permitted(siteOn(flat({ walls: [narrowed] })), { x: 0.6, y: 3.8 }, ["bed"]);
  assert.ok(round.proposal.legs[0].clearanceM > 0.2);
  const only = permitted(siteOn(flat({ walls: [narrowed, SHUT_EAST[1]] })), from, ["bed"]);
  assert.match(only.caveats.join(), /the route has [45] cm to spare/);
  assert.doesNotMatch(round.caveats.join(), /to spare|no walls/);
});

test("a robot against a wall draws away from it, and one inside a wall is refused", () => {
  for (const from of [
    { x: 2.85, y: 3 },
    { x: 0.2, y: 0.2 },
    { x: 2.77, y: 2 },
  ]) {
    const { route } = permitted(SITE, from, ["bed"]);
    assert.ok(leastGapM(SITE.map.grid, route.slice(1), 1) > RADIUS_M + 0.1);
    assert.ok(SITE.map.distances.distanceM(from, "bed") < 10);
  }
  assert.match(tripOn(SITE, { x: 3, y: 3 }, ["bed"]).refusal, /in a wall or off the floor plan/);
  assert.match(tripOn(SITE, { x: 300, y: 3 }, ["bed"]).refusal, /in a wall or off the floor plan/);
});

test("a robot in a room that is closed off leaves by a door, and does not come back", () => {
  const { route, permit } = permitted(SITE, { x: 4, y: 3.3 }, ["bed"], { avoid: ["kitchen"] });
  const inside = route.map((point) => encloses(box(3, 0, 6, 4), point));
  assert.equal(inside.lastIndexOf(true) + 1, inside.indexOf(false));
  assert.equal(permit.keepOut[0].leaving, true);
});

const person = (x: number, y: number) =>
  Array.from({ length: 24 }, (_, index) => ({ x: x + 0.2 * Math.cos(index), y: y + 0.2 * Math.sin(index) }));

test("a detour steps round a person, ignores points on walls, and goes another way if a door is blocked", () => {
  const from = { x: 4, y: 1 };
  const doorPosts = [0.55, 1.45].map((y) => ({ x: 6, y }));
  assert.deepEqual(
    permitted(SITE, from, ["bed"], { obstacles: doorPosts }).route,
    permitted(SITE, from, ["bed"]).route,
  );
  const lengthPast = (x: number) =>
    pathLengthM(permitted(SITE, from, ["bed"], { obstacles: person(x, 1) }).route);
  assert.ok(lengthPast(4.45) > 4.5 && lengthPast(4.45) < 7);
  assert.ok(lengthPast(6) > 12);
  const obstacles = [...person(6, 1), ...person(3, 1)];
  assert.match(tripOn(SITE, from, ["bed"], { obstacles }).refusal, /is blocked/);
});

test("a detour on open floor passes a person too", () => {
  const [site, from] = [homeSite(), { x: 0, y: 0 }];
  const straight = permitted(site, from, ["desk"]);
  const detour = permitted(site, from, ["desk"], {
    obstacles: person(straight.end.x / 2, straight.end.y / 2),
  });
  assert.ok(pathLengthM(detour.route) > pathLengthM(straight.route) + 0.1);
});
