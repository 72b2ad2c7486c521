// The checks on a slow, straight move onto the dock or off it.
import { DOCK_ID, DOCKING, type DockingTerms, placeInLaneM, stagingPoseOf } from "../contract/dock.ts";
import type { Permit } from "../contract/permit.ts";
import type { Point } from "../geometry/geometry.ts";
import { restrictionsOf } from "../world/zones.ts";
import type { Check } from "./checks.ts";
import { routeTouches } from "./clearance.ts";
import { check, FREE_TO_MOVE, WITHIN_POLICY } from "./move-checks.ts";
import { same, unless } from "./rules.ts";
import type { Snapshot } from "./snapshot.ts";

export interface DockingRequest extends DockingTerms {
  id: string;
  /** The arming that its errand was allowed in. */
  armId: string | null;
}

export interface DockingCase {
  request: DockingRequest;
  snapshot: Snapshot;
}

/** Beside any time that it is held, and for a slow start. */
const SPARE_S = 60;

function laneOf({ request, snapshot }: DockingCase): Point[] {
  const ends = [snapshot.motion.pose, request.way === "in" ? request.pose : stagingPoseOf(request)];
  return ends.map(({ x, y }) => ({ x, y }));
}

export const DOCKING_CHECKS: readonly Check<DockingCase>[] = [
  ...FREE_TO_MOVE,
  ...WITHIN_POLICY,
  check(
    "taught-dock",
    [],
    ({ request: { pose, contacts }, snapshot: { dock } }) =>
      unless(
        same([pose, contacts], [dock?.pose, dock?.contacts]),
        "that is not the dock that the robot was shown",
      ),
    "Mark the dock again.",
  ),
  check(
    "lane",
    ["pose"],
    ({ request, snapshot }) =>
      unless(
        placeInLaneM(request, snapshot.motion.pose) !== undefined,
        "the robot is not lined up with its dock",
      ),
    "Clear the floor in front of the dock.",
  ),
  check(
    "keep-out",
    ["map", "policy", "pose"],
    (trial) => {
      const { map, policy, robot } = trial.snapshot;
      const { keepOut } = restrictionsOf(map, policy.zones, []);
      const zone = keepOut.find(({ outline }) => routeTouches(laneOf(trial), robot.radius_m, outline));
      return zone && `the way to the dock is in the keep-out zone "${zone.id}"`;
    },
    "Move the zone or the dock.",
  ),
];

/** The guard holds the robot to the straight line. It has no clearance, since a dock stands against a wall. */
export function dockingTerms(trial: DockingCase): Omit<Permit, "startByS"> {
  const { id, armId, ...docking } = trial.request;
  const { map, policy, nowS } = trial.snapshot;
  const { slowZones } = restrictionsOf(map, policy.zones, []);
  return {
    id,
    armId: String(armId),
    docking,
    legs: [{ stopId: DOCK_ID, points: laneOf(trial), facingRad: null, clearanceM: null }],
    maxSpeedMps: Math.min(DOCKING.speedMps, policy.max_speed_mps ?? Infinity),
    keepOut: [],
    slowZones: slowZones.map(({ outline, maxSpeedMps }) => ({ outline, maxSpeedMps })),
    expiresAtS: nowS + 2 * policy.detours.give_up_s + SPARE_S,
  };
}
