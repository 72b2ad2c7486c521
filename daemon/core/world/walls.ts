import { type Point, segmentsOf } from "../geometry/geometry.ts";
import { CELL, type OccupancyGrid, toGrid } from "./grid.ts";
import type { SemanticMap, Wall } from "./map-schema.ts";

const BLANK_CELL_M = 0.05;
/** The floor that a map with walls but no floor plan has, beyond all that it names. */
const BLANK_MARGIN_M = 3;

export interface Bounds {
  least: Point;
  most: Point;
}

export function boundsOf(points: readonly Point[]): Bounds {
  const corner = (pick: (a: number, b: number) => number): Point =>
    points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y) }));
  return { least: corner(Math.min), most: corner(Math.max) };
}

export function pointsOn({ rooms, objects, zones = [], walls = [] }: SemanticMap): Point[] {
  return [
    ...rooms.flatMap((room) => [...(room.outline ?? []), ...(room.position ? [room.position] : [])]),
    ...objects.map((object) => object.position),
    ...zones.flatMap((zone) => zone.outline),
    ...walls.flatMap((wall) => wall.points),
  ];
}

/** On whole metres, so that a new place does not shift the cells under the walls. */
export function frameAround(points: Point[]): Omit<OccupancyGrid, "cells"> {
  const { least, most } = boundsOf(points);
  const [x, y] = [Math.floor(least.x - BLANK_MARGIN_M), Math.floor(least.y - BLANK_MARGIN_M)];
  const cellsTo = (from: number, to: number): number =>
    Math.round((Math.ceil(to + BLANK_MARGIN_M) - from) / BLANK_CELL_M);
  const [columns, rows] = [cellsTo(x, most.x), cellsTo(y, most.y)];
  return { columns, rows, cellM: BLANK_CELL_M, origin: { x, y, heading: 0 } };
}

/** Visits the cells whose centres are within `reach` of a line. All in cells. */
export function alongLine(
  { columns, rows }: Pick<OccupancyGrid, "columns" | "rows">,
  [from, to]: [Point, Point],
  reach: number,
  visit: (index: number) => void,
): void {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const within = (share: number): number => Math.min(1, Math.max(0, share));
  const lastRow = Math.min(rows - 1, Math.max(from.y, to.y) + reach);
  for (let row = Math.max(0, Math.floor(Math.min(from.y, to.y) - reach)); row <= lastRow; row++) {
    const y = row + 0.5 - from.y;
    const shares = dy === 0 ? [0, 1] : [within((y - reach) / dy), within((y + reach) / dy)];
    const xs = shares.map((share) => from.x + share * dx);
    const lastColumn = Math.min(columns - 1, Math.max(...xs) + reach);
    for (let column = Math.max(0, Math.floor(Math.min(...xs) - reach)); column <= lastColumn; column++) {
      const x = column + 0.5 - from.x;
      const share = within((x * dx + y * dy) / (dx * dx + dy * dy || 1));
      if ((x - share * dx) ** 2 + (y - share * dy) ** 2 <= reach ** 2) visit(row * columns + column);
    }
  }
}

export function withWalls(floor: OccupancyGrid, walls: Wall[]): OccupancyGrid {
  if (walls.length === 0) return floor;
  const cells = floor.cells.slice();
  for (const wall of walls) {
    // Half a cell's diagonal takes in every cell that the line touches, so a thin wall has no gaps.
    const reach = Math.max(wall.thickness_m / 2 / floor.cellM, Math.SQRT1_2);
    for (const line of segmentsOf(wall.points.map((point) => toGrid(floor, point)))) {
      alongLine(floor, line, reach, (index) => {
        cells[index] = CELL.occupied;
      });
    }
  }
  return { ...floor, cells };
}
