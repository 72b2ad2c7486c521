import type { MotorResponse } from "../../daemon/core/contract/motors.ts";
import { Breakaway } from "./breakaway.ts";
import { MotorEstimator } from "./motor-estimator.ts";
import { powerFor, type Roll, roll, rollOn } from "./motor-model.ts";

/** A power from -1 to 1, and how long it was in force. */
export interface Burst {
  power: number;
  spanS: number;
}

export interface WheelReading {
  /** Since the reading before. Null where it is not known, or not when it was counted. */
  travelM: number | null;
  /** The board's own, over a few milliseconds. */
  speedMps: number | undefined;
}

export interface Demand {
  targetMps: number;
  /** How long a power stays in force. */
  periodS: number;
  /** No power is sent that would settle at a higher speed, in case it is the last. */
  mostHeldMps: number;
}

/** How uncertain the moment of a reading is. */
const TIMING_S = 0.006;
const UNTIMED_S = 0.05;
const SPEED_SAMPLE_MPS = 0.05;
/** A wheel that is estimated slower than this, and has not counted for `quietS`, is at rest. */
const REST = { mps: 0.008, quietS: 0.06 };
const UNSEEN = { m: 0.004, counts: 1.5 };
/** How quickly an error in speed is closed, and the most by which the motor is hurried to do so. */
const RESPONSE = { s: 0.12, periods: 1.5, mostBoost: { up: 2, down: 3 } };
/** A slower target is the inner wheel of a pivot, which may as well stand. */
const LEAST_START_MPS = 0.012;
const KEPT_OF_LAST_START = 0.97;
/** In the speed that a power gives. The coast's own margin covers this much. */
const USUAL_DOUBT_MPS = 0.015;
/** Until a wheel has rolled for several lags, a slow motor passes for a weak one, and would be given too much. */
const UNPROVEN = { forS: 3, heldShare: 0.85 };
const CRAWL_MPS = 0.05;
const LONGEST_COAST_S = 5;

/** Holds one wheel at its speed. It never drives a wheel against the way that it is rolling. */
export class WheelLoop {
  /** 1 or -1 while the wheel is counting its way along, and 0 at rest. */
  direction = 0;
  /** It has rolled, or was calibrated, so its motor is more than a guess. */
  isKnown: boolean;

  private readonly estimator: MotorEstimator;
  /** The estimator when the wheel last counted. What a dead encoder taught it since is not kept. */
  private readonly trusted: MotorEstimator;
  private breakaway: Breakaway | null = null;
  private quietS = 0;
  private rolledS: number;
  /** What the trusted motor would have done since the last count. */
  private unseen: Roll = { speedMps: 0, travelM: 0 };
  private wantedMps = 0;
  private lastPower = 0;
  private startedUnder = 0;
  /** The strongest power since a reading last showed no travel. A start may be seen after its power was cut. */
  private strongest = 0;
  /** Sent since the newest reading. */
  private pending: Burst[] = [];

  constructor(
    guess: MotorResponse,
    isCalibrated: boolean,
    private readonly countM: number,
  ) {
    this.estimator = new MotorEstimator(guess);
    this.trusted = new MotorEstimator(guess);
    this.isKnown = isCalibrated;
    this.rolledS = isCalibrated ? UNPROVEN.forS : 0;
  }

  get motor(): MotorResponse {
    return this.trusted.motor;
  }

  /** It has had all the power that may be given blind, and has not counted its way. */
  get isStalled(): boolean {
    return this.breakaway?.hasFailed ?? false;
  }

  /** How far it may have rolled since it last counted, were its encoder dead. */
  get unseenM(): number {
    return this.unseen.travelM;
  }

  /** The travel still to come beyond the newest reading, were the power cut now. */
  get rollOutM(): number {
    const { speedMps, travelM } = this.present();
    return this.direction * (travelM + roll(this.estimator.motor, speedMps, 0, LONGEST_COAST_S).travelM);
  }

  /** Until it has rolled, the other wheel's motor is the best guess at its own. */
  learnFrom(other: WheelLoop): void {
    if (this.isKnown || !other.isKnown) return;
    this.trusted.copy(other.trusted);
    this.estimator.copy(other.trusted);
    this.breakaway?.assume(this.motor, this.trusted.gainDoubt);
  }

  /** Accounts for time since the newest reading. */
  ran(burst: Burst): void {
    this.lastPower = burst.power;
    this.pending.push(burst);
    this.breakaway?.ran(burst);
  }

  /** `laterS` of what has run came after this reading was taken. */
  measured({ travelM, speedMps }: WheelReading, laterS: number): void {
    const bursts = this.takeBursts(laterS);
    const { estimator, breakaway } = this;
    for (const { power, spanS } of bursts)
      this.unseen = rollOn(this.motor, this.unseen, Math.abs(power), spanS);
    this.strongest = Math.max(this.strongest, ...bursts.map(({ power }) => Math.abs(power)));
    if (breakaway) {
      const shownM = breakaway.direction * (travelM || (speedMps ?? 0) * TIMING_S);
      breakaway.measured(shownM, laterS);
      if (shownM > 0) this.startRolling(breakaway, this.strongest);
    }
    const { direction } = this;
    if (direction !== 0 || !travelM) this.strongest = 0;
    if (direction === 0) return;
    for (const { power, spanS } of bursts) {
      estimator.predict(Math.abs(power), spanS);
      this.quietS += spanS;
      this.rolledS += spanS;
    }
    if (travelM === null) {
      estimator.anchor(this.countM + estimator.speedMps * UNTIMED_S);
      return;
    }
    const alongM = direction * travelM;
    const quantumM = this.countM / Math.sqrt(12);
    estimator.observeTravel(alongM, Math.hypot(quantumM, estimator.speedMps * TIMING_S));
    if (speedMps !== undefined) estimator.observeSpeed(direction * speedMps, SPEED_SAMPLE_MPS);
    if (alongM > 0 || direction * (speedMps ?? 0) > 0) {
      this.quietS = 0;
      this.unseen = { speedMps: estimator.speedMps, travelM: 0 };
      this.trusted.copy(estimator);
    } else if (alongM < -this.countM * 1.5 || this.hasStopped()) {
      this.direction = 0;
      estimator.copy(this.trusted);
    }
  }

  /** It has slowed to rest, or ceased to count at speed. More power is then for `Breakaway` to give. */
  private hasStopped(): boolean {
    if (this.unseen.travelM > UNSEEN.m + UNSEEN.counts * this.countM) return true;
    return this.estimator.speedMps < REST.mps && this.quietS >= REST.quietS;
  }

  /** From -1 to 1, or beyond where the motor cannot give what is asked. */
  powerFor({ targetMps, periodS, mostHeldMps }: Demand): number {
    const [sign, wantedMps] = [Math.sign(targetMps), Math.abs(targetMps)];
    const fallMps = this.wantedMps - wantedMps;
    this.wantedMps = wantedMps;
    if (this.breakaway?.direction !== sign) this.breakaway = null;
    if (this.direction === 0) {
      if (wantedMps >= LEAST_START_MPS) this.breakaway ??= this.newBreakaway(sign);
      return sign * (this.breakaway?.power(wantedMps, periodS) ?? 0);
    }
    if (this.direction !== sign) return 0;
    const { motor } = this.estimator;
    const { speedMps } = this.present();
    const closedIn = (lagS: number): number => 1 - Math.exp(-periodS / lagS);
    const responseS = Math.max(RESPONSE.s, RESPONSE.periods * periodS);
    const boost = closedIn(responseS) / closedIn(motor.lagS);
    // A wheel that trailed a slow-down would be cut off at speed. One that trails a speed-up does no harm.
    const trailS = periodS / 2 + Math.min(responseS, motor.lagS);
    const soonMps = Math.max(
      Math.min(wantedMps, CRAWL_MPS),
      wantedMps - (Math.max(0, fallMps) * trailS) / periodS,
    );
    const mostBoost = soonMps > speedMps ? RESPONSE.mostBoost.up : RESPONSE.mostBoost.down;
    const aimMps = speedMps + (soonMps - speedMps) * Math.min(mostBoost, Math.max(1, boost));
    const doubtMps = Math.max(0, this.estimator.doubtAtMps(mostHeldMps) - USUAL_DOUBT_MPS);
    const share = this.rolledS < UNPROVEN.forS ? UNPROVEN.heldShare : 1;
    const heldMps = Math.max(mostHeldMps / 2, share * mostHeldMps - 2 * doubtMps);
    return sign * Math.max(0, powerFor(motor, Math.min(aimMps, heldMps)));
  }

  /** The power was cut, so a start that was under way is over. */
  release(): void {
    this.wantedMps = 0;
    this.breakaway = null;
  }

  /** Nothing has been heard for so long that the wheel must be at rest. */
  forget(): void {
    this.direction = 0;
    this.breakaway = null;
    this.pending = [];
  }

  private newBreakaway(direction: number): Breakaway {
    const history = {
      stuckUnder: Math.max(0, direction * this.lastPower),
      startedUnder: this.startedUnder,
      // A coarse count hides that much from a healthy wheel too.
      unseenM: this.isKnown ? Math.max(0, this.unseenM - UNSEEN.counts * this.countM) : 0,
    };
    const breakaway = new Breakaway(direction, history, this.countM);
    if (this.isKnown) breakaway.assume(this.motor, this.trusted.gainDoubt);
    return breakaway;
  }

  private startRolling(breakaway: Breakaway, power: number): void {
    const { deadBand, doubt } = breakaway.deadBandAt(power);
    this.estimator.start(this.countM, deadBand, doubt);
    // A push overshoots what was needed, and each would build on the last.
    const needed = breakaway.hasPushed ? (breakaway.climbedTo + power) / 2 : power;
    this.startedUnder = Math.max(needed, KEPT_OF_LAST_START * this.startedUnder);
    this.direction = breakaway.direction;
    this.breakaway = null;
    this.unseen = { speedMps: 0, travelM: 0 };
    this.isKnown = true;
  }

  private takeBursts(laterS: number): Burst[] {
    let first = this.pending.length;
    for (let leftS = laterS; first > 0 && leftS > 1e-6; first -= 1)
      leftS -= this.pending[first - 1]?.spanS ?? 0;
    return this.pending.splice(0, first);
  }

  /** The newest reading, carried forward by what has been sent since. */
  private present(): Roll {
    const { motor } = this.estimator;
    let present: Roll = { speedMps: this.estimator.speedMps, travelM: 0 };
    for (const { power, spanS } of this.direction === 0 ? [] : this.pending)
      present = rollOn(motor, present, Math.abs(power), spanS);
    return present;
  }
}
