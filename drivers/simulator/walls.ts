import type { Point } from "../../daemon/core/geometry/geometry.ts";
import { CELL, type OccupancyGrid, toGrid } from "../../daemon/core/world/grid.ts";

/** Carries a ray over a cell's edge. */
const NUDGE_CELLS = 1e-6;
const FARTHEST_CELLS = 255;

const known = new WeakMap<OccupancyGrid, Walls>();

/** A floor plan as something solid. It shares no geometry with the planner, the gate or the localiser. */
export class Walls {
  /** For each cell, how many a king would cross to the nearest occupied one, and to any that is not floor. */
  private readonly toOccupied: Uint8Array;
  private readonly toSolid: Uint8Array;

  private constructor(readonly grid: OccupancyGrid) {
    this.toOccupied = kingsMoves(grid, (cell) => cell === CELL.occupied);
    this.toSolid = kingsMoves(grid, (cell) => cell !== CELL.free);
  }

  /** The grid must not change afterwards. */
  static of(grid: OccupancyGrid): Walls {
    const walls = known.get(grid) ?? new Walls(grid);
    known.set(grid, walls);
    return walls;
  }

  /** How far a ray goes before it enters an occupied cell; infinite if that is not within `mostM`. */
  rangeM(from: Point, directionRad: number, mostM: number): number {
    return this.raysFrom(from)(directionRad, mostM);
  }

  /** `rangeM`, for many rays from one point. */
  raysFrom(from: Point): (directionRad: number, mostM: number) => number {
    const { columns, rows, cellM, origin } = this.grid;
    const { toOccupied } = this;
    const { x: startX, y: startY } = toGrid(this.grid, from);
    return (directionRad, mostM) => {
      const east = Math.cos(directionRad - origin.heading);
      const north = Math.sin(directionRad - origin.heading);
      for (let run = 0; run * cellM <= mostM; ) {
        const x = startX + run * east;
        const y = startY + run * north;
        const column = Math.floor(x);
        const row = Math.floor(y);
        const isOnGrid = column >= 0 && column < columns && row >= 0 && row < rows;
        const clear = isOnGrid
          ? (toOccupied[row * columns + column] as number)
          : Math.max(1, -column, -row, column - columns, row - rows);
        if (clear === 0) return run * cellM;
        // The square of `clear - 1` cells round this one is empty, so the ray leaps to its edge.
        const acrossCells = (east > 0 ? column + clear - x : x - column + clear - 1) / Math.abs(east);
        const upCells = (north > 0 ? row + clear - y : y - row + clear - 1) / Math.abs(north);
        // A ray along a cell's edge divides zero by zero.
        run += (north !== 0 && upCells < acrossCells ? upCells : acrossCells) + NUDGE_CELLS;
      }
      return Number.POSITIVE_INFINITY;
    };
  }

  /** Whether a disc overlaps anything but floor, or has its centre off the plan. */
  touches(centre: Point, radiusM: number): boolean {
    const { columns, rows, cellM } = this.grid;
    const { x, y } = toGrid(this.grid, centre);
    const radius = radiusM / cellM;
    if (!(x >= 0 && x < columns && y >= 0 && y < rows)) return true;
    if ((this.toSolid[Math.floor(y) * columns + Math.floor(x)] as number) - 1 >= radius) return false;
    for (let row = Math.max(0, Math.floor(y - radius)); row < Math.min(rows, y + radius); row += 1) {
      const up = Math.max(0, row - y, y - row - 1);
      for (
        let column = Math.max(0, Math.floor(x - radius));
        column < Math.min(columns, x + radius);
        column += 1
      ) {
        if (this.toSolid[row * columns + column] !== 0) continue;
        if (Math.max(0, column - x, x - column - 1) ** 2 + up ** 2 < radius ** 2) return true;
      }
    }
    return false;
  }
}

function kingsMoves({ columns, rows, cells }: OccupancyGrid, isGoal: (cell: number) => boolean): Uint8Array {
  const moves = cells.map((cell) => (isGoal(cell) ? 0 : FARTHEST_CELLS));
  for (const step of [1, -1]) {
    for (let row = step > 0 ? 0 : rows - 1; row >= 0 && row < rows; row += step) {
      for (let column = step > 0 ? 0 : columns - 1; column >= 0 && column < columns; column += step) {
        const at = row * columns + column;
        // At the sides these neighbours wrap to another row, which can only understate the room.
        const behind = at - step * columns;
        const least = Math.min(
          moves[at - step] ?? FARTHEST_CELLS,
          moves[behind - 1] ?? FARTHEST_CELLS,
          moves[behind] ?? FARTHEST_CELLS,
          moves[behind + 1] ?? FARTHEST_CELLS,
        );
        moves[at] = Math.min(moves[at] as number, least + 1);
      }
    }
  }
  return moves;
}
