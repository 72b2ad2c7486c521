// Each rule returns what is wrong, or nothing. Comparisons are written so that NaN fails them.
import { CLEARANCE_STEP_M, type Leg, ROUTE_TOLERANCE_M } from "../contract/permit.ts";
import { distanceM, type Point, pathLengthM } from "../geometry/geometry.ts";
import type { SemanticMap } from "../world/map-schema.ts";
import { placesOf } from "../world/places.ts";
import { type Area, avoidedArea, restrictionsOf } from "../world/zones.ts";
import { arrives, arrivesAtPose, placesAt } from "./arrival.ts";
import { bodyTouches, routeLeaves, routeTouches, routeWindsOut, shortWayOut } from "./clearance.ts";
import { type Approval, type Proposal, poseOf } from "./proposal.ts";
import { endsAtDoor } from "./rooms.ts";
import type { Domain, Snapshot } from "./snapshot.ts";
import { clearancesOfM, firstWallHit, ROOMY_M, wallGapM } from "./walls.ts";

export interface Case {
  proposal: Proposal;
  snapshot: Snapshot;
  approval?: Approval;
  /** Set for a trip under way: the keep-out zones that its permit was already checked against. */
  cleared?: Area[];
  /** Set for a trip under way on a changed map: its permit's legs, from the one that it is on. */
  measured?: Leg[];
}

export type Problem = string | undefined;

const MAX_SHIFT_M = 0.1;
const MAX_SWING_RAD = 0.35;

export function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function unless(holds: boolean, problem: string): Problem {
  return holds ? undefined : problem;
}

function firstStop({ proposal }: Case, isWrong: (id: string) => boolean, problem: string): Problem {
  const leg = proposal.legs.find(({ stopId }) => isWrong(stopId));
  return leg && `"${leg.stopId}" ${problem}`;
}

/** A list that names a room covers the objects in it. */
function covers(ids: string[], map: SemanticMap, placeId: string): boolean {
  return (
    ids.includes(placeId) || map.rooms.some((room) => ids.includes(room.id) && room.objects.includes(placeId))
  );
}

/** The places that a stop is at. A pose is held to the rules for each of them. */
function placesOfStop({ proposal, snapshot }: Case, stopId: string): string[] {
  const pose = poseOf(proposal, stopId);
  return pose ? placesAt(pose, snapshot) : [stopId];
}

export function unknownPlace(trial: Case): Problem {
  const { rooms, objects } = trial.snapshot.map;
  const isPlace = (id: string): boolean => [...rooms, ...objects].some((place) => place.id === id);
  const isPose = (id: string): boolean => poseOf(trial.proposal, id) !== undefined;
  return (
    firstStop(trial, (id) => !isPlace(id) && !isPose(id), "is not on the map") ??
    firstStop(trial, (id) => isPlace(id) && isPose(id), "names both a place and a pose")
  );
}

/** Whether the policy lets a trip end at a stop that is at these places. */
export function isPermitted(placeIds: string[], { map, policy }: Domain): boolean {
  const { allow, deny } = policy.places;
  const isIn = (list: string[]): boolean => placeIds.some((id) => covers(list, map, id));
  return !isIn(deny) && (allow === undefined || isIn(allow));
}

export function forbiddenPlace(trial: Case): Problem {
  const isForbidden = (id: string): boolean => !isPermitted(placesOfStop(trial, id), trial.snapshot);
  return firstStop(trial, isForbidden, "is not a place that the policy permits");
}

export function unavailablePlace(trial: Case): Problem {
  const { map, unavailable } = trial.snapshot;
  const isClosed = (stopId: string): boolean =>
    placesOfStop(trial, stopId).some((id) => covers(unavailable, map, id));
  return firstStop(trial, isClosed, "is marked unavailable");
}

export function shiftedPose({ proposal, snapshot }: Case): Problem {
  const [then, now] = [proposal.basis.pose, snapshot.motion.pose];
  const still =
    distanceM(then, now) <= MAX_SHIFT_M && Math.cos(now.heading - then.heading) >= Math.cos(MAX_SWING_RAD);
  return unless(still, "the robot has moved since the proposal was made");
}

export function brokenRoute({ proposal, snapshot }: Case): Problem {
  let from: Point = snapshot.motion.pose;
  let toleranceM = ROUTE_TOLERANCE_M;
  for (const { stopId, points } of proposal.legs) {
    if (!(distanceM(from, points[0] as Point) <= toleranceM)) {
      return `the route to "${stopId}" does not begin where the robot will be`;
    }
    from = points.at(-1) as Point;
    toleranceM = 1e-6;
  }
  return undefined;
}

export function missedPlace(trial: Case): Problem {
  const { proposal, snapshot } = trial;
  const places = placesOf(snapshot.map);
  const missed = proposal.legs.find((leg) => {
    const [place, end] = [places.get(leg.stopId), leg.points.at(-1) as Point];
    const pose = poseOf(proposal, leg.stopId) ?? place?.stop_pose;
    if (endsAtDoor(trial, leg)) return false;
    // A place that the map lacks is `known-place`'s to refuse.
    return pose ? !arrivesAtPose(end, leg.facingRad, pose) : place && !arrives(end, place, snapshot);
  });
  return missed && `the route does not end beside "${missed.stopId}"`;
}

export function hitWall({ proposal, snapshot: { grid, robot }, measured = [] }: Case): Problem {
  if (!grid) return undefined;
  const route = proposal.legs.flatMap((leg) => leg.points);
  const hit = firstWallHit(grid, route, robot.radius_m)?.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`);
  if (hit) return `the robot's body would touch a wall or unmapped floor between ${hit.join(" and ")}`;
  // The guard relies on the permit's clearances, which a new wall beside the route would make false.
  const isNarrower = measured.some(({ points, clearancesM = [] }, index) => {
    const doneM = pathLengthM(points) - pathLengthM((proposal.legs[index] as Leg).points);
    return clearancesOfM(grid, points, robot.radius_m).some(
      (gapM, step) => (step + 1) * CLEARANCE_STEP_M > doneM && !(gapM >= Number(clearancesM[step])),
    );
  });
  return unless(!isNarrower, "a wall is now nearer to the route than when it was permitted");
}

export function keepOutOf({ proposal, snapshot }: Case): Area[] {
  return restrictionsOf(snapshot.map, snapshot.policy.zones, proposal.constraints.avoid).keepOut;
}

export function isAmong(zone: Area, zones: Area[]): boolean {
  return zones.some((other) => JSON.stringify(other.outline) === JSON.stringify(zone.outline));
}

export function startsIn(zone: Area, { motion, robot }: Snapshot): boolean {
  return bodyTouches(motion.pose, robot.radius_m, zone.outline);
}

/** By one short step, unless a wall is near that step. */
function leaves(route: Point[], { outline }: Area, { grid, motion, robot }: Snapshot): boolean {
  if (routeLeaves(route, robot.radius_m, outline)) return true;
  const roomyM = robot.radius_m + ROOMY_M;
  const out = shortWayOut(motion.pose, roomyM, outline);
  if (!grid || !out || wallGapM(grid, motion.pose, out, 2 * roomyM) > roomyM) return false;
  return routeWindsOut(route, robot.radius_m, outline);
}

export function enteredZone(trial: Case): Problem {
  const { proposal, snapshot, cleared } = trial;
  const route = proposal.legs.flatMap((leg) => leg.points);
  const zone = keepOutOf(trial).find((area) => {
    const touches = routeTouches(route, snapshot.robot.radius_m, area.outline);
    // A way out needs an approval, so a zone drawn over a moving robot stops it.
    if (cleared) return touches && !isAmong(area, cleared);
    return startsIn(area, snapshot) ? !leaves(route, area, snapshot) : touches;
  });
  return zone && `the robot's body would enter the keep-out zone "${zone.id}"`;
}

export function unboundedAvoid({ proposal, snapshot }: Case): Problem {
  const id = proposal.constraints.avoid.find((placeId) => !avoidedArea(snapshot.map, placeId));
  return unless(
    id === undefined,
    `the map has no outline for "${id}", so keeping out of it cannot be promised`,
  );
}

/** The robot's, the board's and the policy's limits, and "slowly", which is half unless the policy says. */
export function speedLimitMps({ motion, policy, robot }: Snapshot, slow: boolean): number {
  const topMps = Math.min(motion.topSpeedMps, robot.max_speed_mps, policy.max_speed_mps ?? Infinity);
  const slowMps = policy.slow_speed_mps ?? Math.max(topMps / 2, robot.min_speed_mps);
  return slow ? Math.min(topMps, slowMps) : topMps;
}

export function overspeed({ proposal, snapshot }: Case): Problem {
  const limitMps = speedLimitMps(snapshot, proposal.constraints.slow);
  return unless(
    proposal.maxSpeedMps <= limitMps,
    `${proposal.maxSpeedMps} m/s is over the limit of ${limitMps} m/s`,
  );
}

export function missingSensor({ snapshot }: Pick<Case, "snapshot">): Problem {
  const present = snapshot.motion.inputs.map((input) => input.source);
  const missing = snapshot.policy.required_inputs.find((source) => !present.includes(source));
  return missing && `the policy requires the ${missing} input, and the robot has none`;
}

export function expiredCalibration({ snapshot }: Pick<Case, "snapshot">): Problem {
  const validDays = snapshot.policy.calibration_valid_days ?? Infinity;
  const ageDays = (snapshot.dateMs - Number(snapshot.calibratedAtMs)) / 86_400_000;
  return unless(
    ageDays <= validDays,
    `the calibration is ${Math.floor(ageDays)} days old, and lasts ${validDays}`,
  );
}

export function lateApproval({ proposal, snapshot }: Case): Problem {
  const ageS = snapshot.nowS - proposal.madeAtS;
  const limitS = snapshot.policy.approval.expires_s;
  return unless(
    ageS >= 0 && ageS <= limitS,
    `the proposal is ${Math.round(ageS)} s old, and lasts ${limitS} s`,
  );
}

/** Whether the policy lets this trip start with no person's approval. */
export function isWaived(proposal: Proposal, snapshot: Snapshot): boolean {
  const { waive } = snapshot.policy.approval;
  return (
    waive !== undefined &&
    proposal.poses === undefined &&
    proposal.legs.length <= waive.max_stops &&
    pathLengthM(proposal.legs.flatMap((leg) => leg.points)) <= waive.max_length_m &&
    proposal.risk <= waive.max_risk &&
    proposal.confidence >= waive.min_confidence &&
    proposal.choices.length + proposal.unchecked.length === 0 &&
    !keepOutOf({ proposal, snapshot }).some((zone) => startsIn(zone, snapshot))
  );
}
