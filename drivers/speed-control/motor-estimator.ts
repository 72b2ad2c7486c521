import type { MotorResponse } from "../../daemon/core/contract/motors.ts";
import { roll, settledMps } from "./motor-model.ts";

// The state. Gain and lag are logarithms, so that they stay positive and err by a share.
const [TRAVEL, SPEED, DEAD_BAND, GAIN, LAG] = [0, 1, 2, 3, 4];
const SIZE = 5;

const LEAST = [-Infinity, 0, 0.01, Math.log(0.15), Math.log(0.04)];
const MOST = [Infinity, Infinity, 0.9, Math.log(5), Math.log(0.8)];
/** How far each may wander in a second, as a standard deviation. The dead band stands for every load. */
const WANDER = [0, 0.02, 0.04, 0.04, 0.15];
/** The doubt in a first guess. No amount of wandering makes it greater. */
const FIRST_DOUBT = [0.1, 0.3, 0.15, 0.45, 0.7];
/** A reading that is more deviations than this from its prediction is partly a bump, or a bad line. */
const SURPRISE = 3;

/**
 * An extended Kalman filter for one rolling wheel: its speed, and its motor's gain, dead band and lag.
 * Speed, power and travel are along the wheel's direction of travel.
 */
export class MotorEstimator {
  private readonly state = new Float64Array(SIZE);
  private readonly covariance = new Float64Array(SIZE * SIZE);

  constructor(guess: MotorResponse) {
    this.state.set([0, 0, guess.deadBand, Math.log(guess.gainMps), Math.log(guess.lagS)]);
    for (let index = 0; index < SIZE; index += 1) this.reset(index, this.at(index), FIRST_DOUBT[index] ?? 0);
  }

  get speedMps(): number {
    return this.at(SPEED);
  }

  get motor(): MotorResponse {
    return { deadBand: this.at(DEAD_BAND), gainMps: Math.exp(this.at(GAIN)), lagS: Math.exp(this.at(LAG)) };
  }

  /** The factor by which the true gain may well be higher. */
  get gainDoubt(): number {
    return Math.exp(Math.sqrt(this.between(GAIN, GAIN)));
  }

  /** The standard deviation of the speed that a power really gives, where it is meant to give `speedMps`. */
  doubtAtMps(speedMps: number): number {
    const { gainMps } = this.motor;
    return Math.sqrt(
      gainMps ** 2 * this.between(DEAD_BAND, DEAD_BAND) +
        speedMps ** 2 * this.between(GAIN, GAIN) -
        2 * gainMps * speedMps * this.between(DEAD_BAND, GAIN),
    );
  }

  copy(other: MotorEstimator): void {
    this.state.set(other.state);
    this.covariance.set(other.covariance);
  }

  /** The wheel is about to leave rest, from anywhere within a count. */
  start(countM: number, deadBand: number, deadBandDoubt: number): void {
    this.reset(TRAVEL, 0, countM / Math.sqrt(12));
    this.reset(SPEED, 0, 0.015);
    this.reset(DEAD_BAND, deadBand, deadBandDoubt);
  }

  /** Takes the newest count as the truth, after a reading that could not be timed. */
  anchor(doubtM: number): void {
    this.reset(TRAVEL, 0, doubtM);
  }

  predict(power: number, spanS: number): void {
    const { motor, speedMps, state, covariance } = this;
    const next = roll(motor, speedMps, power, spanS);
    const towardsMps = settledMps(motor, power);
    const kept = Math.exp(-spanS / motor.lagS);
    const [gained, carriedS] = [1 - kept, motor.lagS * (1 - kept)];
    const gapMps = speedMps - towardsMps;
    const jacobian = [
      [
        1,
        carriedS,
        -motor.gainMps * (spanS - carriedS),
        towardsMps * (spanS - carriedS),
        gapMps * (carriedS - spanS * kept),
      ],
      [0, kept, -motor.gainMps * gained, towardsMps * gained, (gapMps * kept * spanS) / motor.lagS],
    ];
    state[TRAVEL] = this.at(TRAVEL) + next.travelM;
    state[SPEED] = next.speedMps;
    // The other rows are the identity's. The first row is done first, as the second does not read it.
    for (const [along, across] of [
      [SIZE, 1],
      [1, SIZE],
    ] as const) {
      for (const [row, slopes] of jacobian.entries()) {
        for (let other = 0; other < SIZE; other += 1) {
          let sum = 0;
          for (let index = 0; index < SIZE; index += 1)
            sum += (slopes[index] as number) * (covariance[index * along + other * across] as number);
          covariance[row * along + other * across] = sum;
        }
      }
    }
    for (let index = SPEED; index < SIZE; index += 1) {
      const variance = this.between(index, index);
      if (variance < (FIRST_DOUBT[index] as number) ** 2)
        covariance[index * SIZE + index] = variance + (WANDER[index] as number) ** 2 * spanS;
    }
  }

  /** `travelM` is since the reading before. */
  observeTravel(travelM: number, doubtM: number): void {
    this.observe(TRAVEL, travelM, doubtM);
    this.state[TRAVEL] = this.at(TRAVEL) - travelM;
  }

  observeSpeed(speedMps: number, doubtMps: number): void {
    this.observe(SPEED, speedMps, doubtMps);
  }

  private observe(seen: number, value: number, doubt: number): void {
    const { state, covariance } = this;
    const error = value - this.at(seen);
    const expected = this.between(seen, seen) + doubt ** 2;
    const variance = Math.max(expected, (Math.abs(error) * Math.sqrt(expected)) / SURPRISE);
    const shared = covariance.slice(seen * SIZE, (seen + 1) * SIZE);
    for (let row = 0; row < SIZE; row += 1) {
      const gain = (shared[row] as number) / variance;
      state[row] = Math.min(MOST[row] as number, Math.max(LEAST[row] as number, this.at(row) + gain * error));
      for (let column = 0; column < SIZE; column += 1)
        covariance[row * SIZE + column] = this.between(row, column) - gain * (shared[column] as number);
    }
  }

  private reset(index: number, value: number, doubt: number): void {
    this.state[index] = value;
    for (let other = 0; other < SIZE; other += 1) {
      this.covariance[index * SIZE + other] = 0;
      this.covariance[other * SIZE + index] = 0;
    }
    this.covariance[index * SIZE + index] = doubt ** 2;
  }

  private at(index: number): number {
    return this.state[index] as number;
  }

  private between(row: number, column: number): number {
    return this.covariance[row * SIZE + column] as number;
  }
}
