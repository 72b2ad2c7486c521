// From a path of many short steps to a few straights, clear of the walls, joined by arcs.
import { distanceM, type Point, pointAlong, segmentsOf } from "../geometry/geometry.ts";
import { AMPLE_CLEARANCE_M, LEAST_CLEARANCE_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";

/** Clearance beyond this may be traded for fewer and rounder corners. */
const WIDE_M = 0.8 * AMPLE_CLEARANCE_M;
/** A corner is kept only where it saves more cost than this. */
const CORNER_COST_M = 0.01;
const NUDGES_M = [0.16, 0.06, 0.02, 0.007];
/** A new corner is no nearer than this to an old one. */
const HINGE_INSET_M = 0.1;
const HINGE_ROUNDS = 2;
/** The follower drives through a bend as slight as this without stopping. */
const SLIGHT_BEND_RAD = 0.3;
const ARC_RADIUS_M = { most: 0.8, least: 0.1 };
/** The clearance that an arc may give up against the corner that it replaces. */
const ARC_SLACK_M = 0.01;

/** Replaces each run of steps by a line that costs no more, and is no narrower. */
function straighten(path: Point[], space: ConfigurationSpace, caution: number): Point[] {
  const at = (index: number): Point => path[index] as Point;
  const steps = segmentsOf(path);
  const totals = [0];
  for (const [from, to] of steps)
    totals.push((totals.at(-1) as number) + space.costOf(from, to, caution, -Infinity));
  const clearancesM = steps.map(([from, to]) => space.narrowest(from, to).clearanceM);
  const pays = (from: number, to: number): boolean => {
    // A long line saves so much length that its cost alone would let it graze a door post.
    const clearanceM = clearancesM
      .slice(from, to)
      .reduce((least, stepM) => Math.min(least, stepM), caution * WIDE_M);
    const cost = space.costOf(at(from), at(to), caution, Math.max(LEAST_CLEARANCE_M, 0.9 * clearanceM));
    return cost <= (totals[to] as number) - (totals[from] as number) + CORNER_COST_M;
  };
  const kept = [at(0)];
  for (let from = 0, last = path.length - 1; from < last; kept.push(at(from))) {
    let [to, stride] = [from + 1, 1];
    for (; to < last && pays(from, Math.min(last, to + stride)); stride *= 2)
      to = Math.min(last, to + stride);
    for (stride >>= 1; stride > 0; stride >>= 1)
      if (to + stride < last && pays(from, to + stride)) to += stride;
    from = to;
  }
  return kept;
}

/** Moves each corner to where its two lines cost least. */
function nudge(path: Point[], space: ConfigurationSpace, caution: number): Point[] {
  const moved = [...path];
  for (let index = 1; index + 1 < moved.length; index++) {
    let [before, corner, after] = moved.slice(index - 1, index + 2) as [Point, Point, Point];
    const spanM = distanceM(before, after) || 1;
    const [alongX, alongY] = [(after.x - before.x) / spanM, (after.y - before.y) / spanM];
    const directions = [
      { x: -alongY, y: alongX },
      { x: alongY, y: -alongX },
      { x: alongX, y: alongY },
      { x: -alongX, y: -alongY },
    ];
    let least =
      space.costOf(before, corner, caution, -Infinity) + space.costOf(corner, after, caution, -Infinity);
    const clearanceM = Math.min(caution * WIDE_M, clearanceAlongM([before, corner, after], space));
    const neededM = Math.max(LEAST_CLEARANCE_M, 0.95 * clearanceM);
    for (const stepM of NUDGES_M) {
      for (const direction of directions) {
        for (;;) {
          const tried = { x: corner.x + stepM * direction.x, y: corner.y + stepM * direction.y };
          const afterM = distanceM(tried, after);
          if (distanceM(before, tried) + afterM >= least) break;
          const beforeCost = space.costOf(before, tried, caution, neededM);
          if (beforeCost + afterM >= least) break;
          const triedCost = beforeCost + space.costOf(tried, after, caution, neededM);
          if (!(triedCost < least - 1e-3)) break;
          [corner, least] = [tried, triedCost];
        }
      }
    }
    moved[index] = corner;
  }
  return moved;
}

/** Gives a corner to each line that passes near something, for `nudge` to move away. */
function hinge(path: Point[], space: ConfigurationSpace): Point[] {
  const rest = segmentsOf(path).flatMap(([from, to]) => {
    const insetShare = HINGE_INSET_M / distanceM(from, to);
    if (insetShare >= 0.5) return [to];
    const [first, last] = [pointAlong(from, to, insetShare), pointAlong(to, from, insetShare)];
    const { clearanceM, share } = space.narrowest(first, last);
    const middle = pointAlong(first, last, share);
    const isWanted = clearanceM < WIDE_M && space.isClear(from, middle) && space.isClear(middle, to);
    return isWanted ? [middle, to] : [to];
  });
  return [path[0] as Point, ...rest];
}

export function clearanceAlongM(path: Point[], space: ConfigurationSpace): number {
  return Math.min(...segmentsOf(path).map(([from, to]) => space.narrowest(from, to).clearanceM));
}

/** The widest arc that keeps a corner's clearance, or else the corner. */
function arcFor([before, corner, after]: [Point, Point, Point], space: ConfigurationSpace): Point[] {
  const [inM, outM] = [distanceM(before, corner), distanceM(corner, after)];
  const inRad = Math.atan2(corner.y - before.y, corner.x - before.x);
  const turnRad = Math.atan2(after.y - corner.y, after.x - corner.x) - inRad;
  const bendRad = Math.atan2(Math.sin(turnRad), Math.cos(turnRad));
  if (Math.abs(bendRad) <= SLIGHT_BEND_RAD) return [corner];
  const chords = Math.ceil(Math.abs(bendRad) / SLIGHT_BEND_RAD);
  const tangent = Math.tan(Math.abs(bendRad) / 2);
  const widestM = Math.min(ARC_RADIUS_M.most, (0.48 * Math.min(inM, outM)) / tangent);
  for (let radiusM = widestM; radiusM >= ARC_RADIUS_M.least; radiusM *= 0.7) {
    const arc = [pointAlong(corner, before, (radiusM * tangent) / inM)];
    const chordM = 2 * radiusM * Math.sin(Math.abs(bendRad) / chords / 2);
    for (let index = 0; index < chords; index++) {
      const [from, headingRad] = [arc[index] as Point, inRad + (bendRad * (index + 0.5)) / chords];
      arc.push({ x: from.x + chordM * Math.cos(headingRad), y: from.y + chordM * Math.sin(headingRad) });
    }
    const sharpM = clearanceAlongM([arc[0] as Point, corner, arc[chords] as Point], space);
    const neededM = Math.max(LEAST_CLEARANCE_M, Math.min(sharpM, WIDE_M) - ARC_SLACK_M);
    if (clearanceAlongM(arc, space) >= neededM) return arc;
  }
  return [corner];
}

/** The path's steps must be clear. Its ends stay where they are. */
export function smooth(path: Point[], space: ConfigurationSpace, caution = 1): Point[] {
  let corners = nudge(straighten(path, space, caution), space, caution);
  for (let round = 0; round < HINGE_ROUNDS; round++) {
    corners = straighten(nudge(hinge(corners, space), space, caution), space, caution);
  }
  return corners.flatMap((corner, index) => {
    const [before, after] = [corners[index - 1], corners[index + 1]];
    return before && after ? arcFor([before, corner, after], space) : [corner];
  });
}
