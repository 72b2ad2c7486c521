import type { Point, Pose } from "../geometry/geometry.ts";

export const CELL = { free: 0, occupied: 1, unknown: 2 } as const;

/** The greys in which ROS saves each kind of cell. */
export const GREYS = { [CELL.free]: 254, [CELL.occupied]: 0, [CELL.unknown]: 205 } as const;

/** A floor plan as its file gives it, before any inflation. Only a free cell is floor. */
export interface OccupancyGrid {
  columns: number;
  rows: number;
  cellM: number;
  /** The outer corner of the first cell. Columns run along its heading, and rows to the left of that. */
  origin: Pose;
  /** A value of `CELL` at `row * columns + column`. Row 0 is the bottom of the picture. */
  cells: Uint8Array;
}

export type GridFrame = Pick<OccupancyGrid, "cellM" | "origin">;

/** In cells from the origin, so the centre of the first cell is (0.5, 0.5). */
export function toGrid({ origin, cellM }: GridFrame, point: Point): Point {
  const [cos, sin] = [Math.cos(origin.heading), Math.sin(origin.heading)];
  const [eastM, northM] = [point.x - origin.x, point.y - origin.y];
  return { x: (cos * eastM + sin * northM) / cellM, y: (cos * northM - sin * eastM) / cellM };
}

export function fromGrid({ origin, cellM }: GridFrame, cell: Point): Point {
  const [cos, sin] = [Math.cos(origin.heading), Math.sin(origin.heading)];
  return {
    x: origin.x + (cos * cell.x - sin * cell.y) * cellM,
    y: origin.y + (sin * cell.x + cos * cell.y) * cellM,
  };
}

/** A SLAM map is often mostly unknown, so only the corners of what is known count. */
export function knownCorners(grid: OccupancyGrid): Point[] {
  const { columns, rows, cells } = grid;
  const isKnown = (cell: number): boolean => cell !== CELL.unknown;
  return Array.from({ length: rows }, (_, y) => {
    const line = cells.subarray(y * columns, (y + 1) * columns);
    const first = line.findIndex(isKnown);
    return first < 0 ? [] : [first, line.findLastIndex(isKnown) + 1].map((x) => fromGrid(grid, { x, y }));
  }).flat();
}
