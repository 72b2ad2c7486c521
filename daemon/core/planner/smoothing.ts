// From a path of many short steps to straights and curves that keep clear of the walls.
import { distanceM, type Point, pointAlong } from "../geometry/geometry.ts";
import { AMPLE_CLEARANCE_M, LEAST_CLEARANCE_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { relax } from "./elastic-band.ts";

/** Clearance beyond this may be traded for rounder corners. */
const WIDE_M = 0.8 * AMPLE_CLEARANCE_M;
/** A corner is kept only where it saves more cost than this. */
const CORNER_COST_M = 0.01;
/** The follower drives through a bend as slight as this without stopping. */
const SLIGHT_BEND_RAD = 0.3;
const ARC_RADIUS_M = { most: 0.8, least: 0.1 };
/** The clearance that an arc may give up against the corner that it replaces. */
const ARC_SLACK_M = 0.01;

/** Replaces each run of steps by a line that costs no more. */
function straighten(path: Point[], space: ConfigurationSpace, caution: number): Point[] {
  const at = (index: number): Point => path[index] as Point;
  const totalsM = [0];
  for (let to = 1; to < path.length; to++)
    totalsM.push((totalsM[to - 1] as number) + space.costOf(at(to - 1), at(to), caution, -Infinity));
  const pays = (from: number, to: number): boolean => {
    const mostM = (totalsM[to] as number) - (totalsM[from] as number) + CORNER_COST_M;
    return space.costOf(at(to), at(from), caution, LEAST_CLEARANCE_M, mostM) < Infinity;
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

/** The widest arc that keeps a corner's clearance, or else the corner. */
function arcFor(before: Point, corner: Point, after: Point, space: ConfigurationSpace): Point[] {
  const inRad = Math.atan2(corner.y - before.y, corner.x - before.x);
  const turnRad = Math.atan2(after.y - corner.y, after.x - corner.x) - inRad;
  const bendRad = Math.atan2(Math.sin(turnRad), Math.cos(turnRad));
  if (Math.abs(bendRad) <= SLIGHT_BEND_RAD) return [corner];
  const [inM, outM] = [distanceM(before, corner), distanceM(corner, after)];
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
    const sharpM = space.clearanceAlongM([arc[0] as Point, corner, arc[chords] as Point], WIDE_M);
    const neededM = Math.max(LEAST_CLEARANCE_M, sharpM - ARC_SLACK_M);
    if (space.clearanceAlongM(arc, WIDE_M) >= neededM) return arc;
  }
  return [corner];
}

/** The path's steps must be clear. Its ends stay where they are. */
export function smooth(path: Point[], space: ConfigurationSpace, caution = 1): Point[] {
  const corners = relax(straighten(path, space, caution), space, caution);
  const route = corners.slice(0, 1);
  for (let index = 1; index < corners.length; index++) {
    const corner = corners[index] as Point;
    const after = corners[index + 1];
    if (after) route.push(...arcFor(corners[index - 1] as Point, corner, after, space));
    else route.push(corner);
  }
  return route;
}
