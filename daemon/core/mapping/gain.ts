import type { Point } from "../geometry/geometry.ts";
import { CELL, type OccupancyGrid, toGrid } from "../world/grid.ts";

const RAYS = 72;
const RANGE_M = 2;
/** A gap narrower than twice this is not worth a look. */
const GAP_M = 0.1;

function withWallsThickened({ cells, columns, cellM }: OccupancyGrid): Uint8Array {
  const reach = Math.round(GAP_M / cellM);
  const thick = cells.slice();
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] !== CELL.occupied) continue;
    for (let middle = cell - reach * columns; middle <= cell + reach * columns; middle += columns)
      thick.fill(CELL.occupied, Math.max(0, middle - reach), Math.max(0, middle + reach + 1));
  }
  return thick;
}

/** How much unknown floor the lidar might see from a spot. */
export class Gain {
  private readonly cells: Uint8Array;

  /** What is still unknown beside a spot that it has `visited` gives no return, and is not sought again. */
  constructor(
    private readonly grid: OccupancyGrid,
    visited: Point[],
  ) {
    this.cells = withWallsThickened(grid);
    for (const spot of visited)
      this.look(spot, 4 * RAYS, (cell) => {
        this.cells[cell] = CELL.free;
      });
  }

  fromM2(spot: Point): number {
    let cells = 0;
    this.look(spot, RAYS, (_, range) => {
      cells += (2 * Math.PI * range) / RAYS;
    });
    return cells * this.grid.cellM ** 2;
  }

  private look(spot: Point, rays: number, onUnknown: (cell: number, range: number) => void): void {
    const { columns, rows, cellM } = this.grid;
    const from = toGrid(this.grid, spot);
    for (let ray = 0; ray < rays; ray++) {
      const across = Math.cos((2 * Math.PI * ray) / rays);
      const up = Math.sin((2 * Math.PI * ray) / rays);
      for (let range = 1; range * cellM <= RANGE_M; range++) {
        const x = from.x + range * across;
        const y = from.y + range * up;
        const cell = (y | 0) * columns + (x | 0);
        if (x < 0 || y < 0 || x >= columns || y >= rows || this.cells[cell] === CELL.occupied) break;
        if (this.cells[cell] === CELL.unknown) onUnknown(cell, range);
      }
    }
  }
}
