import type { Pose } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import { type Outline, placed } from "../localize/outline.ts";

const FULL_TURN_RAD = 2 * Math.PI;
/** The sweep took no time (or was corrected already), went in the order of the returns, or went against it. */
const SENSES = [0, 1, -1];
/** Scans further apart than this are not each turn of a lidar. */
const SLOWEST_SWEEP_S = 0.25;
/** A smaller turn bends a scan too little to tell. */
const TELLING_RAD = 0.04;
const TRIALS = 80;
/** Straightening must fit this much better to be believed. */
const LEAST_GAIN = 0.005;

/**
 * A cheap lidar takes the whole time between two scans to sweep once, so a turn of the robot bends the scan.
 * Recordings do not say which way it spins. That is learnt from the first turns, by what fits best.
 */
export class Sweep {
  private readonly overlaps = SENSES.map(() => 0);
  private trials = 0;

  /** `step` is the robot's movement since the last scan, `stepS` ago. `fitOf` matches a version of the scan. */
  straightened<Fit extends { overlap: number }>(
    seen: { outline: Outline; fit: Fit },
    step: Pose,
    stepS: number,
    fitOf: (outline: Outline) => Fit,
  ): { outline: Outline; fit: Fit } {
    if (stepS <= 0 || stepS > SLOWEST_SWEEP_S) return seen;
    const versionOf = (sense: number): typeof seen => {
      if (sense === 0) return seen;
      const outline = unbent(seen.outline, step, sense);
      return { outline, fit: fitOf(outline) };
    };
    if (this.trials < TRIALS && Math.abs(step.heading) > TELLING_RAD) {
      this.trials += 1;
      for (const [index, sense] of SENSES.entries()) {
        this.overlaps[index] =
          (this.overlaps[index] as number) + versionOf(sense).fit.overlap - Math.abs(sense) * LEAST_GAIN;
      }
    }
    return versionOf(SENSES[this.overlaps.indexOf(Math.max(...this.overlaps))] as number);
  }
}

/** As if all of it had been taken in the middle of the sweep. */
function unbent({ sensor, returns }: Outline, step: Pose, sense: number): Outline {
  const bearingsRad = returns.map(({ x, y }) => Math.atan2(y - sensor.y, x - sensor.x));
  const [firstRad = 0, secondRad = 0] = bearingsRad;
  // Returns are listed one way round or the other.
  const order = wrapRad(secondRad - firstRad) < 0 ? -1 : 1;
  const shares = bearingsRad.map((bearingRad) => (1 + (order * (bearingRad - firstRad)) / FULL_TURN_RAD) % 1);
  const middle = shares.reduce((one, other) => Math.max(one, other), 0) / 2;
  return {
    sensor,
    returns: returns.map((point, index) => {
      const share = sense * ((shares[index] as number) - middle);
      const { x, y } = placed({ x: share * step.x, y: share * step.y, heading: share * step.heading }, point);
      return { x, y, rangeM: point.rangeM };
    }),
  };
}
