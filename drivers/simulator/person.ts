import { distanceM, type Point, type Pose } from "../../daemon/core/geometry/geometry.ts";
import { bearingRad, pointOnBearing } from "../../daemon/core/geometry/plane.ts";
import type { Dice } from "./dice.ts";
import type { Post } from "./world.ts";

/** How people behave. Two numbers are a range to draw from. */
export const HABITS = {
  speedMps: [0.6, 1.3],
  walkM: [1, 8],
  pauseS: [0, 6],
  /** The share of walks, begun within `noticeM` of a rolling robot, that end on the floor ahead of it. */
  inTheWay: { share: 0.25, noticeM: 4, aheadM: [0.8, 2], standS: [3, 12] },
  /** Nobody steps nearer than this to the robot's body. */
  berthM: 0.1,
  bodyRadiusM: 0.2,
  leg: { radiusM: 0.07, offCentreM: 0.1 },
} as const;

export interface RobotInView {
  pose: Pose;
  bodyM: number;
  isRolling: boolean;
}

interface ConfigurationSpace {
  hasRoom(centre: Point, radiusM: number): boolean;
}

/** Walks in straight lines, stands a while, and steps out of no robot's way. A lidar sees only the legs. */
export class Person {
  position: Point;
  legs: Post[] = [];
  /** Set it to keep someone standing. */
  standS = 0;

  private walking: { directionRad: number; speedMps: number; leftM: number; thenStandS: number } | null =
    null;

  constructor(
    start: Point,
    private readonly dice: Dice,
    private readonly floor: ConfigurationSpace,
  ) {
    this.position = start;
    this.stepTo(start, 0);
  }

  walk(elapsedS: number, robot: RobotInView): void {
    this.standS = Math.max(0, this.standS - elapsedS);
    if (this.standS > 0) return;
    this.walking ??= this.chooseWalk(robot);
    const { directionRad, speedMps, leftM, thenStandS } = this.walking;
    const stepM = Math.min(leftM, speedMps * elapsedS);
    const next = pointOnBearing(this.position, directionRad, stepM);
    if (!this.mayStepTo(next, robot)) {
      this.walking = null;
      return;
    }
    this.stepTo(next, directionRad);
    this.walking.leftM -= stepM;
    if (this.walking.leftM > 0) return;
    this.walking = null;
    this.standS = thenStandS;
  }

  /** Someone whom a robot or a door has come too near may still step away from it. */
  private mayStepTo(next: Point, { pose, bodyM }: RobotInView): boolean {
    const { bodyRadiusM, berthM, leg } = HABITS;
    const leastM = Math.min(bodyM + berthM + bodyRadiusM, distanceM(this.position, pose));
    if (distanceM(next, pose) < Math.max(leastM, bodyM + leg.offCentreM + leg.radiusM)) return false;
    return this.floor.hasRoom(
      next,
      this.floor.hasRoom(this.position, bodyRadiusM) ? bodyRadiusM : leg.radiusM,
    );
  }

  private chooseWalk({ pose, isRolling }: RobotInView): NonNullable<Person["walking"]> {
    const { dice, position } = this;
    const { inTheWay } = HABITS;
    const speedMps = dice.between(...HABITS.speedMps);
    if (isRolling && distanceM(position, pose) < inTheWay.noticeM && dice.chance(inTheWay.share)) {
      const spot = pointOnBearing(pose, pose.heading, dice.between(...inTheWay.aheadM));
      const thenStandS = dice.between(...inTheWay.standS);
      return {
        directionRad: bearingRad(position, spot),
        speedMps,
        leftM: distanceM(position, spot),
        thenStandS,
      };
    }
    const [leftM, thenStandS] = [dice.between(...HABITS.walkM), dice.between(...HABITS.pauseS)];
    return { directionRad: dice.around(0, Math.PI), speedMps, leftM, thenStandS };
  }

  private stepTo(position: Point, facingRad: number): void {
    const { radiusM, offCentreM } = HABITS.leg;
    this.position = position;
    this.legs = [-1, 1].map((side) => {
      const { x, y } = pointOnBearing(position, facingRad + Math.PI / 2, side * offCentreM);
      return { x, y, radiusM };
    });
  }
}
