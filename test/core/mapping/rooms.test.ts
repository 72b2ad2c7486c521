import assert from "node:assert/strict";
import { test } from "node:test";
import { encloses } from "../../../daemon/core/geometry/geometry.ts";
import { centreOf } from "../../../daemon/core/mapping/overlay.ts";
import { merged, roomPlanOf, roomsOf, split } from "../../../daemon/core/mapping/rooms.ts";
import { CELL } from "../../../daemon/core/world/grid.ts";
import { loadMap } from "../../../daemon/site/map-file.ts";
import { box, HOME, HOME_FILE } from "../../support/home.ts";

/** The built-in home as a lidar would map it, with a table, a bed and some chair legs. */
function surveyedHome() {
  const { grid } = loadMap(HOME_FILE);
  const furniture = [
    box(2.4, -1, 3.6, -0.1),
    box(-3.8, -2.3, -2.6, -1.2),
    ...[0.5, 0.9, 1.3].map((x) => box(x, -3.6, x + 0.06, -3.54)),
  ];
  const cells = grid.cells.map((kind, cell) => {
    const at = centreOf(grid, cell);
    if (furniture.some((outline) => encloses(outline, at))) return CELL.occupied;
    return kind === CELL.free && !HOME.rooms.some(({ outline }) => encloses(outline, at))
      ? CELL.unknown
      : kind;
  });
  return { ...grid, cells };
}

const PLAN = roomPlanOf(surveyedHome());
const trueRoomOf = ({ position }) => HOME.rooms.find(({ outline }) => encloses(outline, position)).id;
const labelOf = (id: string) => roomsOf(PLAN).find((room) => trueRoomOf(room) === id).label;

test("the home is cut at its doors into its seven rooms, whatever stands in them", () => {
  const rooms = roomsOf(PLAN);
  assert.deepEqual(rooms.map(trueRoomOf).sort(), HOME.rooms.map(({ id }) => id).sort());
  for (const { id, position } of HOME.objects) {
    const holders = rooms.filter(({ outline }) => encloses(outline, position)).map(trueRoomOf);
    assert.deepEqual(holders, [HOME.rooms.find(({ objects }) => objects.includes(id)).id], id);
  }
});

test("two rooms merge through a door, and not through a wall", () => {
  const rooms = roomsOf(merged(PLAN, labelOf("living_room"), labelOf("study")));
  assert.equal(rooms.length, 6);
  assert.ok(encloses(rooms[0].outline, { x: 4, y: 3 }) && encloses(rooms[0].outline, { x: 4, y: -1.5 }));
  assert.equal(merged(PLAN, labelOf("kitchen"), labelOf("bathroom")), undefined);
});

test("a line splits one room, and leaves the others that it crosses", () => {
  const rooms = roomsOf(
    split(PLAN, labelOf("kitchen"), [
      { x: 1.5, y: -3 },
      { x: 1.5, y: -4 },
    ]),
  );
  assert.equal(rooms.length, 8);
  assert.equal(rooms.filter((room) => trueRoomOf(room) === "kitchen").length, 2);
});
