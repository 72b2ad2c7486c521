import type { Point } from "../geometry/geometry.ts";
import { placeOnRoute } from "../geometry/plane.ts";

/** The corners of the cells round a shape, anticlockwise. `first` is its leftmost cell in its lowest row. */
export function boundaryOf(first: Point, isIn: (x: number, y: number) => boolean): Point[] {
  const corners: Point[] = [];
  let { x, y } = first;
  let [dx, dy] = [1, 0];
  do {
    x += dx;
    y += dy;
    const isAheadIn = (side: 1 | -1): boolean =>
      isIn(Math.floor(x + (dx - side * dy) / 2), Math.floor(y + (dy + side * dx) / 2));
    const turn = !isAheadIn(1) ? 1 : isAheadIn(-1) ? -1 : 0;
    if (turn === 0) continue;
    corners.push({ x, y });
    [dx, dy] = [-turn * dy, turn * dx];
  } while (x !== first.x || y !== first.y);
  return corners;
}

/** Douglas and Peucker's rule. The last point is left out, so a ring should end where it begins. */
export function simplified(line: Point[], slack: number): Point[] {
  const ends = [line[0], line.at(-1)] as Point[];
  const offs = line.map((point) => placeOnRoute(point, ends).offM);
  const most = offs.reduce((one, other) => Math.max(one, other));
  if (most <= slack) return ends.slice(0, 1);
  const at = offs.indexOf(most);
  return [...simplified(line.slice(0, at + 1), slack), ...simplified(line.slice(at), slack)];
}
