import type { Point } from "../geometry/geometry.ts";
import { AMPLE_LEVEL, LEVEL_M, tollOf } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { Heap } from "./heap.ts";

const ACROSS = Int8Array.of(1, 0, -1, 0, 1, -1, -1, 1);
const UP = Int8Array.of(0, 1, 0, -1, 1, 1, -1, -1);
const SETTLED = 16;

function octile(across: number, up: number): number {
  return Math.abs(across) + Math.abs(up) + (Math.SQRT2 - 2) * Math.min(Math.abs(across), Math.abs(up));
}

/**
 * A* over the centres of cells, to eight neighbours and cutting no corner. It gives the path of least
 * length plus `caution` times its tolls, so with no caution the shortest. It keeps to the cells that a path
 * of `mostM` could pass.
 */
export function searchGrid(
  space: ConfigurationSpace,
  start: number,
  goal: number,
  caution = 1,
  mostM = Infinity,
): Point[] | undefined {
  if (space.regionOf(start) === 0 || space.regionOf(start) !== space.regionOf(goal)) return undefined;
  const { levels } = space;
  const { columns, rows } = space.grid;
  const weights = Float64Array.from(
    { length: AMPLE_LEVEL + 1 },
    (_, level) => 1 + caution * tollOf(level * LEVEL_M),
  );
  const [goalColumn, goalRow] = [goal % columns, Math.floor(goal / columns)];
  const [startColumn, startRow] = [start % columns, Math.floor(start / columns)];
  const most = mostM / space.grid.cellM;
  const costs = new Float64Array(levels.length);
  // 0 for a cell not yet seen, or else 1 more than the direction from which it was reached.
  const arrivals = new Uint8Array(levels.length);
  const open = new Heap();
  open.push(start, 0);
  for (;;) {
    if (open.size === 0) return undefined;
    const cell = open.pop();
    if (cell === goal) break;
    if ((arrivals[cell] as number) & SETTLED) continue;
    arrivals[cell] = (arrivals[cell] as number) | SETTLED;
    const row = (cell / columns) | 0;
    const column = cell - row * columns;
    for (let direction = 0; direction < 8; direction++) {
      const across = ACROSS[direction] as number;
      const up = UP[direction] as number;
      if (column + across < 0 || column + across >= columns || row + up < 0 || row + up >= rows) continue;
      const next = cell + up * columns + across;
      const level = levels[next] as number;
      if (level === 0 || (arrivals[next] as number) & SETTLED) continue;
      if (direction >= 4 && (levels[cell + across] === 0 || levels[next - across] === 0)) continue;
      const cost = (costs[cell] as number) + (direction < 4 ? 1 : Math.SQRT2) * (weights[level] as number);
      if (arrivals[next] !== 0 && cost >= (costs[next] as number)) continue;
      const left = octile(goalColumn - column - across, goalRow - row - up);
      if (left + octile(startColumn - column - across, startRow - row - up) > most) continue;
      costs[next] = cost;
      arrivals[next] = direction + 1;
      // The last factor settles ties in favour of the cell that is nearer the goal.
      open.push(next, cost + left * (1 + 1e-9));
    }
  }
  const path = [space.centreOf(goal)];
  for (let cell = goal; cell !== start; path.push(space.centreOf(cell))) {
    const direction = ((arrivals[cell] as number) % SETTLED) - 1;
    cell -= (UP[direction] as number) * columns + (ACROSS[direction] as number);
  }
  return path.reverse();
}
