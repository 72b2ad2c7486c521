import { type Pose, pointAlong } from "./geometry.ts";
import { wrapRad } from "./plane.ts";

const MOST_POSES = 128;
/** Poses come only while the wheels turn, so after a longer gap the robot stood for most of it. */
const LONGEST_MOVE_S = 0.1;

/** A moving robot's recent poses, and those between them. */
export class PoseHistory {
  private readonly entries: { atS: number; pose: Pose }[] = [];

  add(atS: number, pose: Pose): void {
    this.entries.push({ atS, pose });
    if (this.entries.length > MOST_POSES) this.entries.shift();
  }

  get newestAtS(): number {
    return this.entries.at(-1)?.atS ?? Number.NEGATIVE_INFINITY;
  }

  poseAt(atS: number): Pose {
    const index = this.entries.findLastIndex((entry) => entry.atS <= atS);
    const before = this.entries[index];
    const after = this.entries[index + 1];
    if (!before || !after) return (before ?? after)?.pose ?? { x: 0, y: 0, heading: 0 };
    const fromS = Math.max(before.atS, after.atS - LONGEST_MOVE_S);
    const share = Math.max(0, (atS - fromS) / (after.atS - fromS));
    const { x, y } = pointAlong(before.pose, after.pose, share);
    return { x, y, heading: before.pose.heading + share * wrapRad(after.pose.heading - before.pose.heading) };
  }
}
