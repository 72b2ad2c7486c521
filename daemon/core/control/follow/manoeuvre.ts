import { isZero, type WheelSpeeds, ZERO } from "../../contract/board.ts";
import { type MotionLimits, TICK_S } from "../../contract/limits.ts";
import { MANOEUVRE_TOP_MPS, type ManoeuvreTerms, MOVES } from "../../contract/moves.ts";
import type { Leg, Permit } from "../../contract/permit.ts";
import type { Point } from "../../geometry/geometry.ts";
import { type Forecast, ramp } from "./follower.ts";
import { PermitRun } from "./permit-run.ts";
import type { WayAhead } from "./way-ahead.ts";

/** A terminal reports no release, so a key counts as let go when it has not repeated for this long. */
const RELEASED_AFTER_S = 0.2;
/** Longer than a keyboard waits before it repeats, so that one press needs one permit. */
const ABANDONED_AFTER_S = 0.8;

/** A trip that makes one named move for a set time. The guard judges it like any other. */
export class Manoeuvre extends PermitRun {
  private readonly terms: ManoeuvreTerms;
  private readonly endsAtS: number;
  private heldAtS: number;
  private nowS: number;
  private over = false;

  constructor(permit: Permit, terms: ManoeuvreTerms, leg: Leg, limits: MotionLimits, nowS: number) {
    super(permit, leg, limits);
    this.restrict({ maxSpeedMps: MANOEUVRE_TOP_MPS, keepOut: [], slowZones: [] });
    this.terms = terms;
    this.nowS = nowS;
    this.endsAtS = nowS + terms.durationS;
    this.heldAtS = terms.heldAtS === undefined ? Number.POSITIVE_INFINITY : Math.min(terms.heldAtS, nowS);
  }

  noteKeyHeld(atS: number): void {
    this.heldAtS = Math.max(this.heldAtS, atS);
  }

  noteTime(nowS: number): void {
    this.nowS = nowS;
    this.over ||= nowS >= this.endsAtS || nowS - this.heldAtS > ABANDONED_AFTER_S;
  }

  override get intendedTravelM(): number {
    const { left, right } = MOVES[this.terms.move];
    return left + right > 0 && !this.over ? (this.endsAtS - this.nowS) * this.bounds.maxSpeedMps : 0;
  }

  override pointsAhead(): Point[] {
    return [];
  }

  override isDone(command: WheelSpeeds): boolean {
    return isZero(command) && (this.cancelled || this.over);
  }

  /** It reads no pose, since the encoders may be the very thing that is wrong. It ends on a zero, not a ramp. */
  override steer(_forecast: Forecast, _driftM: number, current: WheelSpeeds, way: WayAhead): WheelSpeeds {
    const isHeld = this.nowS - this.heldAtS <= RELEASED_AFTER_S;
    if (!isHeld || this.over || this.cancelled || this.holding) return ZERO;
    const { robot, crawlSpeedMps, topSpeedMps } = this.limits;
    const speedMps = Math.min(this.bounds.maxSpeedMps, topSpeedMps, Math.max(crawlSpeedMps, way.holdCapMps));
    const { left, right } = MOVES[this.terms.move];
    const wanted = { leftMps: left * speedMps, rightMps: right * speedMps };
    return ramp(current, wanted, robot.acceleration_mps2 * TICK_S, speedMps);
  }
}
