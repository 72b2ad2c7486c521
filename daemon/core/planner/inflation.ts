// From walls and barriers to the clearance of each cell.
import { crossingsAtY, edgesOf, type Point, type Polygon } from "../geometry/geometry.ts";
import type { OccupancyGrid } from "../world/grid.ts";
import { alongLine, boundsOf } from "../world/walls.ts";
import { AMPLE_CLEARANCE_M, levelOf } from "./clearance.ts";
import { GapField, type Runs, runsOf, type Window } from "./gap-field.ts";

/** What is on a floor besides its walls, in the floor's frame. */
export interface Barriers {
  zones: Polygon[];
  points: Point[];
}

function windowRound({ columns, rows, cellM }: OccupancyGrid, points: Point[], marginM: number): Window {
  const { least, most } = boundsOf(points);
  const margin = Math.ceil(marginM / cellM);
  const spanOf = (fromM: number, toM: number, count: number): [number, number] => {
    // An edge marks cells up to two beyond its own.
    const first = Math.min(count - 1, Math.max(0, Math.floor(fromM / cellM) - margin - 2));
    return [first, Math.max(1, Math.min(count, Math.ceil(toM / cellM) + margin + 2) - first)];
  };
  const [[column, wide], [row, tall]] = [spanOf(least.x, most.x, columns), spanOf(least.y, most.y, rows)];
  return { column, row, columns: wide, rows: tall, margin };
}

function markBarriers(grid: OccupancyGrid, window: Window, { zones, points }: Barriers): Uint8Array {
  const { columns, rows } = window;
  const marked = new Uint8Array(columns * rows);
  const inCells = ({ x, y }: Point): Point => ({
    x: x / grid.cellM - window.column,
    y: y / grid.cellM - window.row,
  });
  const mark = (index: number): void => {
    marked[index] = 1;
  };
  const columnAt = (x: number): number => Math.min(columns, Math.max(0, Math.round(x)));
  for (const outline of zones.map((zone) => zone.map(inCells))) {
    // Half a cell's diagonal takes in every cell that an edge touches.
    for (const edge of edgesOf(outline)) alongLine(window, edge, Math.SQRT1_2, mark);
    const { least, most } = boundsOf(outline);
    for (let row = Math.max(0, Math.floor(least.y)); row < Math.min(rows, most.y); row++) {
      const xs = crossingsAtY(outline, row + 0.5).sort((a, b) => a - b);
      for (let index = 0; index + 1 < xs.length; index += 2) {
        const [left, right] = xs.slice(index, index + 2).map(columnAt) as [number, number];
        marked.fill(1, row * columns + left, row * columns + right);
      }
    }
  }
  for (const { x, y } of points.map(inCells)) {
    if (x >= 0 && x < columns && y >= 0 && y < rows) mark(Math.floor(y) * columns + Math.floor(x));
  }
  return marked;
}

/** Only for the cells within `marginM` of the barriers, so that the cost does not grow with the floor. */
export function runsOfBarriers(grid: OccupancyGrid, barriers: Barriers, marginM: number): Runs {
  const window = windowRound(grid, [...barriers.zones.flat(), ...barriers.points], marginM);
  return runsOf(markBarriers(grid, window, barriers), window, grid.cellM);
}

/** Lowers each cell's level to the clearance that it has `reachM` from the marked cells. */
export function inflate(grid: OccupancyGrid, runs: Runs, reachM: number, levels: Uint8Array): Uint8Array {
  const { cellM } = grid;
  const { window } = runs;
  const field = new GapField(runs);
  const cap = (reachM + AMPLE_CLEARANCE_M) / cellM;
  const squares = new Float64Array(window.columns);
  for (let row = 0; row < window.rows; row++) {
    field.squaredGapsOfRow(row, cap, squares);
    let cell = (window.row + row) * grid.columns + window.column;
    for (let column = 0; column < window.columns; column++, cell++) {
      const square = squares[column] as number;
      if (square >= cap * cap) continue;
      levels[cell] = Math.min(levels[cell] as number, levelOf(Math.sqrt(square) * cellM - reachM));
    }
  }
  return levels;
}
