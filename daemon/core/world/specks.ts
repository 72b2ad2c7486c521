// A scan leaves a few cells of open floor unseen. One in a doorway closes it.
import { CELL, type OccupancyGrid } from "./grid.ts";

const LARGEST_SPECK_M2 = 0.01;

/** The unknown cells joined to this one, if they are few and have floor on every side. Otherwise none. */
export function speckAt({ columns, rows, cellM, cells }: OccupancyGrid, first: number): number[] {
  const most = Math.max(1, Math.round(LARGEST_SPECK_M2 / cellM ** 2));
  const speck = new Set([first]);
  for (const cell of speck) {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    if (column === 0 || row === 0 || column === columns - 1 || row === rows - 1) return [];
    for (let middle = cell - columns; middle <= cell + columns; middle += columns) {
      for (let next = middle - 1; next <= middle + 1; next++) {
        if (cells[next] === CELL.occupied) return [];
        if (cells[next] === CELL.unknown && speck.add(next).size > most) return [];
      }
    }
  }
  return [...speck];
}

/** The cells of every speck. */
export function speckCellsOf(grid: OccupancyGrid): Set<number> {
  const { cells, columns } = grid;
  const found = new Set<number>();
  for (let cell = columns; cell < cells.length; cell++) {
    // A speck's first cell has floor before and below it, which spares the search in unseen space.
    const mayBegin =
      cells[cell] === CELL.unknown && cells[cell - 1] === CELL.free && cells[cell - columns] === CELL.free;
    if (mayBegin) for (const own of speckAt(grid, cell)) found.add(own);
  }
  return found;
}

export function withoutSpecks(grid: OccupancyGrid): OccupancyGrid {
  const cells = grid.cells.slice();
  for (const cell of speckCellsOf(grid)) cells[cell] = CELL.free;
  return { ...grid, cells };
}
