/** With the counts unchanged under a zero for this long, the robot is taken to be at rest. */
const REST_S = 0.5;
const BIAS_MEMORY_S = 2;
/** Over a longer gap between readings, one rate says too little. */
const LONGEST_GAP_S = 0.3;
/** The gyro is judged each time that it or the wheels have turned this far. */
const TRIAL_RAD = 0.8;
/** Skidding wheels overstate a turn, but not by more than this. */
const MOST_SKID = 4;

export interface GyroSample {
  turnRadps: number;
  /** The heading by the wheels alone. */
  wheelHeadingRad: number;
  /** A wheel has counted since the last sample, or is being driven. */
  moving: boolean;
  atS: number;
}

/** Sums a gyro's rate into a heading, learns its bias at rest, and checks it against the wheels. */
export class Gyro {
  headingRad = 0;
  /** The last trial found the gyro dead or reversed, or the wheels not gripping. */
  disagrees = false;

  private biasRadps: number | null = null;
  private last: GyroSample | null = null;
  private movedAtS = Number.NEGATIVE_INFINITY;
  private trial = { gyroRad: 0, wheelsRad: 0 };

  take(sample: GyroSample): void {
    const last = this.last ?? sample;
    const spanS = sample.atS - last.atS;
    this.last = sample;
    if (sample.moving) this.movedAtS = sample.atS;
    if (sample.atS - this.movedAtS > REST_S) {
      this.biasRadps ??= sample.turnRadps;
      this.biasRadps += (sample.turnRadps - this.biasRadps) * Math.min(1, spanS / BIAS_MEMORY_S);
      this.disagrees = false;
      return;
    }
    const wheelsRad = sample.wheelHeadingRad - last.wheelHeadingRad;
    const rateRadps = (last.turnRadps + sample.turnRadps) / 2 - (this.biasRadps ?? 0);
    const turnRad = spanS > LONGEST_GAP_S ? wheelsRad : rateRadps * spanS;
    this.headingRad += turnRad;
    this.judge(turnRad, wheelsRad);
  }

  private judge(turnRad: number, byWheelsRad: number): void {
    const gyroRad = this.trial.gyroRad + turnRad;
    const wheelsRad = this.trial.wheelsRad + byWheelsRad;
    this.trial = { gyroRad, wheelsRad };
    if (Math.max(Math.abs(gyroRad), Math.abs(wheelsRad)) < TRIAL_RAD) return;
    const ratio = wheelsRad / gyroRad;
    this.disagrees = !(ratio >= 0.5 && ratio <= MOST_SKID);
    this.trial = { gyroRad: 0, wheelsRad: 0 };
  }
}
