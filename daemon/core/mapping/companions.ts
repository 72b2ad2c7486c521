import { distanceM, type Point, type Pose } from "../geometry/geometry.ts";
import type { Outline, Return } from "../localize/outline.ts";

/** A run of returns this narrow and this near, in front of those on either side, may be a person. */
const FIGURE = { mostWidthM: 0.7, mostRangeM: 3, gapM: 0.3 };
/** Each scan is compared with a few that were taken this far apart. With fewer, a row of chair legs would match. */
const BASELINE_M = 0.5;
const BASELINES = 3;
/** A figure keeps pace if it moves less than this over each, as the robot sees it. */
const PACE_M = 0.3;

interface Figure {
  centre: Point;
  returns: Return[];
}

/**
 * Someone who walks with the robot, or a post of its own, is in the same place in every scan.
 * In a corridor that is enough to make the robot seem to stand still.
 */
export class Companions {
  /** Newest first, each a baseline from the one before. */
  private earlier: { wheelPose: Pose; centres: Point[] }[] = [];

  removedFrom({ sensor, returns }: Outline, wheelPose: Pose): Outline {
    const figures = figuresAmong(returns);
    const [newest] = this.earlier;
    const isDue = !newest || distanceM(newest.wheelPose, wheelPose) >= BASELINE_M;
    if (isDue)
      this.earlier = [
        { wheelPose, centres: figures.map(({ centre }) => centre) },
        ...this.earlier.slice(0, BASELINES),
      ];
    const keepsPace = ({ centre }: Figure): boolean =>
      this.earlier.length > BASELINES && followedBack(centre, this.earlier.slice(1));
    const theirs = new Set(figures.filter(keepsPace).flatMap((figure) => figure.returns));
    return { sensor, returns: theirs.size > 0 ? returns.filter((point) => !theirs.has(point)) : returns };
  }
}

function followedBack(centre: Point, [before, ...rest]: { centres: Point[] }[]): boolean {
  return !before || before.centres.some((old) => distanceM(old, centre) < PACE_M && followedBack(old, rest));
}

function figuresAmong(returns: Return[]): Figure[] {
  const figures: Figure[] = [];
  let from = 0;
  for (let to = 0; to < returns.length; to += 1) {
    const last = returns[to] as Return;
    const next = returns[to + 1];
    if (next && (next.x - last.x) ** 2 + (next.y - last.y) ** 2 < FIGURE.gapM ** 2) continue;
    const first = returns[from] as Return;
    const isInFront =
      first.rangeM < (returns[from - 1]?.rangeM ?? Infinity) && last.rangeM < (next?.rangeM ?? Infinity);
    if (isInFront && first.rangeM < FIGURE.mostRangeM) {
      const run = returns.slice(from, to + 1);
      const centre = { x: (first.x + last.x) / 2, y: (first.y + last.y) / 2 };
      if (run.every((point) => distanceM(point, centre) < FIGURE.mostWidthM / 2))
        figures.push({ centre, returns: run });
    }
    from = to + 1;
  }
  return figures;
}
