import type { Point, Pose } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import type { Guess } from "../localize/refine.ts";
import { isWithin } from "./keyframe.ts";
import { applied, diagonal, inverse, type Matrix, rotated, sum, type Vector, vectorSum } from "./matrix.ts";
import type { Submap } from "./submap.ts";
import type { Surfels } from "./surfels.ts";

/** One standard deviation of doubt. */
export type Spread = Omit<Guess, "pose">;

export interface Alignment {
  pose: Pose;
  /** The share of the surfels that lie on the submap's. */
  overlap: number;
  /** What the surfaces alone say of the pose, in the robot's frame. Along a bare corridor it is nothing. */
  information: Matrix;
}

/** Fewer surfels on the submap than this say nothing about the pose. */
export const FEWEST_SURFELS: number = 5;
/** Surfels further from their surface than this lose their pull. It narrows as the pose settles. */
const REACHES_M = [0.2, 0.12, 0.08];
const LAST_REACH_M = 0.06;
const MOST_STEPS = 14;
/** Finding each surfel's twin is most of the work, and a smaller movement than this changes few of them. */
const SAME_PAIRS = { m: 0.02, rad: 0.004 };
const SETTLED = { m: 0.001, rad: 0.0003 };
/** Neighbouring surfels share their errors, so each counts as a measurement this rough. */
const SURFEL_SPREAD_M = 0.06;
/** A guess's errors are mostly the same from scan to scan, so at its full weight they would add up. */
const GUESS_WEIGHT = 0.3;
const ON_SURFACE_M = 0.1;
const SUBMAP_ERROR = diagonal(0.01 ** 2, 0.003 ** 2);
/** A view is a corridor if less than this share of it faces along its weakest direction. */
const CORRIDOR_SHARE = 0.1;
/** There, a normal that leans less than this towards that direction does so by noise. */
const LEAST_LEAN = 0.3;
/** A guess that says next to nothing. */
export const VAGUE: Spread = { spreadM: 10, spreadRad: 1 };

/** For each surfel, where its twin begins in `known`, or -1, as found at `pose`. */
interface Pairs {
  pose: Pose;
  surfels: Surfels;
  known: Surfels;
  twins: number[];
}

interface Equations {
  information: Matrix;
  pull: Vector;
  overlap: number;
}

/** Point-to-line ICP, by Gauss-Newton. Where the surfaces say nothing, the guess decides. */
export function aligned(submap: Submap, surfels: Surfels, start: Pose, guess: Guess): Alignment {
  let pose = start;
  let pairs = paired(submap, surfels, pose);
  let equations = equationsAt(pairs, pose, REACHES_M[0] as number, undefined);
  for (let step = 0; step < MOST_STEPS; step += 1) {
    const reachM = REACHES_M[step] ?? LAST_REACH_M;
    const corridor = corridorOf(equations.information);
    if (!isWithin(pose, pairs.pose, SAME_PAIRS)) pairs = paired(submap, surfels, pose);
    if (step > 0 || corridor) equations = equationsAt(pairs, pose, reachM, corridor);
    const off: Vector = [
      guess.pose.x - pose.x,
      guess.pose.y - pose.y,
      wrapRad(guess.pose.heading - pose.heading),
    ];
    // Wheels slip and odometry stalls, so a guess that the scan contradicts lets go.
    const prior = diagonal(
      GUESS_WEIGHT / (guess.spreadM ** 2 + (off[0] ** 2 + off[1] ** 2) / 2),
      GUESS_WEIGHT / (guess.spreadRad ** 2 + off[2] ** 2 / 2),
    );
    const [byX, byY, byRad] = applied(
      inverse(sum(equations.information, prior)),
      vectorSum(equations.pull, applied(prior, off)),
    );
    pose = { x: pose.x + byX, y: pose.y + byY, heading: wrapRad(pose.heading + byRad) };
    const isStill = Math.abs(byX) + Math.abs(byY) < SETTLED.m && Math.abs(byRad) < SETTLED.rad;
    if (isStill && reachM === LAST_REACH_M) break;
  }
  return { pose, overlap: equations.overlap, information: rotated(equations.information, -pose.heading) };
}

/** The direction of which the surfaces say next to nothing, if there is one. */
export function corridorOf([xx, xy, , , yy]: Matrix): Point | undefined {
  const weakest = (xx + yy) / 2 - Math.sqrt(((xx - yy) / 2) ** 2 + xy ** 2);
  if (weakest >= CORRIDOR_SHARE * (xx + yy)) return undefined;
  const acrossRad = Math.atan2(2 * xy, xx - yy) / 2;
  return { x: -Math.sin(acrossRad), y: Math.cos(acrossRad) };
}

function paired(submap: Submap, surfels: Surfels, pose: Pose): Pairs {
  const cos = Math.cos(pose.heading);
  const sin = Math.sin(pose.heading);
  const twins: number[] = [];
  for (let at = 0; at < surfels.length; at += 4) {
    const x = surfels[at] as number;
    const y = surfels[at + 1] as number;
    const normalX = surfels[at + 2] as number;
    const normalY = surfels[at + 3] as number;
    twins.push(
      submap.nearest(
        pose.x + cos * x - sin * y,
        pose.y + sin * x + cos * y,
        cos * normalX - sin * normalY,
        sin * normalX + cos * normalY,
      ),
    );
  }
  return { pose, surfels, known: submap.surfels, twins };
}

function equationsAt(
  { surfels, known, twins }: Pairs,
  pose: Pose,
  reachM: number,
  corridor: Point | undefined,
): Equations {
  const cos = Math.cos(pose.heading);
  const sin = Math.sin(pose.heading);
  let xx = 0;
  let xy = 0;
  let xh = 0;
  let yy = 0;
  let yh = 0;
  let hh = 0;
  let pullX = 0;
  let pullY = 0;
  let pullH = 0;
  let onSurface = 0;
  for (let at = 0; at < surfels.length; at += 4) {
    const twin = twins[at >> 2] as number;
    if (twin < 0) continue;
    const armX = cos * (surfels[at] as number) - sin * (surfels[at + 1] as number);
    const armY = sin * (surfels[at] as number) + cos * (surfels[at + 1] as number);
    const ownX = cos * (surfels[at + 2] as number) - sin * (surfels[at + 3] as number);
    const ownY = sin * (surfels[at + 2] as number) + cos * (surfels[at + 3] as number);
    let normalX = known[twin + 2] as number;
    let normalY = known[twin + 3] as number;
    const offM =
      normalX * (pose.x + armX - (known[twin] as number)) +
      normalY * (pose.y + armY - (known[twin + 1] as number));
    const lean = corridor ? normalX * corridor.x + normalY * corridor.y : 1;
    const turning = normalY * armX - normalX * armY;
    if (corridor && Math.min(Math.abs(lean), Math.abs(ownX * corridor.x + ownY * corridor.y)) < LEAST_LEAN) {
      normalX -= lean * corridor.x;
      normalY -= lean * corridor.y;
    }
    const damping = 1 + (offM * offM) / (reachM * reachM);
    const weight = 1 / (SURFEL_SPREAD_M * SURFEL_SPREAD_M * damping * damping);
    xx += weight * normalX * normalX;
    xy += weight * normalX * normalY;
    xh += weight * normalX * turning;
    yy += weight * normalY * normalY;
    yh += weight * normalY * turning;
    hh += weight * turning * turning;
    pullX -= weight * offM * normalX;
    pullY -= weight * offM * normalY;
    pullH -= weight * offM * turning;
    onSurface += Math.max(0, 1 - (offM * offM) / (ON_SURFACE_M * ON_SURFACE_M));
  }
  return {
    information: [xx, xy, xh, xy, yy, yh, xh, yh, hh],
    pull: [pullX, pullY, pullH],
    overlap: onSurface / Math.max(1, surfels.length / 4),
  };
}

/** Of a match and a guess together. However many surfels agree, the submap has errors of its own. */
export function covarianceOf(information: Matrix, guess: Spread): Matrix {
  return sum(inverse(sum(information, diagonal(guess.spreadM ** -2, guess.spreadRad ** -2))), SUBMAP_ERROR);
}
