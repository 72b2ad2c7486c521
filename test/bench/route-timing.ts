// What the parts of the routes benchmark share.
import PF from "pathfinding";
// The built code is what a robot runs. The source's loader adds work to every closure.
import { planLegs } from "../../dist/daemon/core/planner/legs.js";

export function timed<Result>(work: () => Result): { ms: number; result: Result } {
  const startMs = performance.now();
  const result = work();
  return { ms: performance.now() - startMs, result };
}

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
export const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));
export const figure = (value: number): string => String(Number(value.toPrecision(3)));

export function bytesOf(data: object): number {
  const sizeOf = (part): number => part?.byteLength ?? (typeof part === "object" ? bytesOf(part) : 0);
  return Object.values(data).reduce((sum, part) => sum + sizeOf(part), 0);
}

export function report(line: string, isMet = true): void {
  console.log(`  ${line}${isMet ? "" : "  <- SHORT OF THE TARGET"}`);
  if (!isMet) process.exitCode = 1;
}

/** Only `findPath` is timed, and not the fresh copy of the grid that it needs. */
export function rivalTimesMs(Finder, grid, trips): number[] {
  const finder = new Finder({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  const rows = Array.from({ length: grid.rows }, (_, row) => [
    ...grid.cells.subarray(row * grid.columns, (row + 1) * grid.columns),
  ]);
  const cells = new PF.Grid(rows);
  return trips.map(({ from, to, optimumM }) => {
    const copy = cells.clone();
    const ends = [from.x, from.y, to.x, to.y].map((at) => Math.floor(at / grid.cellM));
    const { ms, result } = timed(() => finder.findPath(...ends, copy));
    const isWrong = optimumM && Math.abs(PF.Util.pathLength(result) * grid.cellM - optimumM) > 1e-3;
    if (isWrong || result.length === 0) throw new Error("The rival's path is not optimal.");
    return ms;
  });
}

/** Each route as the daemon plans it: smoothed, with its stop and its clearance. */
export function legTimesMs(map, trips): number[] {
  const { places, tables } = map;
  const walled = { space: tables.space, layout: map, tables };
  return trips.map(({ from, id, keepOut = [], obstacles }) => {
    const ground = { places, restrictions: { keepOut }, radiusM: tables.space.radiusM, walled, obstacles };
    const { ms, result } = timed(() => planLegs([id], from, ground));
    if (result.reason) throw new Error(`There is no route to ${id}: ${result.reason}.`);
    return ms;
  });
}

export function spread(timesMs: number[]): string {
  return `mean ${figure(mean(timesMs))} ms, median ${figure(median(timesMs))}, worst ${figure(most(timesMs))}`;
}
