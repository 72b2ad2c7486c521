import type { Point } from "../geometry/geometry.ts";
import { CELL, type OccupancyGrid } from "../world/grid.ts";

/** A place on the very face of a wall is not behind it. */
const SURFACE_M = 0.01;
/** What lies beyond open floor is more likely a wall than more of the same thing. */
const SECOND_THING_M = 0.5;

/** How far along a ray it leaves a column, or a row. */
function exitM(index: number, cellM: number, fromM: number, rate: number): number {
  return rate === 0 ? Infinity : ((rate > 0 ? index + 1 : index) * cellM - fromM) / rate;
}

/** A ray from a place, which tells how deep the place is buried as seen from each point along it. */
export class LineOfSight {
  private column: number;
  private row: number;
  private doneM = 0;
  private lastBlockedM = 0;
  private detourM = 0;
  private readonly cos: number;
  private readonly sin: number;

  constructor(
    private readonly grid: OccupancyGrid,
    private readonly from: Point,
    headingRad: number,
  ) {
    this.column = Math.floor(from.x / grid.cellM);
    this.row = Math.floor(from.y / grid.cellM);
    this.cos = Math.cos(headingRad);
    this.sin = Math.sin(headingRad);
  }

  pointAt(rangeM: number): Point {
    return { x: this.from.x + rangeM * this.cos, y: this.from.y + rangeM * this.sin };
  }

  /** Zero for a clear view. Ask for ranges in rising order. */
  depthM(rangeM: number): number {
    const { columns, rows, cellM, cells } = this.grid;
    while (this.doneM < rangeM) {
      const { column, row } = this;
      const sideM = exitM(column, cellM, this.from.x, this.cos);
      const topM = exitM(row, cellM, this.from.y, this.sin);
      const leftAtM = Math.min(sideM, topM);
      const isOnGrid = column >= 0 && column < columns && row >= 0 && row < rows;
      if (!(isOnGrid && cells[row * columns + column] === CELL.free) && leftAtM > SURFACE_M) {
        if (this.doneM > this.lastBlockedM + SURFACE_M) this.detourM += SECOND_THING_M;
        this.lastBlockedM = leftAtM;
      }
      this.doneM = leftAtM;
      if (sideM < topM) this.column += Math.sign(this.cos);
      else this.row += Math.sign(this.sin);
    }
    return this.lastBlockedM + this.detourM;
  }
}
