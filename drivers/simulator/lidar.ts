import type { Point, Pose } from "../../daemon/core/geometry/geometry.ts";
import { pointOnBearing, wrapRad } from "../../daemon/core/geometry/plane.ts";
import type { Beam, Scan } from "../../daemon/core/world/scan.ts";
import { Dice } from "./dice.ts";
import type { Post, World } from "./world.ts";

export interface LidarModel {
  turnS: number;
  beams: number;
  mostM: number;
  /** The standard deviation of a range: a fixed part, and a share of the range. */
  noiseM: number;
  noiseShare: number;
  /** The share of beams that get no return, one by one. */
  dropShare: number;
  /** The share of turns in which a whole sector gets none, as from a black cloth. */
  darkShare: number;
  darkRad: number;
  /** Where it is on the robot: x forward and y to the left of the centre. */
  sensor: Point;
}

export const LIDAR_MODEL: LidarModel = {
  turnS: 0.1,
  beams: 360,
  mostM: 8,
  noiseM: 0.008,
  noiseShare: 0.004,
  dropShare: 0.1,
  darkShare: 0.1,
  darkRad: 0.5,
  sensor: { x: 0, y: 0 },
};

/** The robot's movement during a turn is followed in this many steps. */
const POSES_IN_A_TURN = 20;
const FULL_TURN_RAD = 2 * Math.PI;

/** A spinning lidar in a `World`. Like the real ones, it turns clockwise. */
export class SimulatedLidar {
  /** Change it to spoil the lidar. */
  readonly model: LidarModel;

  private readonly dice: Dice;

  constructor(
    private readonly world: World,
    { seed = 1, ...model }: Partial<LidarModel> & { seed?: number } = {},
  ) {
    this.model = { ...LIDAR_MODEL, ...model };
    this.dice = new Dice(seed, "lidar");
  }

  /** The turn that ends at `nowS`, made by a robot whose true pose was `poseAt` each moment of it. */
  scan(poseAt: (atS: number) => Pose, nowS: number): Scan {
    const { dice, world } = this;
    const { turnS, mostM, noiseM, noiseShare, dropShare, darkShare, darkRad, sensor } = this.model;
    const count = this.model.beams;
    const firstRad = dice.between(0, FULL_TURN_RAD / count);
    const darkAtRad = dice.chance(darkShare) ? dice.around(0, Math.PI) : Number.NaN;
    const posts = [...world.clutter, ...world.people.flatMap((person) => person.legs)];
    const beams: Beam[] = [];
    let index = 0;
    for (let part = 1; part <= POSES_IN_A_TURN; part += 1) {
      const pose = poseAt(nowS - turnS * (1 - (part - 0.5) / POSES_IN_A_TURN));
      const eye = pointOnBearing(
        pointOnBearing(pose, pose.heading, sensor.x),
        pose.heading + Math.PI / 2,
        sensor.y,
      );
      const toWallM = world.walls?.raysFrom(eye);
      const inView = postsInView(posts, eye, pose.heading - (FULL_TURN_RAD * (part - 0.5)) / POSES_IN_A_TURN);
      for (; index < (count * part) / POSES_IN_A_TURN; index += 1) {
        const bearingRad = wrapRad(-firstRad - (FULL_TURN_RAD * index) / count);
        if (dice.chance(dropShare) || Math.abs(wrapRad(bearingRad - darkAtRad)) < darkRad / 2) continue;
        const directionRad = pose.heading + bearingRad;
        let trueM = toWallM?.(directionRad, mostM) ?? Number.POSITIVE_INFINITY;
        for (const post of inView) trueM = Math.min(trueM, toPostM(post, eye, directionRad));
        if (trueM > mostM) continue;
        const rangeM = trueM + dice.noise(noiseM + noiseShare * trueM);
        if (rangeM > 0) beams.push({ bearingRad, rangeM, ageS: turnS * (1 - (index + 0.5) / count) });
      }
    }
    return { measuredAtS: nowS, sensor, beams };
  }
}

/** Those that a beam within one part of a turn, or a little more, of `middleRad` could meet. */
function postsInView(posts: Post[], eye: Point, middleRad: number): Post[] {
  if (posts.length === 0) return posts;
  const [east, north] = [Math.cos(middleRad), Math.sin(middleRad)];
  const slope = Math.tan(FULL_TURN_RAD / POSES_IN_A_TURN);
  return posts.filter(({ x, y, radiusM }) => {
    const aheadM = (x - eye.x) * east + (y - eye.y) * north;
    return Math.abs((y - eye.y) * east - (x - eye.x) * north) < slope * aheadM + 2 * radiusM;
  });
}

function toPostM({ x, y, radiusM }: Post, eye: Point, directionRad: number): number {
  const east = Math.cos(directionRad);
  const north = Math.sin(directionRad);
  const aheadM = (x - eye.x) * east + (y - eye.y) * north;
  const halfChordSquared = radiusM ** 2 - ((y - eye.y) * east - (x - eye.x) * north) ** 2;
  return aheadM > 0 && halfChordSquared > 0 ? aheadM - Math.sqrt(halfChordSquared) : Number.POSITIVE_INFINITY;
}
