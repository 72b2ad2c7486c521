import type { BoardTraits } from "./board.ts";
import type { InputsConfig } from "./inputs.ts";
import { TRIED } from "./motors.ts";
import type { RobotConfig } from "./robot-config.ts";

export const TICK_S: number = 0.02;
/** Well inside every board's own time-out. */
const PARKED_TICK_S = 0.1;
/** The longest lag that was tried, less what even the least friction takes off a coast. */
const UNMEASURED_LAG_S = 0.9 * TRIED.lagS[1];

/** The tick of a robot that stands with no trip. A switch on the board is only as fresh as the polls. */
export function parkedTickS({ emergency_stop, bumper }: InputsConfig): number {
  const agesS = [emergency_stop, bumper].flatMap((source) => (source ? [source.max_age_s / 4] : []));
  return Math.max(TICK_S, Math.min(PARKED_TICK_S, ...agesS));
}

/** What follows from the robot's config and its board, worked out once. */
export interface MotionLimits {
  robot: RobotConfig;
  board: BoardTraits;
  metresPerCount: number;
  /** No wheel is ever asked for more. */
  topSpeedMps: number;
  /** The highest speed from which a dead host's robot stops within `max_coast_m`. */
  coastSpeedMps: number;
  /** The slowest speed that the motors can hold. */
  crawlSpeedMps: number;
  /** From a change in the world to the wheels' response, with every part healthy. */
  reactionS: number;
  /** After a zero. */
  braking: Brakes;
  /** A planned slow-down: never harder than the brakes can give. */
  slowing: Brakes;
}

/** With its power cut, a wheel slows in step with its speed. So from a crawl it is the lag that counts. */
export interface Brakes {
  mps2: number;
  lagS: number;
}

export function metresPerCount(robot: RobotConfig): number {
  return (2 * Math.PI * robot.wheel_radius_m) / robot.ticks_per_rev;
}

export function stoppingDistanceM(speedMps: number, delayS: number, { mps2, lagS }: Brakes): number {
  return speedMps * delayS + Math.max(speedMps ** 2 / (2 * mps2), speedMps * lagS);
}

/** The inverse of `stoppingDistanceM`. No room, or room that is not a number, gives zero. */
export function speedToStopWithinMps(roomM: number, delayS: number, { mps2, lagS }: Brakes): number {
  if (!(roomM > 0)) return 0;
  return Math.min(mps2 * (Math.sqrt(delayS ** 2 + (2 * roomM) / mps2) - delayS), roomM / (delayS + lagS));
}

export function motionLimits(robot: RobotConfig, board: BoardTraits): MotionLimits {
  const reactionS = TICK_S + board.replyDelayS;
  const braking = { mps2: robot.braking_mps2, lagS: robot.motors?.lag_s ?? UNMEASURED_LAG_S };
  // With the host dead, the board drives on until its own time-out.
  const coastSpeedMps = speedToStopWithinMps(robot.max_coast_m, reactionS + board.commandTimeoutS, braking);
  return {
    robot,
    board,
    metresPerCount: board.metresPerCount ?? metresPerCount(robot),
    topSpeedMps: Math.min(robot.max_speed_mps, coastSpeedMps),
    coastSpeedMps,
    crawlSpeedMps: robot.min_speed_mps,
    reactionS,
    braking,
    slowing: { ...braking, mps2: Math.min(robot.acceleration_mps2, robot.braking_mps2) },
  };
}
