import { fastestWheelMps, type WheelSpeeds, ZERO } from "../../contract/board.ts";
import { type MotionLimits, speedToStopWithinMps, TICK_S } from "../../contract/limits.ts";
import type { Leg } from "../../contract/permit.ts";
import type { Point, Pose } from "../../geometry/geometry.ts";
import { bearingRad, seenFrom, wrapRad } from "../../geometry/plane.ts";
import { Stretch } from "./stretch.ts";

const ARRIVAL_M = 0.005;
/** No turn is begun for less than this, and one that is under way ends at the second. */
const ALIGNED_RAD = { before: 0.1, after: 0.02 };
/** Pointing further off the route than this, the robot stops and turns back to it. */
const MISALIGNED_RAD = 1;
const LOOK_AHEAD_M = 0.2;
const LOOK_AHEAD_S = 0.6;
const WAY_STEP_M = 0.1;
/** Of the acceleration limit. The rest is kept for steering while the robot slows. */
const BRAKING_SHARE = 0.9;
const APPROACH_DELAY_S = 0.1;

/** The encoders tell of the past, and a command acts in the future. */
export interface Forecast {
  counted: Pose;
  /** Where the robot will be when a new command takes hold. */
  steered: Pose;
  /** Where it would come to rest after a zero. */
  atRest: Pose;
}

/**
 * Steers along one leg: turn on the spot, pursue a point ahead on the route, and at the end turn
 * to face the place. No step is ever taken again, so drift at the goal cannot cause dithering.
 */
export class Follower {
  private readonly limits: MotionLimits;
  private readonly stretches: Stretch[];
  private facingRad: number | null;
  private aligned = false;
  /** The direction of the turn under way, or zero. */
  private turnSign = 0;

  constructor(leg: Leg, limits: MotionLimits) {
    this.limits = limits;
    this.stretches = Stretch.split(leg.points);
    this.facingRad = leg.facingRad;
  }

  get finished(): boolean {
    return this.stretches.length === 0 && this.facingRad === null;
  }

  /** How far the robot means to drive before it next stands still; zero in a turn on the spot. */
  get intendedTravelM(): number {
    return this.aligned ? (this.stretches[0]?.remainingM ?? 0) : 0;
  }

  /** The point that it steers for, and the route beyond that, to `lengthM` or a little more. */
  pointsAhead(lengthM: number): Point[] {
    const stretch = this.stretches[0];
    const points: Point[] = [];
    for (let aheadM = LOOK_AHEAD_M; stretch && aheadM < lengthM + LOOK_AHEAD_M; aheadM += WAY_STEP_M) {
      points.push(stretch.pointAhead(aheadM));
    }
    return points;
  }

  /** The speeds to aim for. `ramp` makes them reachable. */
  steer(forecast: Forecast, current: WheelSpeeds, capMps: number): WheelSpeeds {
    const stretch = this.stretches[0];
    if (stretch) return this.follow(stretch, forecast, (current.leftMps + current.rightMps) / 2, capMps);
    const turn = this.facingRad === null ? null : this.turn(this.facingRad - forecast.atRest.heading, capMps);
    if (turn === null) this.facingRad = null;
    return turn ?? ZERO;
  }

  private follow(stretch: Stretch, forecast: Forecast, forwardMps: number, capMps: number): WheelSpeeds {
    const { counted, steered, atRest } = forecast;
    stretch.track(counted);
    const toGoM = stretch.remainingM - (this.aligned ? seenFrom(counted, atRest).x : 0);
    if (toGoM <= ARRIVAL_M) {
      this.stretches.shift();
      this.aligned = false;
      this.turnSign = 0;
      return ZERO;
    }
    const { robot } = this.limits;
    // A faster robot must look further, or its delay makes it weave.
    const lookAheadM = Math.max(LOOK_AHEAD_M, LOOK_AHEAD_S * forwardMps);
    const aim = stretch.pointAhead(lookAheadM + Math.max(0, seenFrom(counted, steered).x));
    const target = seenFrom(steered, aim);
    if (!this.aligned || Math.abs(Math.atan2(target.y, target.x)) > MISALIGNED_RAD) {
      const turn = this.turn(bearingRad(atRest, aim) - atRest.heading, capMps);
      this.aligned = turn === null;
      return turn ?? ZERO;
    }
    const curvaturePerM = (2 * target.y) / (target.x ** 2 + target.y ** 2);
    const spread = (curvaturePerM * robot.track_width_m) / 2;
    const speedMps = Math.min(
      // Asking for more than one tick can give would leave the ramp nothing to steer with.
      Math.max(0, forwardMps) + robot.acceleration_mps2 * TICK_S,
      this.approachMps(toGoM),
      this.bendMps(stretch),
      capMps / (1 + Math.abs(spread)),
      robot.max_turn_radps / Math.abs(curvaturePerM),
    );
    return { leftMps: speedMps * (1 - spread), rightMps: speedMps * (1 + spread) };
  }

  /** Null once the turn is over. An overshoot ends it too. */
  private turn(offRad: number, capMps: number): WheelSpeeds | null {
    const shortestRad = wrapRad(offRad);
    if (this.turnSign === 0 && Math.abs(shortestRad) <= ALIGNED_RAD.before) return null;
    this.turnSign ||= Math.sign(shortestRad);
    // Near half a turn the shorter way may change sides; the turn keeps to the one it chose.
    const toGoRad = Math.abs(shortestRad) > 2 ? Math.abs(shortestRad) : shortestRad * this.turnSign;
    if (toGoRad <= ALIGNED_RAD.after) {
      this.turnSign = 0;
      return null;
    }
    const { robot, crawlSpeedMps } = this.limits;
    const halfTrackM = robot.track_width_m / 2;
    const turnCapMps = Math.max(crawlSpeedMps, robot.max_turn_radps * halfTrackM);
    const speedMps = Math.min(this.approachMps(toGoRad * halfTrackM), capMps, turnCapMps);
    return { leftMps: -this.turnSign * speedMps, rightMps: this.turnSign * speedMps };
  }

  /** Slow enough to reach each bend at a speed from which the wheels can change to take it. */
  private bendMps(stretch: Stretch): number {
    const { robot, slowing, topSpeedMps, crawlSpeedMps } = this.limits;
    const slowingMps2 = slowing.mps2;
    const horizonM = LOOK_AHEAD_M + topSpeedMps ** 2 / (2 * slowingMps2);
    let leastSquared = Number.POSITIVE_INFINITY;
    for (const { offM, bendRad } of stretch.bendsWithin(horizonM)) {
      const atBendSquared = (LOOK_AHEAD_M ** 2 * slowingMps2) / (bendRad * robot.track_width_m);
      const roomM = Math.max(0, offM - LOOK_AHEAD_M);
      leastSquared = Math.min(leastSquared, atBendSquared + slowingMps2 * roomM);
    }
    return Math.max(crawlSpeedMps, Math.sqrt(leastSquared));
  }

  /** `toGoM` is from where the robot would coast to. */
  private approachMps(toGoM: number): number {
    const { crawlSpeedMps, slowing } = this.limits;
    const brakes = { mps2: BRAKING_SHARE * slowing.mps2, lagS: 0 };
    return Math.max(crawlSpeedMps, speedToStopWithinMps(toGoM, APPROACH_DELAY_S, brakes));
  }
}

/** One step from `current` towards `wanted`. A cap that has dropped outranks a gentle ride. */
export function ramp(
  current: WheelSpeeds,
  wanted: WheelSpeeds,
  stepMps: number,
  capMps: number,
): WheelSpeeds {
  const leftChange = wanted.leftMps - current.leftMps;
  const rightChange = wanted.rightMps - current.rightMps;
  const share = stepMps / Math.max(Math.abs(leftChange), Math.abs(rightChange), stepMps);
  const next =
    share === 1
      ? wanted
      : {
          leftMps: current.leftMps + share * leftChange,
          rightMps: current.rightMps + share * rightChange,
        };
  const excess = fastestWheelMps(next) / capMps;
  return excess > 1 ? { leftMps: next.leftMps / excess, rightMps: next.rightMps / excess } : next;
}
