import { distanceM, type Point, type Pose } from "../../core/geometry/geometry.ts";
import { placeOnRoute } from "../../core/geometry/plane.ts";
import { placed } from "../../core/localize/outline.ts";
import { degreeOf, endOf, type View } from "./view.ts";

const ORIGIN: Point = { x: 0, y: 0 };
/** How far to each side of a point's bearing its wall is looked for. */
const REACH_DEG = 3;
/** Neighbours farther apart than this share of their range are not on one surface. */
const LARGEST_GAP_SHARE = 0.12;
/** From rough to fine. */
const TOLERANCES_M = [0.25, 0.1, 0.04];
const MOST_POINTS = 120;

export interface Movement {
  /** Where the lidar went, in its own frame before it moved. */
  pose: Pose;
  /** From 0 to 1: how much of the second view then lies on the first. */
  agreement: number;
}

/** For each degree, the piece of surface that is seen there. */
function surfacesOf(view: View): Point[][] {
  return view.map((beam, degree) => {
    if (!beam) return [];
    const next = view[(degree + 1) % 360] ?? view[(degree + 2) % 360] ?? beam;
    const [from, to] = [endOf(ORIGIN, beam), endOf(ORIGIN, next)];
    return distanceM(from, to) < LARGEST_GAP_SHARE * beam.rangeM ? [from, to] : [from];
  });
}

function agreementOf(surfaces: Point[][], points: Point[], pose: Pose, toleranceM: number): number {
  let total = 0;
  for (const seen of points) {
    const point = placed(pose, seen);
    const degree = degreeOf(Math.atan2(point.y, point.x));
    let offM = toleranceM;
    for (let aside = -REACH_DEG; aside <= REACH_DEG; aside += 1) {
      offM = Math.min(offM, placeOnRoute(point, surfaces[(degree + aside + 360) % 360] ?? []).offM);
    }
    total += 1 - (offM / toleranceM) ** 2;
  }
  return total / Math.max(1, points.length);
}

/** Steps along x, y and heading for as long as one of them raises the score. */
function climb(start: Pose, score: (pose: Pose) => number, stepM: number): Movement {
  let best = { pose: start, agreement: score(start) };
  for (let before = -1; best.agreement > before; ) {
    before = best.agreement;
    for (const key of ["x", "y", "heading"] as const) {
      for (const sign of [1, -1]) {
        const pose = { ...best.pose, [key]: best.pose[key] + sign * (key === "heading" ? stepM / 2 : stepM) };
        const agreement = score(pose);
        if (agreement > best.agreement) best = { pose, agreement };
      }
    }
  }
  return best;
}

/** The movement between two views that each guess settles into, best first. */
export function movementsBetween(before: View, after: View, guesses: Pose[]): Movement[] {
  const surfaces = surfacesOf(before);
  const beams = after.filter((beam) => beam !== undefined);
  const stride = Math.ceil(beams.length / MOST_POINTS);
  const points = beams.filter((_, index) => index % stride === 0).map((beam) => endOf(ORIGIN, beam));
  const settle = (guess: Pose): Movement => {
    let found = { pose: guess, agreement: 0 };
    for (const toleranceM of TOLERANCES_M) {
      const score = (pose: Pose): number => agreementOf(surfaces, points, pose, toleranceM);
      for (const share of [1 / 4, 1 / 12]) found = climb(found.pose, score, share * toleranceM);
    }
    return found;
  };
  return guesses.map(settle).sort((one, other) => other.agreement - one.agreement);
}
