/** `drift_m_per_m` holds over a run of this length. */
const MEASURED_OVER_M = 5;
/** The error in a turn, as a share of the turn, for each unit of `drift_m_per_m`. */
const TURN_SHARE = 0.25;

/**
 * How far dead reckoning may be out since its last fix. A wrong tyre size grows with the distance.
 * Unequal tyres bend the heading, so their error grows with its square. A wrong track width
 * spoils each turn, and that is paid for on every metre after it.
 */
export class Drift {
  travelM = 0;

  private turnedRad = 0;
  private turnedTimesTravelM = 0;

  roll(forwardM: number, turnRad: number): void {
    this.travelM += Math.abs(forwardM);
    // Turns to the left and to the right err in opposite ways.
    this.turnedRad += turnRad;
    this.turnedTimesTravelM += Math.abs(this.turnedRad * forwardM);
  }

  boundM(driftPerM: number): number {
    const byHeadingM = Math.hypot(this.travelM ** 2 / MEASURED_OVER_M, TURN_SHARE * this.turnedTimesTravelM);
    return driftPerM * Math.max(this.travelM, byHeadingM);
  }
}
