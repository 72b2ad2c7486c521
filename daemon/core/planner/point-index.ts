import type { Point } from "../geometry/geometry.ts";

/** Points with no negative coordinate, sorted into squares. */
export interface PointIndex {
  /** Each point's x and y. */
  positions: Float64Array;
  squareM: number;
  squaresWide: number;
  /** A square's points run in `members` from its entry here to the next square's. */
  firstMembers: Int32Array;
  members: Int32Array;
}

export function indexPoints(points: Point[], squareM: number): PointIndex {
  const squaresTo = (axis: "x" | "y"): number =>
    Math.floor(points.reduce((most, point) => Math.max(most, point[axis]), 0) / squareM) + 1;
  const squaresWide = squaresTo("x");
  const squares = points.map(({ x, y }) => Math.floor(y / squareM) * squaresWide + Math.floor(x / squareM));
  const firstMembers = new Int32Array(squaresWide * squaresTo("y") + 1);
  for (const square of squares) (firstMembers[square] as number)++;
  for (let at = 1; at < firstMembers.length; at++)
    (firstMembers[at] as number) += firstMembers[at - 1] as number;
  const [positions, members] = [new Float64Array(2 * points.length), new Int32Array(points.length)];
  for (const [index, { x, y }] of points.entries()) {
    positions[2 * index] = x;
    positions[2 * index + 1] = y;
    members[--(firstMembers[squares[index] as number] as number)] = index;
  }
  return { positions, squareM, squaresWide, firstMembers, members };
}

export function positionOf({ positions }: PointIndex, index: number): Point {
  return { x: positions[2 * index] as number, y: positions[2 * index + 1] as number };
}

export function gapToM({ positions }: PointIndex, index: number, { x, y }: Point): number {
  const dx = (positions[2 * index] as number) - x;
  const dy = (positions[2 * index + 1] as number) - y;
  return Math.sqrt(dx * dx + dy * dy);
}

/** In no order. */
export function pointsWithin(index: PointIndex, centre: Point, reachM: number): number[] {
  const { squareM, squaresWide, firstMembers, members } = index;
  const left = Math.max(0, Math.floor((centre.x - reachM) / squareM));
  const right = Math.min(squaresWide, Math.floor((centre.x + reachM) / squareM) + 1);
  const top = Math.min(
    (firstMembers.length - 1) / squaresWide,
    Math.floor((centre.y + reachM) / squareM) + 1,
  );
  const found: number[] = [];
  for (let row = Math.max(0, Math.floor((centre.y - reachM) / squareM)); row < top && left < right; row++) {
    const end = firstMembers[row * squaresWide + right] as number;
    for (let at = firstMembers[row * squaresWide + left] as number; at < end; at++) {
      if (gapToM(index, members[at] as number, centre) <= reachM) found.push(members[at] as number);
    }
  }
  return found;
}
