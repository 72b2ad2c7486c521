import type { Point } from "../geometry/geometry.ts";

/** The columns of one row from `start` up to, but not including, `end`. */
export interface Run {
  start: number;
  end: number;
}

/** How many cells an outline may stand off from what it covers, to turn a staircase into a line. */
const SLACK_CELLS = 1.5;
const ROUNDING = 1e-9;

interface Stack {
  firstRow: number;
  runs: Run[];
}

/** Drops corners of a side that has the shape on its left, only ever growing the shape. */
function straightened(side: Point[]): Point[] {
  const kept = [side[0] as Point];
  const ends = [side.length - 1];
  for (let start = 0, end = ends.at(-1); end !== undefined; end = ends.at(-1)) {
    const [from, to] = [side[start], side[end]] as [Point, Point];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const outermost = { index: 0, depth: -ROUNDING };
    const innermost = { index: 0, depth: SLACK_CELLS };
    for (let index = start + 1; index < end; index++) {
      const { x, y } = side[index] as Point;
      const depth = (dx * (y - from.y) - dy * (x - from.x)) / Math.hypot(dx, dy);
      if (depth < outermost.depth) Object.assign(outermost, { index, depth });
      if (depth > innermost.depth) Object.assign(innermost, { index, depth });
    }
    const split = outermost.index || innermost.index;
    if (split) ends.push(split);
    else {
      kept.push(to);
      start = ends.pop() as number;
    }
  }
  return kept;
}

function outlineOf({ firstRow, runs }: Stack): Point[] {
  const side = (edge: keyof Run): Point[] =>
    runs.flatMap((run, index) => [0, 1].map((up) => ({ x: run[edge], y: firstRow + index + up })));
  return [...straightened(side("end")), ...straightened(side("start").reverse())];
}

/**
 * Outlines, in cells, that together cover the runs. A shape is cut wherever it forks or joins,
 * so none has a hole. Each row's runs are in order.
 */
export function* outlinesOf(rows: number, runsIn: (row: number) => Run[]): Generator<Point[]> {
  let open: Stack[] = [];
  for (let row = 0; row <= rows; row++) {
    const below = open;
    const runs = row < rows ? runsIn(row) : [];
    const topOf = (index: number): Run | undefined => below[index]?.runs.at(-1);
    const touch = (a: Run | undefined, b: Run | undefined): boolean =>
      a !== undefined && b !== undefined && a.start < b.end && b.start < a.end;
    let at = 0;
    open = runs.map((run, index) => {
      while ((topOf(at)?.end ?? Infinity) <= run.start) at++;
      const forks = touch(topOf(at), runs[index - 1]) || touch(topOf(at), runs[index + 1]);
      const continues = touch(topOf(at), run) && !touch(topOf(at + 1), run) && !forks;
      return continues ? (below[at] as Stack) : { firstRow: row, runs: [] };
    });
    for (const [index, stack] of open.entries()) stack.runs.push(runs[index] as Run);
    for (const stack of below) if (stack.firstRow + stack.runs.length === row) yield outlineOf(stack);
  }
}
