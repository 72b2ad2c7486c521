// The gains are in shares of full power for each share of full speed, so they suit most motors.
const PROPORTIONAL_GAIN = 0.5;
const INTEGRAL_GAIN_PER_S = 6;
/** Enough for friction and a tired battery. On a dead encoder it keeps the motor from full power. */
const LARGEST_CORRECTION = 0.45;
/** After a longer gap, most of the error is the gap's own doing. */
const LONGEST_SPAN_S = 0.1;

/** Holds one wheel at its speed, for a board that takes only power. */
export class SpeedLoop {
  private readonly fullPowerMps: number;
  private targetMps = 0;
  private error = 0;
  private integral = 0;

  constructor(fullPowerMps: number) {
    this.fullPowerMps = fullPowerMps;
  }

  measured(travelM: number, spanS: number): void {
    if (!(spanS > 0 && spanS <= LONGEST_SPAN_S)) return;
    this.error =
      (Math.abs(this.targetMps) - (Math.sign(this.targetMps) * travelM) / spanS) / this.fullPowerMps;
    this.integral = limited(this.integral + INTEGRAL_GAIN_PER_S * this.error * spanS);
  }

  /** From -1 to 1, and never against the target: a wheel that runs ahead is left to slow by itself. */
  powerFor(targetMps: number): number {
    if (Math.sign(targetMps) !== Math.sign(this.targetMps)) {
      this.error = 0;
      this.integral = 0;
    }
    this.targetMps = targetMps;
    const correction = limited(PROPORTIONAL_GAIN * this.error + this.integral);
    const power = Math.abs(targetMps) / this.fullPowerMps + correction;
    return Math.sign(targetMps) * Math.min(1, Math.max(0, power));
  }
}

function limited(correction: number): number {
  return Math.min(LARGEST_CORRECTION, Math.max(-LARGEST_CORRECTION, correction));
}
