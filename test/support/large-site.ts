// A seeded office floor of 100 m by 100 m in 5 cm cells: corridors, about 220 furnished rooms, and their doors.
import type { Point } from "../../daemon/core/geometry/geometry.ts";
import { CELL, GREYS, type OccupancyGrid } from "../../daemon/core/world/grid.ts";
import { pgm, writeRosMap } from "../site/maps/pictures.ts";
import { seeded } from "../site/tables/samples.ts";
import { box } from "./home.ts";

const [SIDE_M, CELL_M, WALL_M, DOOR_M] = [100, 0.05, 0.1, 0.9];
const CELLS = SIDE_M / CELL_M;
/** A band is a corridor with a row of rooms on each side. Three more corridors cross them all. */
const BAND = { count: 7, roomM: 6, corridorM: 2.25 };
const WINGS_M = [
  [2.5, 48.75],
  [51.25, 97.5],
];
const ROOM_TYPES = ["Office", "Meeting Room", "Store", "Workshop", "Kitchen", "Lab"];
const OBJECT_TYPES = ["desk", "chair", "shelf", "printer", "box", "plant", "cabinet", "bin"];

interface Room {
  left: number;
  right: number;
  bottom: number;
  top: number;
  /** The wall that it shares with its corridor. */
  doorY: number;
}

function roomsOf(random: () => number): Room[] {
  return Array.from({ length: 2 * BAND.count }, (_, row) => {
    const isNorth = row % 2 === 1;
    const bandY = WALL_M + (row >> 1) * (2 * BAND.roomM + BAND.corridorM);
    const bottom = bandY + (isNorth ? BAND.roomM + BAND.corridorM : 0);
    const top = bottom + BAND.roomM;
    return WINGS_M.flatMap(([first, last]) => {
      const xs = Array.from({ length: 9 }, (_, at) => {
        const shiftM = at % 8 === 0 ? 0 : 2 * random() - 1;
        return Math.round((first + ((last - first) * at) / 8 + shiftM) / CELL_M) * CELL_M;
      });
      return xs
        .slice(1)
        .map((right, at) => ({ left: xs[at], right, bottom, top, doorY: isNorth ? bottom : top }));
    });
  }).flat();
}

function floorOf(rooms: Room[], random: () => number): Uint8Array {
  const cells = new Uint8Array(CELLS * CELLS);
  const cellAt = (metres: number): number => Math.max(0, Math.min(CELLS, Math.round(metres / CELL_M)));
  const paint = (value: number, left: number, bottom: number, right: number, top: number): void => {
    for (let row = cellAt(bottom); row < cellAt(top); row++)
      cells.fill(value, row * CELLS + cellAt(left), row * CELLS + cellAt(right));
  };
  const half = WALL_M / 2;
  const wallRound = (left: number, bottom: number, right: number, top: number): void => {
    for (const x of [left, right]) paint(CELL.occupied, x - half, bottom - half, x + half, top + half);
    for (const y of [bottom, top]) paint(CELL.occupied, left, y - half, right, y + half);
  };
  wallRound(half, half, SIDE_M - half, SIDE_M - half);
  for (const { left, bottom, right, top } of rooms) wallRound(left, bottom, right, top);
  for (const { left, bottom, right, doorY } of rooms) {
    const doorX = left + 0.3 + random() * (right - left - DOOR_M - 0.6);
    paint(CELL.free, doorX, doorY - WALL_M, doorX + DOOR_M, doorY + WALL_M);
    if (random() < 0.3) paint(CELL.free, right - WALL_M, bottom + 2.5, right + WALL_M, bottom + 2.5 + DOOR_M);
    // A table in the open, and a cupboard against the back wall.
    const [x, y] = [left + 1 + random() * (right - left - 3.4), bottom + 1.8 + random() * 1.6];
    paint(CELL.occupied, x, y, x + 1.4, y + 0.8);
    const [cupboardX, backY] = [
      left + random() * (right - left - 1.2),
      doorY === bottom ? bottom + 5.5 : bottom,
    ];
    paint(CELL.occupied, cupboardX, backY, cupboardX + 1.2, backY + 0.5);
  }
  return cells;
}

/** As a lidar draws them: one cell in ten beside a wall is taken for wall too. */
function roughened(cells: Uint8Array, random: () => number): Uint8Array {
  const isBesideWall = (cell: number): boolean =>
    [1, -1, CELLS, -CELLS].some((step) => cells[cell + step] === CELL.occupied);
  return cells.map((value, cell) =>
    value === CELL.free && isBesideWall(cell) && random() < 0.1 ? CELL.occupied : value,
  );
}

/**
 * `places` counts rooms and objects. Up to a quarter are rooms (`room_0`, ...), and the rest are objects (`thing_0`, ...),
 * on the floor, by walls and on furniture. The floor depends on the seed alone. `start` is in the first corridor.
 */
export function largeSite({ places = 2000, seed = 1, ragged = false } = {}) {
  const random = seeded(seed);
  const all = roomsOf(random);
  const drawn = floorOf(all, random);
  const named = all.slice(0, Math.floor(places / 4));
  const objects = Array.from({ length: places - named.length }, (_, index) => {
    const { left, right, bottom, top } = all[index % all.length];
    const within = (least: number, most: number): number =>
      Math.round(100 * (least + 0.1 + random() * (most - least - 0.2))) / 100;
    const position = { x: within(left, right), y: within(bottom, top) };
    return { id: `thing_${index}`, type: OBJECT_TYPES[Math.floor(random() * OBJECT_TYPES.length)], position };
  });
  const rooms = named.map(({ left, bottom, right, top }, index) => ({
    id: `room_${index}`,
    type: ROOM_TYPES[index % ROOM_TYPES.length],
    aliases: [`room ${index}`],
    outline: box(left, bottom, right, top),
    objects: objects.filter((_, at) => at % all.length === index).map(({ id }) => id),
  }));
  const grid: OccupancyGrid = {
    columns: CELLS,
    rows: CELLS,
    cellM: CELL_M,
    origin: { x: 0, y: 0, heading: 0 },
    cells: ragged ? roughened(drawn, random) : drawn,
  };
  const start: Point = { x: 5, y: WALL_M + BAND.roomM + BAND.corridorM / 2 };
  return { document: { rooms, objects }, grid, start };
}

/** Writes the grid as a ROS map in `folder`, and gives the path for a map's `floor_plan`. */
export function writeFloorPlan(folder: string, { columns, rows, cells }: OccupancyGrid): string {
  return writeRosMap(
    folder,
    "plan",
    pgm(columns, rows, (column, row) => GREYS[cells[row * columns + column]]),
  );
}
