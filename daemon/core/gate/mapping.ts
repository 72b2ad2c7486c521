// The checks on a move while a map is being made: a leg of an exploration, or a move under an operator's finger.
import { z } from "zod";
import { MANOEUVRE_REACH_M, MOVES } from "../contract/moves.ts";
import { type Permit, ROUTE_TOLERANCE_M } from "../contract/permit.ts";
import { distanceM, type Point, pathLengthM } from "../geometry/geometry.ts";
import { pointSchema } from "../geometry/schemas.ts";
import { barredRoomsOf } from "../world/barred-rooms.ts";
import type { OccupancyGrid } from "../world/grid.ts";
import { type Area, restrictionsOf } from "../world/zones.ts";
import type { Check } from "./checks.ts";
import { bodyTouches, routeTouches } from "./clearance.ts";
import { manoeuvreLimitMps } from "./manoeuvres.ts";
import { check, FREE_TO_MOVE, WITHIN_POLICY } from "./move-checks.ts";
import { speedLimitMps, unless } from "./rules.ts";
import type { Snapshot } from "./snapshot.ts";
import { clearancesOfM, firstWallHit } from "./walls.ts";

/** Not backwards, where the guard does not look. */
export const handMoveSchema = z.enum(["forward", "turn-left", "turn-right"]);

/** Faster turns smear a scan. */
const TURN_RADPS = 0.6;
const SPARE_S = 60;
/** An operator who has not been heard from for this long is no longer attending. */
export const ATTENDED_WITHIN_S: number = 2;

const moveSchema = z.union([
  /** One point is a turn on the spot. */
  z.strictObject({ points: z.array(pointSchema).min(1), facingRad: z.number().nullable() }),
  /** `reachM` is each wheel's travel. */
  z.strictObject({ byHand: handMoveSchema, reachM: z.number().positive().max(MANOEUVRE_REACH_M) }),
]);

export type HandMove = z.infer<typeof handMoveSchema>;
export type MappingMove = z.infer<typeof moveSchema>;

export interface MappingRequest {
  id: string;
  /** The arming in which the operator gave their word. */
  armId: string | null;
  attendedAtS: number;
  /** Where the robot stood then. */
  centre: Point;
  move: MappingMove;
}

/** The growing map, with the saved map's drawn walls, and the zones that were drawn on it. */
export interface SeenFloor {
  grid: OccupancyGrid;
  zones: Area[];
}

export interface MappingCase {
  request: MappingRequest;
  seen: SeenFloor;
  snapshot: Snapshot;
}

/** Unless it began in one, an exploration also keeps out of private, closed and denied rooms. */
export function keepOutWhileMapping(zones: Area[], snapshot: Snapshot, exploringFrom?: Point): Area[] {
  const { map, policy, robot, unavailable } = snapshot;
  const rooms = barredRoomsOf(map, [...unavailable, ...policy.places.deny])
    .filter(({ outline }) => exploringFrom && !bodyTouches(exploringFrom, robot.radius_m, outline))
    .map(({ id, outline }) => ({ id, outline }));
  return [...restrictionsOf(map, policy.zones, []).keepOut, ...zones, ...rooms];
}

function keepOutOf({ request, seen, snapshot }: MappingCase): Area[] {
  return keepOutWhileMapping(seen.zones, snapshot, "points" in request.move ? request.centre : undefined);
}

function routeOf({ request: { move }, snapshot }: MappingCase): Point[] {
  if ("points" in move) return move.points;
  const { x, y, heading } = snapshot.motion.pose;
  const aheadM = move.byHand === "forward" ? move.reachM : 0;
  return [
    { x, y },
    { x: x + aheadM * Math.cos(heading), y: y + aheadM * Math.sin(heading) },
  ];
}

const DEFECT = "This is a defect. Report it with the journal.";

export const MAPPING_CHECKS: readonly Check<MappingCase>[] = [
  check(
    "well-formed",
    [],
    ({ request }) => unless(moveSchema.safeParse(request.move).success, "the move is malformed"),
    DEFECT,
  ),
  ...FREE_TO_MOVE,
  check(
    "attended",
    [],
    ({ request, snapshot }) =>
      unless(snapshot.nowS - request.attendedAtS <= ATTENDED_WITHIN_S, "no operator is attending"),
    "Keep the page or the terminal open.",
  ),
  ...WITHIN_POLICY,
  check(
    "route-start",
    ["pose"],
    (trial) =>
      unless(
        distanceM(routeOf(trial)[0] as Point, trial.snapshot.motion.pose) <= ROUTE_TOLERANCE_M,
        "the route does not begin where the robot is",
      ),
    "Try again.",
  ),
  check(
    "seen-floor",
    [],
    ({ request: { move }, seen, snapshot }) =>
      unless(
        !(
          "points" in move &&
          move.points.length > 1 &&
          firstWallHit(seen.grid, move.points, snapshot.robot.radius_m)
        ),
        "the route leaves the floor that the robot has seen",
      ),
    DEFECT,
  ),
  check(
    "bound",
    ["policy"],
    ({ request: { move, centre }, snapshot }) =>
      unless(
        !("points" in move) ||
          move.points.every((point) => distanceM(point, centre) <= snapshot.policy.mapping.within_m),
        "the route goes too far from where the exploration began",
      ),
    "See policy.mapping.within_m in the config.",
  ),
  check(
    "keep-out",
    ["map", "policy", "pose"],
    (trial) => {
      const { radius_m } = trial.snapshot.robot;
      const zone = keepOutOf(trial).find(({ outline }) => routeTouches(routeOf(trial), radius_m, outline));
      return zone && `the robot's body would be in the keep-out zone "${zone.id}"`;
    },
    "Choose another way, or carry the robot out of the zone.",
  ),
];

/** The speed, the zones and the clearances are the gate's own. */
export function mappingTerms(trial: MappingCase): Omit<Permit, "startByS"> {
  const { request, seen, snapshot } = trial;
  const { map, policy, robot, nowS } = snapshot;
  const { move } = request;
  const points = routeOf(trial);
  const { slowZones } = restrictionsOf(map, policy.zones, []);
  const topMps = Math.min(
    speedLimitMps(snapshot, false),
    Math.max(policy.mapping.speed_mps, robot.min_speed_mps),
  );
  const slowestMps = Math.min(
    topMps,
    ...slowZones
      .filter(({ outline }) => routeTouches(points, robot.radius_m + ROUTE_TOLERANCE_M, outline))
      .map((zone) => zone.maxSpeedMps),
  );
  const terms = {
    id: request.id,
    armId: String(request.armId),
    keepOut: keepOutOf(trial).map((zone) => ({ ...zone, leaving: false })),
    slowZones: slowZones.map(({ outline, maxSpeedMps }) => ({ outline, maxSpeedMps })),
    expiresAtS: nowS + SPARE_S + (4 * pathLengthM(points)) / slowestMps,
  };
  if ("points" in move) {
    // Before its first turn on the spot, the robot has not seen all the floor round it.
    const clearancesM = points.length > 1 ? clearancesOfM(seen.grid, points, robot.radius_m) : undefined;
    const clearanceM = clearancesM ? Math.min(...clearancesM) : null;
    const leg = { ...move, stopId: "exploring", clearanceM, clearancesM };
    return { ...terms, legs: [leg], maxSpeedMps: topMps };
  }
  const { left, right } = MOVES[move.byHand];
  const turnMps = Math.max(robot.min_speed_mps, (TURN_RADPS * robot.track_width_m) / Math.abs(right - left));
  const maxSpeedMps = Math.min(slowestMps, turnMps, manoeuvreLimitMps(move.byHand, snapshot));
  const durationS = Math.min(SPARE_S / 2, move.reachM / maxSpeedMps);
  return {
    ...terms,
    byHand: true,
    manoeuvre: { move: move.byHand, durationS, heldAtS: request.attendedAtS },
    legs: [{ stopId: move.byHand, points, facingRad: null, clearanceM: null }],
    maxSpeedMps,
  };
}
