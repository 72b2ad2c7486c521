// The gate's own measures of a floor plan, taken from its raw cells. Beyond the grid, all is wall.
import { CLEARANCE_STEP_M } from "../contract/permit.ts";
import { distanceM, type Point, pointAlong, segmentsOf } from "../geometry/geometry.ts";
import { CELL, type OccupancyGrid, toGrid } from "../world/grid.ts";
import { gapToSegmentM } from "./clearance.ts";

/** With this much to spare, the robot surely fits. */
export const ROOMY_M: number = 0.3;
/** Clearances are measured up to here. */
const MOST_CLEARANCE_M = 0.5;
/** Lines are measured in pieces, so that the cells looked at stay near them. */
const PIECE_M = 0.5;
/** A robot that starts against a wall has this long a step in which to draw away. */
const WAY_OUT_M = 1;
const ROUNDING_M = 0.001;

/** How far a span lies outside the cell that begins at `edge`, along one axis. */
function beyond(low: number, high: number, edge: number): number {
  return Math.max(0, low - edge - 1, edge - high);
}

/** In cells, from a line to the cell whose lower left corner is given. */
function gapToCell(from: Point, to: Point, x: number, y: number): number {
  const corners = [
    { x, y },
    { x: x + 1, y },
    { x, y: y + 1 },
    { x: x + 1, y: y + 1 },
  ];
  const sides = corners.map((at) => (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x));
  const isApart =
    beyond(Math.min(from.x, to.x), Math.max(from.x, to.x), x) > 0 ||
    beyond(Math.min(from.y, to.y), Math.max(from.y, to.y), y) > 0 ||
    Math.min(...sides) * Math.max(...sides) > 0;
  if (!isApart) return 0;
  return Math.min(
    ...[from, to].map((end) => Math.hypot(beyond(end.x, end.x, x), beyond(end.y, end.y, y))),
    ...corners.map((corner) => gapToSegmentM(corner, from, to)),
  );
}

/** In cells. */
function gapOfPiece({ columns, rows, cells }: OccupancyGrid, from: Point, to: Point, most: number): number {
  const [middle, halfLength] = [pointAlong(from, to, 0.5), distanceM(from, to) / 2];
  const reach = halfLength + most;
  let least = most;
  for (let y = Math.floor(middle.y - reach); y <= middle.y + reach; y++) {
    for (let x = Math.floor(middle.x - reach); x <= middle.x + reach; x++) {
      if (x >= 0 && x < columns && y >= 0 && y < rows && cells[y * columns + x] === CELL.free) continue;
      // No part of a cell is further from its centre than half its diagonal.
      const withinCells = halfLength + least + Math.SQRT1_2;
      if ((x + 0.5 - middle.x) ** 2 + (y + 0.5 - middle.y) ** 2 >= withinCells ** 2) continue;
      if (gapToSegmentM({ x: x + 0.5, y: y + 0.5 }, from, to) >= least + Math.SQRT1_2) continue;
      least = Math.min(least, gapToCell(from, to, x, y));
    }
  }
  return least;
}

/** From a line to the nearest cell that is not free, up to `mostM`. */
export function wallGapM(grid: OccupancyGrid, from: Point, to: Point, mostM: number): number {
  const [start, end] = [toGrid(grid, from), toGrid(grid, to)];
  const pieces = Math.max(1, Math.ceil(distanceM(from, to) / PIECE_M));
  let least = mostM / grid.cellM;
  for (let piece = 0; piece < pieces && least > 0; piece++) {
    const [first, last] = [
      pointAlong(start, end, piece / pieces),
      pointAlong(start, end, (piece + 1) / pieces),
    ];
    least = gapOfPiece(grid, first, last, least);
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
  const gapsM: number[] = [];
  let doneM = 0;
  for (const [from, to] of segmentsOf([route[0] as Point, ...route])) {
    const lengthM = distanceM(from, to);
    const pointAt = (step: number): Point =>
      pointAlong(from, to, Math.min(lengthM, Math.max(0, step * CLEARANCE_STEP_M - doneM)) / (lengthM || 1));
    const lastStep = Math.floor((doneM + lengthM) / CLEARANCE_STEP_M);
    for (let step = Math.floor(doneM / CLEARANCE_STEP_M); step <= lastStep; step++) {
      gapsM[step] = wallGapM(
        grid,
        pointAt(step),
        pointAt(step + 1),
        gapsM[step] ?? radiusM + MOST_CLEARANCE_M,
      );
    }
    doneM += lengthM;
  }
  return gapsM.map((gapM) => Math.max(0, Math.floor((gapM - radiusM) * 1000 + 1e-6) / 1000));
}
