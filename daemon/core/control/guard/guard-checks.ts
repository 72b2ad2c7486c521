import { fastestWheelMps } from "../../contract/board.ts";
import { type MotionLimits, stoppingDistanceM } from "../../contract/limits.ts";
import { ROUTE_TOLERANCE_M } from "../../contract/permit.ts";
import { firstThen, type Remedy, remedyOf, remedyWith } from "../../contract/remedy.ts";
import { distanceToZoneM, pointOnBearing } from "../../geometry/plane.ts";
import { sourceProblem } from "../estimate/freshness.ts";
import type { LidarEvidence } from "../estimate/lidar-watch.ts";
import { coarseDelayS, type WheelEvidence } from "../estimate/wheel-watch.ts";
import { clearanceOn } from "../follow/route-clearance.ts";
import type { GuardFacts, TripFacts } from "./guard-facts.ts";

// With a tick on top, each of these three is inside the half second allowed for a silent part.
const LONGEST_TICK_GAP_S = 0.3;
const LEASE_S = 0.4;
const BOARD_SILENCE_S = 0.4;
/** A parked robot is already at zero, so a busy machine need not disarm it as readily. */
const PARKED_BOARD_SILENCE_S = 1;
/** The lidar's process pauses to take a new floor plan, or to search one. */
const PARKED_LIDAR_SILENCE_S = 3;
/** How long a driven wheel may go without counting. From rest, the speed control bounds its travel instead. */
const WHEEL_STALL_S = { rolling: 0.6, fromRest: 2.5, onBoardsOwnLoop: 0.9 };
const WHEEL_BACKWARDS_M = 0.018;
/** With little friction, a wheel takes this many of its lags to coast to rest. */
const COAST_LAGS = 3;
const FIX_SHIFT_M = 0.3;
const FIX_TURN_RAD = 0.7;
/** Routes with less clearance than this are still followed to within it. */
const LEAST_STRAY_M = 0.05;
/** The drift between two fixes, which must not stop a robot that is leaving a wall. */
const LEAST_DRIFT_M = 0.015;
/** On a floor plan, however wide the room: with more, an arrival could be at the wrong place. */
const MOST_DRIFT_M = 0.25;
/** For the error in a fix, and for a robot that swerves as it brakes. */
const KEEP_OUT_MARGIN_M = 0.03;
const ROUNDING_MPS = 1e-9;

export type GuardCheckName =
  | "tick"
  | "lease"
  | "board"
  | "lidar-blind"
  | "lidar-lost"
  | "position-input"
  | "obstacles-input"
  | "emergency-stop-input"
  | "bumper-input"
  | "emergency-stop"
  | "bumper"
  | "encoder-leap"
  | "wheel"
  | "standstill"
  | "overspeed"
  | "position-jump"
  | "drift"
  | "permit-expiry"
  | "route"
  | "keep-out"
  | "command"
  | "obstacle";

export interface GuardCheck extends Remedy {
  name: GuardCheckName;
  /** The earlier checks that vouch for this one's data. If one fails, this one is unknown. */
  sources: readonly GuardCheckName[];
  /** A stop latches; a hold ends by itself. */
  effect: "stop" | "hold";
  /** What a failure says about the pose. */
  pose?: "lost" | "disputed";
  /** What is wrong, or null. Each comparison is written so that NaN fails it. */
  problem(facts: GuardFacts): string | null;
  /** The remedy where a lidar can find the robot. */
  withLidar?: Remedy;
}

function thenPlace(step: string): Remedy & { withLidar: Remedy } {
  return { ...firstThen(step, "arm-at"), withLidar: firstThen(step, "arm") };
}

const POSE_SOURCES: readonly GuardCheckName[] = ["board", "lidar-blind", "lidar-lost", "position-input"];

/** In order of precedence: the first failure is the cause of the stop. */
export const GUARD_CHECKS: readonly GuardCheck[] = [
  {
    name: "tick",
    sources: [],
    effect: "stop",
    problem: inTrip(({ tickGapS }) =>
      tickGapS <= LONGEST_TICK_GAP_S ? null : `The control loop stalled for ${seconds(tickGapS)}.`,
    ),
    ...firstThen("Find what is overloading the computer", "arm"),
  },
  {
    name: "lease",
    sources: [],
    effect: "stop",
    problem: inTrip(({ leaseAgeS }) =>
      leaseAgeS <= LEASE_S ? null : `The supervisor was silent for ${seconds(leaseAgeS)}.`,
    ),
    ...firstThen("Check the computer's load and its disk", "arm"),
  },
  {
    name: "board",
    sources: [],
    effect: "stop",
    problem: boardProblem,
    ...firstThen("Check the motor board's cable and power", "arm"),
  },
  {
    name: "lidar-blind",
    sources: [],
    effect: "stop",
    problem: ({ lidar, trip }) =>
      lidar ? blindProblem(lidar, trip ? lidar.health.maxAgeS : PARKED_LIDAR_SILENCE_S) : null,
    ...firstThen("Check the lidar's cable, power and window", "arm"),
  },
  {
    name: "lidar-lost",
    sources: ["lidar-blind"],
    effect: "stop",
    pose: "lost",
    problem: ({ lidar }) => lidar?.lost ?? null,
    ...remedyWith(
      "arm",
      "Arming looks for the robot on the map.",
      (command) => `Run ${command}, which looks for the robot on the map.`,
    ),
  },
  {
    name: "position-input",
    sources: [],
    effect: "stop",
    problem: ({ inputs }) => sourceProblem("position", inputs.position),
    ...firstThen("Restore the position source", "arm"),
  },
  {
    name: "obstacles-input",
    sources: [],
    effect: "stop",
    problem: ({ inputs }) => sourceProblem("obstacles", inputs.obstacles),
    ...firstThen("Restore the obstacle sensor", "arm"),
  },
  {
    name: "emergency-stop-input",
    sources: [],
    effect: "stop",
    problem: ({ inputs }) => sourceProblem("emergency_stop", inputs.emergency_stop),
    ...firstThen("Check the emergency stop's wiring", "arm"),
  },
  {
    name: "bumper-input",
    sources: [],
    effect: "stop",
    problem: ({ inputs }) => sourceProblem("bumper", inputs.bumper),
    ...firstThen("Check the bumper's wiring", "arm"),
  },
  {
    name: "emergency-stop",
    sources: ["emergency-stop-input"],
    effect: "stop",
    problem: (facts) => (facts.emergencyStopPressed ? "The emergency stop was pressed." : null),
    ...firstThen("Release the emergency stop", "arm"),
  },
  {
    name: "bumper",
    sources: ["bumper-input"],
    effect: "stop",
    problem: (facts) => (facts.bumperPressed ? "The bumper touched something." : null),
    ...firstThen("Clear what the robot touched", "arm"),
  },
  {
    name: "encoder-leap",
    sources: ["board"],
    effect: "stop",
    pose: "lost",
    problem: (facts) => facts.encoderLeap,
    ...thenPlace("Check the board's power and the encoders' wiring"),
  },
  {
    name: "wheel",
    sources: ["board"],
    effect: "stop",
    pose: "lost",
    problem: ({ wheels }) => wheelProblem("left", wheels) ?? wheelProblem("right", wheels),
    ...thenPlace("Free the wheel, or check its encoder's wiring and the motors' power"),
  },
  {
    name: "standstill",
    sources: ["board"],
    effect: "stop",
    problem: ({ wheels, limits }) =>
      isZeroOverdue(wheels, limits) ? "The wheels have not been seen to stop after a zero." : null,
    ...firstThen("Cut the motors' power and check the board", "arm"),
  },
  {
    name: "overspeed",
    sources: ["board"],
    effect: "stop",
    problem: inTrip((_trip, { wheels }) =>
      // A speed loop may overshoot by this much and still be healthy.
      wheels.provenSpeedMps <= 1.3 * wheels.expectedSpeedMps + 0.08
        ? null
        : `A wheel ran at ${wheels.provenSpeedMps.toFixed(2)} m/s, well above its command.`,
    ),
    ...firstThen("Check the motor board and robot.ticks_per_rev", "arm"),
  },
  {
    name: "position-jump",
    sources: POSE_SOURCES,
    effect: "stop",
    pose: "disputed",
    problem: jumpProblem,
    ...thenPlace("Find where the robot really is"),
  },
  {
    name: "drift",
    sources: POSE_SOURCES,
    effect: "stop",
    pose: "lost",
    problem: inTrip(driftProblem),
    ...thenPlace("Find where the robot really is"),
  },
  {
    name: "permit-expiry",
    sources: [],
    effect: "stop",
    problem: inTrip(({ expiresInS }) =>
      expiresInS > 0 ? null : "The trip took longer than its permit allows.",
    ),
    ...firstThen("Clear the robot's way", "arm"),
  },
  {
    name: "route",
    sources: POSE_SOURCES,
    effect: "stop",
    problem: inTrip(strayProblem),
    ...firstThen("Check the floor, the wheels and the calibration", "arm"),
  },
  {
    name: "keep-out",
    sources: POSE_SOURCES,
    effect: "stop",
    problem: inTrip(keepOutProblem),
    ...thenPlace("Find where the robot really is"),
  },
  {
    name: "command",
    sources: [],
    effect: "stop",
    problem: inTrip(commandProblem),
    ...firstThen("This is a defect in the follower. Report it with the journal", "arm"),
  },
  {
    name: "obstacle",
    sources: ["board", "lidar-blind", "obstacles-input"],
    effect: "hold",
    problem: inTrip(({ obstacleCapMps, freeAheadM }, { limits }) =>
      obstacleCapMps >= limits.crawlSpeedMps
        ? null
        : `Something is in the way, ${metres(Math.max(0, freeAheadM))} ahead.`,
    ),
    remedy: "Clear the way, and the robot goes on by itself.",
  },
];

/** True when a robot that obeyed its zero would have been seen at rest by now. */
export function isZeroOverdue(wheels: WheelEvidence, limits: MotionLimits): boolean {
  const { topSpeedMps, braking, reactionS } = limits;
  const coastS = Math.max(topSpeedMps / braking.mps2, COAST_LAGS * braking.lagS);
  const allowedS = coastS + reactionS + 0.6 + 2 * coarseDelayS(limits);
  return wheels.unconfirmedZeroS !== null && !(wheels.unconfirmedZeroS <= allowedS);
}

export function boardProblem(facts: GuardFacts): string | null {
  if (facts.boardProblem !== null) return facts.boardProblem;
  if (facts.countsAgeS <= (facts.trip ? BOARD_SILENCE_S : PARKED_BOARD_SILENCE_S)) return null;
  return `The motor board has been silent for ${seconds(facts.countsAgeS)}.`;
}

export function blindProblem({ blind, health }: LidarEvidence, maxAgeS = health.maxAgeS): string | null {
  return blind ?? sourceProblem("lidar", { ...health, maxAgeS });
}

/** Nobody need give a position to a robot whose lidar can find it. */
export function remedyFor(check: GuardCheck, { lidar }: GuardFacts): Remedy {
  return lidar?.locates && check.withLidar ? check.withLidar : remedyOf(check);
}

function inTrip(problem: (trip: TripFacts, facts: GuardFacts) => string | null): GuardCheck["problem"] {
  return (facts) => (facts.trip ? problem(facts.trip, facts) : null);
}

function wheelProblem(side: "left" | "right", wheels: WheelEvidence): string | null {
  const { drivenS, gainedM, isRolling, isStalled } = wheels[side];
  const startS = wheels.isPowerBounded ? WHEEL_STALL_S.fromRest : WHEEL_STALL_S.onBoardsOwnLoop;
  const isInTime = drivenS <= (isRolling ? WHEEL_STALL_S.rolling : startS);
  if (isInTime && !isStalled && gainedM >= -WHEEL_BACKWARDS_M) return null;
  const symptom = gainedM < -WHEEL_BACKWARDS_M / 10 ? "counts backwards" : "is not counting";
  return `The ${side} wheel is being driven, but its encoder ${symptom}.`;
}

function jumpProblem({ correction }: GuardFacts): string | null {
  if (correction === null) return null;
  const { shiftM, turnRad, driftM } = correction;
  if (shiftM <= FIX_SHIFT_M + driftM && turnRad <= FIX_TURN_RAD) return null;
  return `The position input is ${metres(shiftM)} and ${turnRad.toFixed(2)} rad from the odometry.`;
}

function brakingM({ command }: TripFacts, { limits, countsAgeS }: GuardFacts): number {
  const forwardMps = Math.max(0, (command.leftMps + command.rightMps) / 2) || 0;
  return stoppingDistanceM(forwardMps, Math.max(limits.reactionS, countsAgeS), limits.braking);
}

function driftProblem(trip: TripFacts, facts: GuardFacts): string | null {
  const { pose, travelSinceFixM, driftM, limits } = facts;
  const { strayM, clearanceM } = clearanceOn(trip.leg, pose, brakingM(trip, facts));
  const spareM = Math.max(0, clearanceM - strayM);
  const isClearOfWalls = driftM <= Math.max(LEAST_DRIFT_M, spareM);
  const canArrive = trip.leg.clearanceM === null || driftM <= MOST_DRIFT_M;
  if (isClearOfWalls && canArrive && travelSinceFixM <= limits.robot.max_travel_without_fix_m) return null;
  const walls = isClearOfWalls ? "" : `, and a wall may be ${metres(spareM)} away`;
  return `After ${metres(travelSinceFixM)} with no position fix, the pose may be ${metres(driftM)} out${walls}.`;
}

function strayProblem({ leg }: TripFacts, { pose }: GuardFacts): string | null {
  const { strayM, clearanceM } = clearanceOn(leg, pose, 0);
  if (strayM <= Math.min(Math.max(LEAST_STRAY_M, clearanceM), ROUTE_TOLERANCE_M)) return null;
  return `The robot is ${metres(strayM)} from its route.`;
}

function keepOutProblem(trip: TripFacts, facts: GuardFacts): string | null {
  const { pose, driftM, limits } = facts;
  const restPoint = pointOnBearing(pose, pose.heading, brakingM(trip, facts));
  const bodyM = limits.robot.radius_m + driftM;
  for (const { id, outline, leaving } of trip.bounds.keepOut) {
    const gapM = distanceToZoneM(pose, outline);
    // Inside the margin the robot may only draw away, or it could never leave where it was stopped.
    const restsClear = distanceToZoneM(restPoint, outline) >= Math.min(gapM, bodyM + KEEP_OUT_MARGIN_M);
    if (!leaving && !(gapM >= bodyM && restsClear)) {
      return `The robot's body could enter the keep-out zone ${JSON.stringify(id)}.`;
    }
  }
  return null;
}

/** Works the limit out afresh, so that it shares no mistake with the follower's speed cap. */
function commandProblem({ bounds, command }: TripFacts, facts: GuardFacts): string | null {
  let limitMps = Math.min(bounds.maxSpeedMps, facts.limits.topSpeedMps);
  for (const zone of bounds.slowZones) {
    if (distanceToZoneM(facts.pose, zone.outline) > facts.limits.robot.radius_m) continue;
    limitMps = Math.min(limitMps, zone.maxSpeedMps);
  }
  const askedMps = fastestWheelMps(command);
  if (askedMps <= limitMps + ROUNDING_MPS) return null;
  return `The follower asked for ${askedMps.toFixed(2)} m/s, where ${limitMps.toFixed(2)} is allowed.`;
}

function seconds(valueS: number): string {
  return `${valueS.toFixed(2)} s`;
}

function metres(valueM: number): string {
  return `${valueM.toFixed(2)} m`;
}
