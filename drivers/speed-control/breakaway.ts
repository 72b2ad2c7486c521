import type { MotorResponse } from "../../daemon/core/control/motors.ts";
import { powerFor, settledMps } from "./motor-model.ts";
import type { Burst } from "./wheel-loop.ts";

/** A motor that has never turned is given only what the liveliest could take. */
const LIVELIEST: MotorResponse = { gainMps: 1.5, deadBand: 0.04, lagS: 0.05 };
const FASTEST_START_MPS = 0.05;
/** Of the power that keeps a wheel rolling. */
const LEAST_STICTION = 1.15;
/** The extra power grows by a factor of e in `s` and `periods`, so it is gentle at first and soon strong. */
const GROWTH = { first: 0.03, s: 0.1, periods: 2 };
/** How far a wheel whose encoder is dead may be driven. */
const BLIND_M = 0.1;
/** With no motor to judge that by, the wheel is tried up to this power. */
const HIGHEST_BLIND_POWER = 0.7;
const MOST_GAIN_DOUBT = 1.15;

function powerToStart(motor: MotorResponse, wantedMps: number): number {
  return Math.max(powerFor(motor, Math.min(wantedMps, FASTEST_START_MPS)), LEAST_STICTION * motor.deadBand);
}

/**
 * Raises the power on a wheel at rest until it counts. A stuck wheel looks just like a dead
 * encoder, so it gives up once the power could have taken a free wheel too far.
 */
export class Breakaway {
  isSpent = false;

  private motor: MotorResponse | null = null;
  private gainDoubt = 1;
  private extra = GROWTH.first;
  private isGoingBackwards = false;
  private readonly bursts: Burst[] = [];

  constructor(readonly direction: number) {}

  assume(motor: MotorResponse, gainDoubt: number): void {
    // The other wheel has just started, so this one is near its own start, and goes on from where it was.
    if (this.motor === null) {
      const reached = Math.abs(this.bursts.at(-1)?.power ?? 0);
      this.extra = Math.max(GROWTH.first, reached - powerToStart(motor, FASTEST_START_MPS));
    }
    this.motor = motor;
    this.gainDoubt = Math.min(MOST_GAIN_DOUBT, gainDoubt);
  }

  ran(burst: Burst): void {
    if (!this.isSpent) this.bursts.push(burst);
  }

  /** `shownM` is the travel that a reading showed, which came before the last `laterS` of power. */
  measured(shownM: number, laterS: number): void {
    this.isGoingBackwards = shownM < 0;
    let [blindM, highest, leftS] = [0, 0, laterS];
    for (const { power, spanS } of this.bursts.toReversed()) {
      leftS -= spanS;
      if (leftS < -1e-6) highest = Math.max(highest, Math.abs(power));
      blindM += this.gainDoubt * Math.max(0, settledMps(this.motor ?? LIVELIEST, Math.abs(power))) * spanS;
    }
    this.isSpent ||= blindM > BLIND_M && (this.motor !== null || highest >= HIGHEST_BLIND_POWER);
  }

  power(wantedMps: number, periodS: number): number {
    if (this.isSpent) return 0;
    const power = powerToStart(this.motor ?? LIVELIEST, wantedMps) + this.extra - GROWTH.first;
    if (!this.isGoingBackwards) this.extra *= Math.exp(periodS / (GROWTH.s + GROWTH.periods * periodS));
    return Math.min(this.motor ? 1 : HIGHEST_BLIND_POWER, power);
  }

  /** What friction is likely to be, for a wheel that was first seen to move under `power`. */
  deadBandAt(power: number): { deadBand: number; doubt: number } {
    if (this.motor === null) return { deadBand: 0.7 * power, doubt: 0.2 * power + 0.01 };
    const unexplained = Math.max(0, power - 1.2 * powerFor(this.motor, FASTEST_START_MPS));
    return {
      deadBand: this.motor.deadBand + unexplained / 2,
      doubt: 0.02 + unexplained / 2,
    };
  }
}
