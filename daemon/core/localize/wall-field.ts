import type { Point } from "../geometry/geometry.ts";
import { CELL, fromGrid, type OccupancyGrid } from "../world/grid.ts";

const STEP_M = 0.001;
/** Where a distance is cut off, and what lies outside the floor plan. */
const FAR_M = 60;
/** A mapped wall is a smear about this deep, with its face somewhere inside. Deeper cells are never seen. */
const SKIN_M = 0.06;

/** How far each point of a floor plan is from the face of a wall. */
export class WallField {
  readonly grid: OccupancyGrid;
  private readonly steps: Uint16Array;
  private readonly cos: number;
  private readonly sin: number;
  private readonly squaresBySideM = new Map<number, readonly Point[]>();

  constructor(grid: OccupancyGrid) {
    this.grid = grid;
    this.cos = Math.cos(grid.origin.heading) / grid.cellM;
    this.sin = Math.sin(grid.origin.heading) / grid.cellM;
    this.steps = stepsToFaces(grid);
  }

  /** To the nearest cell. */
  distanceM(x: number, y: number): number {
    const index = this.indexAt(x, y);
    return index < 0 ? FAR_M : (this.steps[index] as number) * STEP_M;
  }

  /** Interpolated between cells. `slope` is set to its gradient. */
  smoothDistanceM(x: number, y: number, slope: Point): number {
    const { columns, rows, origin } = this.grid;
    const across = this.cos * (x - origin.x) + this.sin * (y - origin.y) - 0.5;
    const up = this.cos * (y - origin.y) - this.sin * (x - origin.x) - 0.5;
    // Walls may lie in the outermost cells, so the field is carried on a little way beyond them.
    const column = Math.min(columns - 2, Math.max(0, Math.floor(across)));
    const row = Math.min(rows - 2, Math.max(0, Math.floor(up)));
    const right = across - column;
    const top = up - row;
    if (!(column >= 0 && row >= 0 && Math.abs(right - 0.5) < 3 && Math.abs(top - 0.5) < 3)) return FAR_M;
    const index = row * columns + column;
    const lowLeft = this.steps[index] as number;
    const lowRise = (this.steps[index + 1] as number) - lowLeft;
    const highLeft = this.steps[index + columns] as number;
    const highRise = (this.steps[index + columns + 1] as number) - highLeft;
    const alongRow = (lowRise + top * (highRise - lowRise)) * STEP_M;
    const alongColumn = (highLeft + right * highRise - lowLeft - right * lowRise) * STEP_M;
    slope.x = this.cos * alongRow - this.sin * alongColumn;
    slope.y = this.sin * alongRow + this.cos * alongColumn;
    return (lowLeft + right * lowRise) * STEP_M + top * alongColumn;
  }

  cellAt(x: number, y: number): number {
    const index = this.indexAt(x, y);
    return index < 0 ? CELL.unknown : (this.grid.cells[index] as number);
  }

  /** The centres of the squares of this side that hold some floor. They are kept, since tracking asks too. */
  floorSquares(sideM: number): readonly Point[] {
    const squares = this.squaresBySideM.get(sideM) ?? this.findFloorSquares(sideM);
    this.squaresBySideM.set(sideM, squares);
    return squares;
  }

  private findFloorSquares(sideM: number): Point[] {
    const { columns, rows, cells, cellM } = this.grid;
    const side = sideM / cellM;
    const perRow = Math.ceil(columns / side);
    const hasFloor = new Uint8Array(perRow * Math.ceil(rows / side));
    for (let row = 0; row < rows; row += 1) {
      const first = Math.floor(row / side) * perRow;
      for (let column = 0; column < columns; column += 1) {
        if (cells[row * columns + column] === CELL.free) hasFloor[first + Math.floor(column / side)] = 1;
      }
    }
    return [...hasFloor.keys()]
      .filter((square) => hasFloor[square])
      .map((square) => ({
        x: ((square % perRow) + 0.5) * side,
        y: (Math.floor(square / perRow) + 0.5) * side,
      }))
      .map((centre) => fromGrid(this.grid, centre));
  }

  private indexAt(x: number, y: number): number {
    const { columns, rows, origin } = this.grid;
    const across = this.cos * (x - origin.x) + this.sin * (y - origin.y);
    const up = this.cos * (y - origin.y) - this.sin * (x - origin.x);
    return across >= 0 && across < columns && up >= 0 && up < rows ? (up | 0) * columns + (across | 0) : -1;
  }
}

function isOpen({ columns, rows, cells }: OccupancyGrid, column: number, row: number): boolean {
  const isInside = column >= 0 && column < columns && row >= 0 && row < rows;
  return isInside && cells[row * columns + column] !== CELL.occupied;
}

/** Of an occupied cell. */
function isFace(grid: OccupancyGrid, column: number, row: number): boolean {
  for (let reach = Math.max(1, Math.round(SKIN_M / grid.cellM)); reach > 0; reach -= 1) {
    if (isOpen(grid, column - reach, row) || isOpen(grid, column + reach, row)) return true;
    if (isOpen(grid, column, row - reach) || isOpen(grid, column, row + reach)) return true;
  }
  return false;
}

/** From each cell to the nearest face that is known so far, in cells. */
interface Offsets {
  columns: number;
  offsetX: Int16Array;
  offsetY: Int16Array;
}

const NO_FACE = 30_000;

/** Each cell of the row takes the face of its neighbour in one direction, if that is nearer than its own. */
function inherit({ columns, offsetX, offsetY }: Offsets, row: number, byX: number, byY: number): void {
  const stride = byX > 0 ? -1 : 1;
  let index = row * columns + (byX > 0 ? columns - 2 : Math.abs(byX));
  for (let left = columns - Math.abs(byX); left > 0; left -= 1, index += stride) {
    const from = index + byY * columns + byX;
    if (offsetX[from] === NO_FACE) continue;
    const x = (offsetX[from] as number) + byX;
    const y = (offsetY[from] as number) + byY;
    const ownX = offsetX[index] as number;
    const ownY = offsetY[index] as number;
    if (x * x + y * y >= ownX * ownX + ownY * ownY) continue;
    offsetX[index] = x;
    offsetY[index] = y;
  }
}

function sweepRow(offsets: Offsets, row: number, byY: number): void {
  if (row + byY >= 0) inherit(offsets, row, 0, byY);
  inherit(offsets, row, -1, 0);
  inherit(offsets, row, 1, 0);
}

/** Each cell inherits its neighbours' nearest face, in one pass up the plan and one down. */
function stepsToFaces(grid: OccupancyGrid): Uint16Array {
  const { columns, rows, cells, cellM } = grid;
  const offsetX = new Int16Array(cells.length).fill(NO_FACE);
  const offsets = { columns, offsetX, offsetY: new Int16Array(cells.length) };
  for (let at = cells.indexOf(CELL.occupied); at >= 0; at = cells.indexOf(CELL.occupied, at + 1)) {
    if (isFace(grid, at % columns, Math.floor(at / columns))) offsetX[at] = 0;
  }
  for (let row = 0; row < rows; row += 1) sweepRow(offsets, row, -1);
  for (let row = rows - 2; row >= 0; row -= 1) sweepRow(offsets, row, 1);
  return stepsOf(offsets, cellM);
}

function stepsOf({ offsetX, offsetY }: Offsets, cellM: number): Uint16Array {
  const steps = new Uint16Array(offsetX.length);
  for (let index = 0; index < steps.length; index += 1) {
    const x = offsetX[index] as number;
    const y = offsetY[index] as number;
    // Storing it drops the fraction, so adding a half rounds it.
    steps[index] = Math.min(FAR_M, Math.sqrt(x * x + y * y) * cellM) / STEP_M + 0.5;
  }
  return steps;
}
