import type { Point } from "../geometry/geometry.ts";

/** Over x, y and heading. */
export type Vector = readonly [number, number, number];
/** Three by three, row by row. */
export type Matrix = readonly [number, number, number, number, number, number, number, number, number];

export const ZERO: Matrix = [0, 0, 0, 0, 0, 0, 0, 0, 0];

export function diagonal(position: number, heading: number): Matrix {
  return [position, 0, 0, 0, position, 0, 0, 0, heading];
}

// biome-ignore format: a row to a line
export function sum(a: Matrix, b: Matrix, timesB: number = 1): Matrix {
  return [
    a[0] + timesB * b[0], a[1] + timesB * b[1], a[2] + timesB * b[2],
    a[3] + timesB * b[3], a[4] + timesB * b[4], a[5] + timesB * b[5],
    a[6] + timesB * b[6], a[7] + timesB * b[7], a[8] + timesB * b[8],
  ];
}

export function vectorSum(a: Vector, b: Vector, timesB: number = 1): Vector {
  return [a[0] + timesB * b[0], a[1] + timesB * b[1], a[2] + timesB * b[2]];
}

// biome-ignore format: a row to a line
export function product(a: Matrix, b: Matrix): Matrix {
  return [
    a[0] * b[0] + a[1] * b[3] + a[2] * b[6], a[0] * b[1] + a[1] * b[4] + a[2] * b[7], a[0] * b[2] + a[1] * b[5] + a[2] * b[8],
    a[3] * b[0] + a[4] * b[3] + a[5] * b[6], a[3] * b[1] + a[4] * b[4] + a[5] * b[7], a[3] * b[2] + a[4] * b[5] + a[5] * b[8],
    a[6] * b[0] + a[7] * b[3] + a[8] * b[6], a[6] * b[1] + a[7] * b[4] + a[8] * b[7], a[6] * b[2] + a[7] * b[5] + a[8] * b[8],
  ];
}

export function applied(a: Matrix, v: Vector): Vector {
  return [
    a[0] * v[0] + a[1] * v[1] + a[2] * v[2],
    a[3] * v[0] + a[4] * v[1] + a[5] * v[2],
    a[6] * v[0] + a[7] * v[1] + a[8] * v[2],
  ];
}

export function transposed(a: Matrix): Matrix {
  return [a[0], a[3], a[6], a[1], a[4], a[7], a[2], a[5], a[8]];
}

/** Of a symmetric, positive definite matrix. */
export function inverse(a: Matrix): Matrix {
  const xx = a[4] * a[8] - a[5] * a[5];
  const xy = a[2] * a[5] - a[1] * a[8];
  const xh = a[1] * a[5] - a[2] * a[4];
  const yh = a[1] * a[2] - a[0] * a[5];
  const cofactors: Matrix = [
    xx,
    xy,
    xh,
    xy,
    a[0] * a[8] - a[2] * a[2],
    yh,
    xh,
    yh,
    a[0] * a[4] - a[1] * a[1],
  ];
  return sum(ZERO, cofactors, 1 / (a[0] * xx + a[1] * xy + a[2] * xh));
}

/** A covariance after the linear map `by`. */
export function mapped(a: Matrix, by: Matrix): Matrix {
  return product(product(by, a), transposed(by));
}

/** A covariance or an information matrix in a frame that has this heading, as the outer frame has it. */
export function rotated(a: Matrix, headingRad: number): Matrix {
  const cos = Math.cos(headingRad);
  const sin = Math.sin(headingRad);
  return mapped(a, [cos, -sin, 0, sin, cos, 0, 0, 0, 1]);
}

/** How a small movement of `from` moves `to`, if the two are rigidly joined. */
export function lever(from: Point, to: Point): Matrix {
  return [1, 0, from.y - to.y, 0, 1, to.x - from.x, 0, 0, 1];
}

/** The variance of position in the direction in which it is greatest. */
export function widestVariance(covariance: Matrix): number {
  const [xx, xy, , , yy] = covariance;
  return (xx + yy) / 2 + Math.sqrt(((xx - yy) / 2) ** 2 + xy ** 2);
}

export function outer([x, y, heading]: Vector): Matrix {
  return [x * x, x * y, x * heading, x * y, y * y, y * heading, x * heading, y * heading, heading * heading];
}
