// Works out how a lidar is mounted from what it saw, in its own frame, as the robot moved.
import type { Mounting } from "../../../drivers/lidar/config.ts";
import { distanceM, type Point, type Pose } from "../../core/geometry/geometry.ts";
import { pointOnBearing, seenFrom } from "../../core/geometry/plane.ts";
import type { Scan } from "../../core/world/scan.ts";
import { bodyMask } from "./body.ts";
import { type Movement, movementsBetween } from "./scan-match.ts";
import { mounted, tidyHeadingDeg, type View, viewOf } from "./view.ts";

const ORIGIN: Pose = { x: 0, y: 0, heading: 0 };
const DIRECTIONS = 12;
const LEAST_AGREEMENT = 0.5;
/** A different answer must agree this much less. */
const MARGIN = 0.1;
/** How far the lidar's measure of a move may be from the wheels'. */
const SLACK_SHARE = 0.3;
const MOST_VEER_RAD = 0.3;
const SQUARE_SLACK_DEG = 1.5;

export interface Survey {
  /** At the start, after a run forwards, and after a turn to the left from there. */
  stands: [Scan[], Scan[], Scan[]];
  runM: number;
  turnRad: number;
}

function isNear(measured: number, counted: number): boolean {
  return Math.abs(measured / counted - 1) <= SLACK_SHARE;
}

/** Null unless the best movement is a likely one, agrees well, and has no rival. */
function clearWinner(found: Movement[], isLikely: (pose: Pose) => boolean): Pose | null {
  const [best, ...others] = found.filter(({ pose }) => isLikely(pose));
  if (!best || best.agreement < LEAST_AGREEMENT) return null;
  const differs = ({ pose }: Movement): boolean =>
    distanceM(pose, best.pose) > 0.1 || Math.abs(pose.heading - best.pose.heading) > 0.1;
  return others.some((other) => differs(other) && other.agreement > best.agreement - MARGIN)
    ? null
    : best.pose;
}

function findRun(before: View, after: View, runM: number): Pose | null {
  const guesses = Array.from({ length: DIRECTIONS }, (_, index) => ({
    ...pointOnBearing(ORIGIN, (2 * Math.PI * index) / DIRECTIONS, runM),
    heading: 0,
  }));
  const isLikely = (pose: Pose): boolean =>
    isNear(distanceM(ORIGIN, pose), runM) && Math.abs(pose.heading) < MOST_VEER_RAD;
  return clearWinner(movementsBetween(before, after, guesses), isLikely);
}

function findTurn(before: View, after: View, turnRad: number): Pose | null {
  const guesses = [0.8, 1, 1.2].flatMap((share) =>
    [1, -1].map((sign) => ({ ...ORIGIN, heading: sign * share * turnRad })),
  );
  return clearWinner(movementsBetween(before, after, guesses), (pose) =>
    isNear(Math.abs(pose.heading), turnRad),
  );
}

/** Where the lidar is from the point that it swung round, in its own frame. */
function offsetFromPivot(swing: Pose): Point {
  const chordPerM = 2 * Math.sin(swing.heading / 2);
  const { x, y } = seenFrom({ ...ORIGIN, heading: (swing.heading + Math.PI) / 2 }, swing);
  return { x: x / chordPerM, y: y / chordPerM };
}

/** Null if the surroundings leave it in doubt. */
export function mountingFrom({ stands, runM, turnRad }: Survey, radiusM: number): Mounting | null {
  // The robot's own body moves with the lidar, and would argue that nothing had moved.
  const surroundings = (scans: Scan[]): View =>
    viewOf(scans).map((beam) => (beam && beam.rangeM > 2 * radiusM ? beam : undefined));
  const [start, ahead, turned] = stands.map(surroundings) as [View, View, View];
  const [run, turn] = [findRun(start, ahead, runM), findTurn(ahead, turned, turnRad)];
  if (!run || !turn) return null;
  // Upside down, a turn to the left looks like one to the right.
  const upside_down = turn.heading < 0;
  const upright = ({ x, y, heading }: Pose): Pose =>
    upside_down ? { x, y: -y, heading: -heading } : { x, y, heading };
  const chord = upright(run);
  // A run that veers leaves along its chord, less half the veer.
  const forwardsRad = Math.atan2(chord.y, chord.x) - chord.heading / 2;
  const offset = seenFrom({ ...ORIGIN, heading: forwardsRad }, offsetFromPivot(upright(turn)));
  if (distanceM(ORIGIN, offset) > radiusM) return null;
  const [x_m, y_m] = [offset.x, offset.y].map((metres) => Math.round(100 * metres) / 100 + 0) as [
    number,
    number,
  ];
  const pose = { x_m, y_m, heading_deg: tidyHeadingDeg(-forwardsRad, SQUARE_SLACK_DEG), upside_down };
  const onRobot = stands.map((scans) => scans.map((scan) => mounted(scan, pose)));
  return { ...pose, mask: bodyMask(onRobot, radiusM) };
}
