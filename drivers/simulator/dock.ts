import type { Pose } from "../../daemon/core/geometry/geometry.ts";
import { movedLike, seenFrom, wrapRad } from "../../daemon/core/geometry/plane.ts";
import type { Post } from "./world.ts";

/** How far from the docked pose the contacts still touch. The springs end at `pressM`. */
export const CONTACTS = { asideM: 0.03, rad: (5 * Math.PI) / 180, shortM: 0.01, pressM: 0.01 } as const;

const FACE = { posts: 11, spacingM: 0.025, radiusM: 0.02, gapM: 0.004 };

/** A charger with a flat face, which stops the wheels of a robot that drives into it. */
export class SimulatedDock {
  /** False plays a charger with no power. */
  isLive = true;
  /** What a lidar sees of it. */
  readonly posts: Post[];
  /** The sign of the wheel speeds that lead into it. */
  private readonly inwards: number;

  /** `pose` is the docked robot's. */
  constructor(
    readonly pose: Pose,
    contacts: "front" | "behind",
    bodyM: number,
  ) {
    this.inwards = contacts === "front" ? 1 : -1;
    const x = this.inwards * (bodyM + CONTACTS.pressM + FACE.gapM + FACE.radiusM);
    this.posts = Array.from({ length: FACE.posts }, (_, at) => {
      const y = (at - (FACE.posts - 1) / 2) * FACE.spacingM;
      return { ...movedLike(pose, { x: 0, y: 0, heading: 0 }, { x, y, heading: 0 }), radiusM: FACE.radiusM };
    });
  }

  charges(robot: Pose): boolean {
    const { x, y } = seenFrom(this.pose, robot);
    return (
      this.isLive &&
      Math.abs(y) <= CONTACTS.asideM &&
      this.inwards * x >= -CONTACTS.shortM &&
      this.inwards * x <= 2 * CONTACTS.pressM &&
      Math.abs(wrapRad(robot.heading - this.pose.heading)) <= CONTACTS.rad
    );
  }

  /** The sign of the wheel speeds that it does not allow now, or zero. */
  blockedSign(robot: Pose): number {
    const { x, y } = seenFrom(this.pose, robot);
    const pressedM = this.inwards * x - CONTACTS.pressM;
    const isPressed =
      pressedM >= 0 && pressedM < FACE.radiusM && Math.abs(y) < (FACE.posts * FACE.spacingM) / 2;
    return isPressed ? this.inwards : 0;
  }
}
