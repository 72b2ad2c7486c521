import type { EncoderCounts } from "../../daemon/core/contract/board.ts";
import { fastestWheelMps, isZero, type WheelSpeeds } from "../../daemon/core/contract/board.ts";
import { travelBetween } from "../../daemon/core/contract/encoders.ts";
import { type MotionLimits, TICK_S } from "../../daemon/core/contract/limits.ts";
import { configuredMotor, type MotorReport, type MotorResponse } from "../../daemon/core/contract/motors.ts";
import { travelByOutput, type Wiring } from "../../daemon/core/contract/wiring.ts";
import { WheelLoop } from "./wheel-loop.ts";

/** Shares of full power, from -1 to 1. */
export interface Powers {
  readonly left: number;
  readonly right: number;
}

export interface SpeedControlOptions {
  /** A first guess, for a robot that has not been calibrated. */
  fullPowerMps?: number | undefined;
  /** Which encoder belongs to which output. By default, as the config says. */
  wiring?: Wiring | undefined;
}

export const NO_POWER: Powers = { left: 0, right: 0 };

const SIDES = ["left", "right"] as const;
const FIRST_GUESS: MotorResponse = { gainMps: 1, deadBand: 0.15, lagS: 0.15 };
/** While one wheel has yet to start, the other goes no faster than this. */
const WAITING_MPS = 0.04;
/** A wheel that is asked for less than this share of the other's speed is not waited for. */
const WAITED_SHARE = 0.3;
/** Of the acceleration limit, so that a late start is made up. */
const CATCH_UP = 1.3;
/** Over a longer gap the board may have timed out, so what the wheels did teaches nothing. */
const LONGEST_GAP_S = 0.28;
const FORGOTTEN_AFTER_S = 3;

/**
 * Turns wheel speeds into powers, for every board. It learns each motor as it drives, so it needs no tuning.
 *
 * A reading is asked for down the same line as the powers, so both are late by the same delay. It can
 * therefore date them by when they were sent, and never needs to know that delay.
 */
export class SpeedControl {
  private readonly fullPowerMps: number | undefined;
  private loops: Record<"left" | "right", WheelLoop>;
  private powers = NO_POWER;
  private ranToS: number | null = null;
  private sentAtS = Number.NEGATIVE_INFINITY;
  private periodS = TICK_S;
  private ceilingMps = 0;
  private counts: EncoderCounts | null = null;

  private readonly wiring: Wiring;

  constructor(
    private readonly limits: MotionLimits,
    { fullPowerMps, wiring = limits.robot.wiring ?? {} }: SpeedControlOptions = {},
  ) {
    this.wiring = wiring;
    this.fullPowerMps = fullPowerMps;
    this.loops = this.newLoops();
  }

  forgetMotors(): void {
    this.loops = this.newLoops();
  }

  report(nowS: number): MotorReport {
    const { left, right } = this.loops;
    this.runTo(nowS);
    return {
      rollOut: { leftM: left.rollOutM, rightM: right.rollOutM },
      unseen: { leftM: left.unseenM, rightM: right.unseenM },
      stalled: { left: left.isStalled, right: right.isStalled },
      learnt: left.isKnown && right.isKnown ? [left.motor, right.motor] : [],
    };
  }

  /** The powers that are sent now. A speed that is not a number cuts both. */
  drive(wheels: WheelSpeeds, nowS: number): Powers {
    if (isZero(wheels) || !(Number.isFinite(wheels.leftMps) && Number.isFinite(wheels.rightMps))) {
      this.cut(nowS);
      return NO_POWER;
    }
    this.runTo(nowS);
    const sinceS = nowS - this.sentAtS;
    if (sinceS <= LONGEST_GAP_S) this.periodS += (Math.max(TICK_S, sinceS) - this.periodS) / 2;
    this.sentAtS = nowS;
    const share = Math.min(1, this.raiseCeiling(wheels) / fastestWheelMps(wheels));
    const { periodS } = this;
    const [left = 0, right = 0] = SIDES.map((side) =>
      this.loops[side].powerFor({
        targetMps: share * wheels[`${side}Mps`],
        periodS,
        mostHeldMps: this.limits.coastSpeedMps,
      }),
    );
    const isStalled = this.loops.left.isStalled || this.loops.right.isStalled;
    this.powers = isStalled ? NO_POWER : this.withinFullPower(left, right);
    return this.powers;
  }

  cut(nowS: number): void {
    this.runTo(nowS);
    this.powers = NO_POWER;
    this.sentAtS = Number.NEGATIVE_INFINITY;
    this.ceilingMps = 0;
    // What was learnt may be why a wheel failed to start, as after a run with the wheels lifted.
    const isStalled = this.loops.left.isStalled || this.loops.right.isStalled;
    for (const side of SIDES) {
      if (isStalled) this.loops[side].isKnown = false;
      this.loops[side].release();
    }
  }

  /** `isTimed` is false for counts that were asked for twice, as either request may be the one answered. */
  measured(counts: EncoderCounts, speeds: WheelSpeeds | undefined, isTimed: boolean, nowS: number): void {
    const before = this.counts;
    this.counts = counts;
    this.runTo(nowS);
    const counted = before && travelBetween(before, counts, nowS, this.limits);
    const isSound = counted && !("leap" in counted) && counts.atS - before.atS <= LONGEST_GAP_S;
    const travel = isSound && travelByOutput(counted, this.wiring);
    for (const side of SIDES) {
      const loop = this.loops[side];
      const travelM = travel && (isTimed || loop.direction === 0) ? travel[`${side}M`] : null;
      loop.measured({ travelM, speedMps: speeds?.[`${side}Mps`] }, nowS - counts.atS);
    }
    this.loops.left.learnFrom(this.loops.right);
    this.loops.right.learnFrom(this.loops.left);
  }

  /** The board has started afresh. What was learnt of the motors still holds. */
  forgetCounts(nowS: number): void {
    this.cut(nowS);
    this.counts = null;
  }

  private newLoops(): Record<"left" | "right", WheelLoop> {
    const { robot, metresPerCount } = this.limits;
    const measured = configuredMotor(robot);
    const guess = measured ?? { ...FIRST_GUESS, gainMps: this.fullPowerMps ?? FIRST_GUESS.gainMps };
    const newLoop = (): WheelLoop => new WheelLoop(guess, measured !== undefined, metresPerCount);
    return { left: newLoop(), right: newLoop() };
  }

  private runTo(nowS: number): void {
    const spanS = nowS - (this.ranToS ?? nowS);
    this.ranToS = nowS;
    const isUnheard = this.counts === null || nowS - this.counts.atS > FORGOTTEN_AFTER_S;
    for (const side of SIDES) {
      if (isUnheard) this.loops[side].forget();
      else if (spanS > 0) this.loops[side].ran({ power: this.powers[side], spanS });
    }
  }

  /** Both wheels leave rest together, or the robot would swing round the stickier one. */
  private raiseCeiling(wheels: WheelSpeeds): number {
    const fastestMps = fastestWheelMps(wheels);
    const isWaiting = SIDES.some((side) => {
      const targetMps = wheels[`${side}Mps`];
      return (
        Math.abs(targetMps) >= WAITED_SHARE * fastestMps &&
        this.loops[side].direction !== Math.sign(targetMps)
      );
    });
    const stepMps = CATCH_UP * this.limits.robot.acceleration_mps2 * this.periodS;
    const nextMps = isWaiting ? this.ceilingMps - 2 * stepMps : this.ceilingMps + stepMps;
    this.ceilingMps = Math.max(WAITING_MPS, Math.min(fastestMps, nextMps));
    return this.ceilingMps;
  }

  /** Where one motor is at its limit the other gives way, so that the robot still steers. */
  private withinFullPower(left: number, right: number): Powers {
    const { loops } = this;
    const shortMps = Math.max(
      0,
      (Math.abs(left) - 1) * loops.left.motor.gainMps,
      (Math.abs(right) - 1) * loops.right.motor.gainMps,
    );
    const eased = (power: number, loop: WheelLoop): number =>
      Math.sign(power) * Math.min(1, Math.max(0, Math.abs(power) - shortMps / loop.motor.gainMps)) || 0;
    return { left: eased(left, loops.left), right: eased(right, loops.right) };
  }
}
