// A new floor plan, laid over the saved one in the same frame.
import type { Point } from "../geometry/geometry.ts";
import { WallField } from "../localize/wall-field.ts";
import type { PlanChanges } from "../messages/mapping.ts";
import { CELL, fromGrid, knownCorners, type OccupancyGrid, toGrid } from "../world/grid.ts";
import { boundsOf } from "../world/walls.ts";

/** Two surveys draw one wall up to this far apart. */
const SAME_WALL_M = 0.15;
const DOT_M = 0.1;

export function centreOf(grid: OccupancyGrid, cell: number): Point {
  return fromGrid(grid, { x: (cell % grid.columns) + 0.5, y: Math.floor(cell / grid.columns) + 0.5 });
}

/** -1 off the grid. */
export function cellOf(grid: OccupancyGrid, point: Point): number {
  const { x, y } = toGrid(grid, point);
  return x >= 0 && x < grid.columns && y >= 0 && y < grid.rows
    ? Math.floor(y) * grid.columns + Math.floor(x)
    : -1;
}

export function floorAreaM2({ cells, cellM }: OccupancyGrid): number {
  return cells.reduce((count, kind) => count + Number(kind === CELL.free), 0) * cellM ** 2;
}

function grownToHold(saved: OccupancyGrid, points: Point[]): OccupancyGrid {
  const own = [
    { x: 0, y: 0 },
    { x: saved.columns, y: saved.rows },
  ];
  const { least, most } = boundsOf([...own, ...points.map((point) => toGrid(saved, point))]);
  const [x, y] = [Math.floor(least.x), Math.floor(least.y)];
  const [columns, rows] = [Math.ceil(most.x) - x, Math.ceil(most.y) - y];
  const cells = new Uint8Array(columns * rows).fill(CELL.unknown);
  for (let row = 0; row < saved.rows; row++)
    cells.set(saved.cells.subarray(row * saved.columns, (row + 1) * saved.columns), (row - y) * columns - x);
  return { ...saved, columns, rows, cells, origin: { ...saved.origin, ...fromGrid(saved, { x, y }) } };
}

/** On the saved plan's own cells. What the robot has not seen again stays as it was. */
export function overlaid(saved: OccupancyGrid, fresh: OccupancyGrid): OccupancyGrid {
  const plan = grownToHold(saved, knownCorners(fresh));
  for (let cell = 0; cell < plan.cells.length; cell++) {
    const kind = fresh.cells[cellOf(fresh, centreOf(plan, cell))] ?? CELL.unknown;
    if (kind !== CELL.unknown) plan.cells[cell] = kind;
  }
  // A thin wall could pass between the centres of coarser cells.
  for (let cell = 0; cell < fresh.cells.length; cell++)
    if (fresh.cells[cell] === CELL.occupied) plan.cells[cellOf(plan, centreOf(fresh, cell))] = CELL.occupied;
  return plan;
}

/** What is occupied on `grid`, and open floor on the other. */
function thingsOnFloorOf(other: WallField, grid: OccupancyGrid): Point[] {
  const dots = new Map<string, Point>();
  for (let cell = 0; cell < grid.cells.length; cell++) {
    if (grid.cells[cell] !== CELL.occupied) continue;
    const { x, y } = centreOf(grid, cell);
    if (other.cellAt(x, y) === CELL.free && other.distanceM(x, y) > SAME_WALL_M)
      dots.set(`${Math.floor(x / DOT_M)} ${Math.floor(y / DOT_M)}`, { x, y });
  }
  return [...dots.values()];
}

export function changesBetween(saved: WallField, fresh: OccupancyGrid): PlanChanges {
  const isNewFloor = (kind: number, cell: number): boolean => {
    const { x, y } = centreOf(fresh, cell);
    return kind === CELL.free && saved.cellAt(x, y) === CELL.unknown;
  };
  return {
    newFloorM2: fresh.cells.filter(isNewFloor).length * fresh.cellM ** 2,
    appeared: thingsOnFloorOf(saved, fresh),
    gone: thingsOnFloorOf(new WallField(fresh), saved.grid),
  };
}
