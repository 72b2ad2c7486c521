import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import { seenFrom } from "../../core/geometry/plane.ts";
import type { LidarView } from "../../core/messages/status.ts";

/** A door or a trolley is wider than this. A person's legs are not. */
const LEAST_WIDTH_M = 0.5;
const MOST_KEPT = 12;
const REVIEW_EVERY_S = 2;
const IN_VIEW_M = 3;
/** A beam that passes this near a point, and ends this far beyond it, shows that nothing is there. */
const SEEN_THROUGH = { asideM: 0.08, beyondM: 0.3, share: 0.5 };

interface Blockage {
  points: Point[];
  atS: number;
}

/** What has barred the way lately, so that the next trips do not try the same closed door. */
export class Blockages {
  private known: Blockage[] = [];
  private reviewAtS = 0;

  note(points: Point[], nowS: number): void {
    const isWide = points.some((one) => points.some((other) => distanceM(one, other) >= LEAST_WIDTH_M));
    if (isWide) this.known = [...this.known, { points, atS: nowS }].slice(-MOST_KEPT);
  }

  since(fromS: number): Point[] {
    this.known = this.known.filter(({ atS }) => atS > fromS);
    return this.known.flatMap(({ points }) => points);
  }

  /** Forgets what the lidar now sees through. */
  review(nowS: number, look: () => LidarView | undefined): void {
    if (this.known.length === 0 || nowS < this.reviewAtS) return;
    this.reviewAtS = nowS + REVIEW_EVERY_S;
    const view = look();
    const pose = view?.pose;
    if (!pose) return;
    const isClear = (point: Point): boolean => {
      const { x, y } = seenFrom(pose, point);
      const rangeM = Math.hypot(x, y);
      const passes = (end: Point): boolean =>
        (end.x * x + end.y * y) / rangeM > rangeM + SEEN_THROUGH.beyondM &&
        Math.abs(end.x * y - end.y * x) / Math.hypot(end.x, end.y) < SEEN_THROUGH.asideM;
      return rangeM <= IN_VIEW_M && view.points.some(passes);
    };
    this.known = this.known.filter(
      ({ points }) => points.filter(isClear).length <= SEEN_THROUGH.share * points.length,
    );
  }
}
