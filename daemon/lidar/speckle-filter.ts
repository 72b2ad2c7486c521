import type { Point, Pose } from "../core/geometry/geometry.ts";
import { type Outline, placed } from "../core/localize/outline.ts";
import type { Scan } from "../core/world/scan.ts";

const SCANS_KEPT = 5;
const LEAST_SIGHTINGS = 2;
/** The part that grows with range allows for the beams' spacing and the wheels' error in a turn. */
const SAME_SPOT = { m: 0.03, shareOfRange: 0.04 };

/** In one scan, a chair's leg is as faint as speckle. But it stays where it is, and speckle does not. */
export class SpeckleFilter {
  /** The last scans' returns, in the wheels' frame. */
  private earlier: Point[][] = [];

  /** `outline` has a return for each of the scan's beams. A faint one stays if earlier scans had one there too. */
  clean(scan: Scan, { sensor, returns }: Outline, wheelPose: Pose): { scan: Scan; outline: Outline } {
    const points = returns.map((point) => placed(wheelPose, point));
    const verdicts = returns.map(
      ({ rangeM }, index) => !scan.beams[index]?.isFaint || this.wasSeen(points[index] as Point, rangeM),
    );
    this.earlier = [points, ...this.earlier].slice(0, SCANS_KEPT);
    const isKept = (_: unknown, index: number): boolean => verdicts[index] === true;
    return {
      scan: { ...scan, beams: scan.beams.filter(isKept) },
      outline: { sensor, returns: returns.filter(isKept) },
    };
  }

  private wasSeen({ x, y }: Point, rangeM: number): boolean {
    const withinM2 = (SAME_SPOT.m + SAME_SPOT.shareOfRange * rangeM) ** 2;
    const isThere = (other: Point): boolean => (other.x - x) ** 2 + (other.y - y) ** 2 <= withinM2;
    return this.earlier.filter((points) => points.some(isThere)).length >= LEAST_SIGHTINGS;
  }
}
