import type { Pose } from "../geometry/geometry.ts";
import { movedLike, wrapRad } from "../geometry/plane.ts";
import type { View } from "./view.ts";

export const ORIGIN: Pose = { x: 0, y: 0, heading: 0 };

/** A keyframe's place in the map. It outlives the keyframe, as a placement on another. */
interface Anchor {
  at: Pose | Placement;
}

/** A pose that keeps its place among the walls when a loop closes. */
export interface Placement {
  anchor: Anchor;
  offset: Pose;
}

/** A scan that the map is made of. */
export class Keyframe {
  readonly anchor: Anchor;

  /** `travelM` is how far the robot had gone by then. */
  constructor(
    readonly view: View,
    readonly travelM: number,
    pose: Pose,
  ) {
    this.anchor = { at: pose };
  }

  get pose(): Pose {
    return poseOf(this.anchor.at);
  }
}

/** By all that is known now. */
export function poseOf(at: Pose | Placement): Pose {
  return "anchor" in at ? composed(poseOf(at.anchor.at), at.offset) : at;
}

export function composed(base: Pose, offset: Pose): Pose {
  return movedLike(base, ORIGIN, offset);
}

export function offsetOf(base: Pose, pose: Pose): Pose {
  return movedLike(ORIGIN, base, pose);
}

export function isWithin(one: Pose, other: Pose, { m, rad }: { m: number; rad: number }): boolean {
  return (
    (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < m * m &&
    Math.abs(wrapRad(one.heading - other.heading)) < rad
  );
}
