// Small floor plans, and simulated scans of a standing robot.

import type { Point, Pose } from "../../../daemon/core/geometry/geometry.ts";
import { CELL, fromGrid, type OccupancyGrid } from "../../../daemon/core/world/grid.ts";
import type { Scan } from "../../../daemon/core/world/scan.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import type { Dice } from "../../../drivers/simulator/dice.ts";
import { SimulatedLidar } from "../../../drivers/simulator/lidar.ts";
import { World } from "../../../drivers/simulator/world.ts";

/** Anywhere on the floor that a robot fits. */
export function somewhereOn(grid: OccupancyGrid, dice: Dice): Pose {
  const world = new World(grid);
  for (;;) {
    const cell = { x: dice.between(0, grid.columns), y: dice.between(0, grid.rows) };
    const point = fromGrid(grid, cell);
    const isFloor = grid.cells[Math.floor(cell.y) * grid.columns + Math.floor(cell.x)] === CELL.free;
    if (isFloor && world.hasRoom(point, 0.25)) return { ...point, heading: dice.around(0, Math.PI) };
  }
}

/** `people` stand about the robot, each a post 0.4 m wide. */
export function scanAt(grid: OccupancyGrid, pose: Pose, seed: number, people: Point[] = []): Scan {
  const world = new World(grid);
  for (const person of people) world.clutter.add({ ...person, radiusM: 0.2 });
  return new SimulatedLidar(world, { seed }).scan(() => pose, 0);
}

function wallsThrough(...lines: number[][][]) {
  return lines.map((corners, index) => ({ id: `wall${index}`, points: corners.map(([x, y]) => ({ x, y })) }));
}

function gridOf(walls: unknown): OccupancyGrid {
  return prepareMap({ rooms: [], objects: [], walls }).grid as OccupancyGrid;
}

// biome-ignore format: corners read best on one line
const lShaped = (east: number) => [[-1.5, -1.2], [3, -1.2], [3, 0.9], [1.4, 0.9], [1.4, 2.2], [-1.5, 2.2], [-1.5, -1.2]].map(([x, y]) => [x + east, y]);

/** An L-shaped room round the origin. */
export const ROOM_WALLS = wallsThrough(lShaped(0));
export const ROOM: OccupancyGrid = gridOf(ROOM_WALLS);
/** That room, and one just like it 6 m to the east. */
export const TWIN_WALLS = wallsThrough(lShaped(0), lShaped(6));
export const TWINS: OccupancyGrid = gridOf(TWIN_WALLS);
// biome-ignore format: corners read best on one line
export const TRIANGLE: OccupancyGrid = gridOf(wallsThrough([[-3, -2], [6, -2], [-1, 5], [-3, -2]]));
/** Twins that are `east` metres apart, but a cupboard stands in a corner of the eastern one. */
// biome-ignore format: corners read best on one line
export const lookAlikes = (east: number): OccupancyGrid => gridOf(wallsThrough(lShaped(0), lShaped(east), [[east - 1.5, 0.8], [east + 0.6, 0.8], [east + 0.6, 2.2]]));
