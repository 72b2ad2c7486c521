import type { Point, Pose } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import type { Outline } from "./outline.ts";

export interface DistanceField {
  /** To the nearest surface. It sets `slope` to the direction in which that grows. */
  smoothDistanceM(x: number, y: number, slope: Point): number;
}

/** Where the robot should be, with one standard deviation of doubt. */
export interface Guess {
  pose: Pose;
  spreadM: number;
  spreadRad: number;
}

/** Returns further from a wall than this lose their pull. It narrows as the pose settles. */
const REACHES_M = [0.2, 0.15, 0.1, 0.1, 0.07, 0.07, 0.05, 0.05, 0.05, 0.05];
/** Neighbouring returns share the map's errors, so a whole scan is worth only so many measurements. */
const INDEPENDENT_RETURNS = 30;
const RETURN_SPREAD_M = 0.04;

type Triple = [number, number, number];

/** Slides a nearly right pose until the returns lie on the walls. Along a bare corridor the guess decides. */
export function refined(field: DistanceField, { returns }: Outline, start: Pose, guess: Guess): Pose {
  let { x, y, heading } = start;
  const slope = { x: 0, y: 0 };
  const worth = Math.min(1, INDEPENDENT_RETURNS / returns.length) / RETURN_SPREAD_M ** 2;
  for (const reachM of REACHES_M) {
    const cos = Math.cos(heading);
    const sin = Math.sin(heading);
    // The normal equations of one Gauss-Newton step.
    let xx = guess.spreadM ** -2;
    let yy = xx;
    let hh = guess.spreadRad ** -2;
    let xy = 0;
    let xh = 0;
    let yh = 0;
    let pullX = xx * (guess.pose.x - x);
    let pullY = yy * (guess.pose.y - y);
    let pullH = hh * wrapRad(guess.pose.heading - heading);
    for (const point of returns) {
      const armX = cos * point.x - sin * point.y;
      const armY = sin * point.x + cos * point.y;
      const offM = field.smoothDistanceM(x + armX, y + armY, slope);
      if (offM > 4 * reachM) continue;
      const weight = worth / (1 + (offM / reachM) ** 2) ** 2;
      const turning = slope.y * armX - slope.x * armY;
      xx += weight * slope.x * slope.x;
      yy += weight * slope.y * slope.y;
      hh += weight * turning * turning;
      xy += weight * slope.x * slope.y;
      xh += weight * slope.x * turning;
      yh += weight * slope.y * turning;
      pullX -= weight * offM * slope.x;
      pullY -= weight * offM * slope.y;
      pullH -= weight * offM * turning;
    }
    const [byX, byY, byRad] = solved([xx, xy, xh], [xy, yy, yh], [xh, yh, hh], [pullX, pullY, pullH]);
    x += byX;
    y += byY;
    heading += byRad;
  }
  return { x, y, heading: wrapRad(heading) };
}

/** Cramer's rule, on a matrix's three columns. */
function solved(first: Triple, second: Triple, third: Triple, right: Triple): Triple {
  const whole = determinant(first, second, third);
  return [
    determinant(right, second, third) / whole,
    determinant(first, right, third) / whole,
    determinant(first, second, right) / whole,
  ];
}

function determinant(a: Triple, b: Triple, c: Triple): number {
  return (
    a[0] * (b[1] * c[2] - b[2] * c[1]) -
    a[1] * (b[0] * c[2] - b[2] * c[0]) +
    a[2] * (b[0] * c[1] - b[1] * c[0])
  );
}
