// The gate's own measures of a floor plan, taken from its raw cells. Beyond the grid, all is wall.
import { CLEARANCE_STEP_M } from "../contract/permit.ts";
import { distanceM, type Point, pointAlong, segmentsOf } from "../geometry/geometry.ts";
import { CELL, type OccupancyGrid, toGrid } from "../world/grid.ts";

/** With this much to spare, the robot surely fits. */
export const ROOMY_M: number = 0.3;
/** Clearances are measured up to here. */
const MOST_CLEARANCE_M = 0.5;
/** Lines are measured in pieces, so that the cells looked at stay near them. */
const PIECE_M = 0.5;
/** A robot that starts against a wall has this long a step in which to draw away. */
const WAY_OUT_M = 1;
/** So many steps of a route share one look at the cells round them. */
const STEPS_A_PIECE = 8;
const ROUNDING_M = 0.001;

/** How far a span lies outside the cell that begins at `edge`, along one axis. */
function beyond(low: number, high: number, edge: number): number {
  return Math.max(0, low - edge - 1, edge - high);
}

// These run for every cell beside a route of kilometres, while the lease waits. So they take plain
// numbers, in cells from the start of a line that ends at `dx`, `dy`, and give squared gaps.

function squaredGapToPoint(dx: number, dy: number, x: number, y: number): number {
  const share = Math.min(1, Math.max(0, (x * dx + y * dy) / (dx * dx + dy * dy || 1)));
  return (x - share * dx) ** 2 + (y - share * dy) ** 2;
}

/** To the cell whose lower left corner is given. `boxesMeet` is of the cell and the box round the line. */
function squaredGapToCell(dx: number, dy: number, x: number, y: number, boxesMeet: boolean): number {
  // The line parts the cell's corners if it passes this near its centre.
  const isCut = Math.abs(dx * (y + 0.5) - dy * (x + 0.5)) <= (Math.abs(dx) + Math.abs(dy)) / 2;
  if (boxesMeet && isCut) return 0;
  return Math.min(
    beyond(0, 0, x) ** 2 + beyond(0, 0, y) ** 2,
    beyond(dx, dx, x) ** 2 + beyond(dy, dy, y) ** 2,
    squaredGapToPoint(dx, dy, x, y),
    squaredGapToPoint(dx, dy, x + 1, y),
    squaredGapToPoint(dx, dy, x, y + 1),
    squaredGapToPoint(dx, dy, x + 1, y + 1),
  );
}

/** The column and row, in turn, of each cell that is not free and may be within `reach` of a line. All in cells. */
function wallsNear({ columns, rows, cells }: OccupancyGrid, from: Point, to: Point, reach: number): number[] {
  const walls: number[] = [];
  const { free } = CELL;
  const firstX = Math.floor(Math.min(from.x, to.x) - reach) | 0;
  const lastX = Math.floor(Math.max(from.x, to.x) + reach) | 0;
  const lastY = Math.floor(Math.max(from.y, to.y) + reach) | 0;
  for (let y = Math.floor(Math.min(from.y, to.y) - reach) | 0; y <= lastY; y++) {
    const width = y >= 0 && y < rows ? columns : 0;
    for (let x = firstX; x <= lastX; x++) {
      if (x < 0 || x >= width || cells[y * columns + x] !== free) walls.push(x, y);
    }
  }
  return walls;
}

/** From a line to the nearest of those cells, up to `most`. All in cells. */
function gapToWalls(walls: number[], from: Point, to: Point, most: number): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const [west, east, south, north] = [Math.min(0, dx), Math.max(0, dx), Math.min(0, dy), Math.max(0, dy)];
  let least = most ** 2;
  for (let at = 0; at < walls.length; at += 2) {
    const x = (walls[at] as number) - from.x;
    const y = (walls[at + 1] as number) - from.y;
    // No part of the line is nearer than the box round it.
    const boxGap = beyond(west, east, x) ** 2 + beyond(south, north, y) ** 2;
    if (boxGap < least) least = Math.min(least, squaredGapToCell(dx, dy, x, y, boxGap === 0));
  }
  return Math.sqrt(least);
}

/** From a line to the nearest cell that is not free, up to `mostM`. */
export function wallGapM(grid: OccupancyGrid, from: Point, to: Point, mostM: number): number {
  const [start, end] = [toGrid(grid, from), toGrid(grid, to)];
  const pieces = Math.max(1, Math.ceil(distanceM(from, to) / PIECE_M));
  let least = mostM / grid.cellM;
  for (let piece = 0; piece < pieces && least > 0; piece++) {
    const first = pointAlong(start, end, piece / pieces);
    const last = pointAlong(start, end, (piece + 1) / pieces);
    least = gapToWalls(wallsNear(grid, first, last, least), first, last, least);
  }
  return least * grid.cellM;
}

/** The first line along which the body would touch a wall. A body that starts on one may only draw away. */
export function firstWallHit(grid: OccupancyGrid, route: Point[], radiusM: number): Point[] | undefined {
  const start = route[0] as Point;
  const gapM = (from: Point, to: Point): number => wallGapM(grid, from, to, radiusM + ROUNDING_M);
  const drawsAway = (to: Point): boolean =>
    distanceM(start, to) <= radiusM + WAY_OUT_M &&
    gapM(start, to) > Math.max(0, gapM(start, start) - ROUNDING_M) &&
    gapM(to, to) > radiusM;
  return segmentsOf([...route, route.at(-1) as Point]).find(
    ([from, to], index) => !(gapM(from, to) > radiusM || (index === 0 && drawsAway(to))),
  );
}

/** The least gap between the body and a wall in each step of a route, in whole millimetres. */
export function clearancesOfM(grid: OccupancyGrid, route: Point[], radiusM: number): number[] {
  const most = (radiusM + MOST_CLEARANCE_M) / grid.cellM;
  const gaps: number[] = [];
  let doneM = 0;
  for (const [from, to] of segmentsOf([route[0] as Point, ...route])) {
    const [start, end, lengthM] = [toGrid(grid, from), toGrid(grid, to), distanceM(from, to)];
    const pointAt = (step: number): Point =>
      pointAlong(
        start,
        end,
        Math.min(lengthM, Math.max(0, step * CLEARANCE_STEP_M - doneM)) / (lengthM || 1),
      );
    const lastStep = Math.floor((doneM + lengthM) / CLEARANCE_STEP_M);
    for (let first = Math.floor(doneM / CLEARANCE_STEP_M); first <= lastStep; first += STEPS_A_PIECE) {
      const walls = wallsNear(grid, pointAt(first), pointAt(first + STEPS_A_PIECE), most);
      for (let step = first; step < first + STEPS_A_PIECE && step <= lastStep; step++) {
        gaps[step] = gapToWalls(walls, pointAt(step), pointAt(step + 1), gaps[step] ?? most);
      }
    }
    doneM += lengthM;
  }
  return gaps.map((gap) => Math.max(0, Math.floor((gap * grid.cellM - radiusM) * 1000 + 1e-6) / 1000));
}
