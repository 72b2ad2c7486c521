// Seeded recordings of a robot that is driven round a building of exact walls.

import { distanceM, type Point, type Pose } from "../../../daemon/core/geometry/geometry.ts";
import { bearingRad, pointOnBearing, wrapRad } from "../../../daemon/core/geometry/plane.ts";
import { composed, ORIGIN, poseOf } from "../../../daemon/core/mapping/keyframe.ts";
import { Mapper } from "../../../daemon/core/mapping/mapper.ts";
import { type RecordedScan, sightingOf } from "../../../daemon/lidar/recording.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";
import type { Building, Wall } from "./buildings.ts";

export type Line = RecordedScan & { truth: Pose };

const DRIVE = {
  laps: 1,
  /** The robot goes on this far into the next lap. */
  furtherM: 8,
  stepM: 0.25,
  stepS: 0.5,
  beams: 180,
  fieldRad: 2 * Math.PI,
  rangeM: 8,
  noiseM: 0.015,
  /** The wheels' faults: too long a step, a veer for each metre, and noise as a share of each movement. */
  stretch: 1.04,
  veerRad: 0.03,
  wheelNoise: 0.04,
  /** 1 or -1 for a lidar that takes a whole step to sweep, anticlockwise or clockwise. */
  sweep: 0,
  /** Walls that are there only for this scan. */
  passing: (_truth: Pose, _index: number): Wall[] => [],
};

function rangeTo(walls: Wall[], { x, y }: Point, directionRad: number): number {
  const [east, north] = [Math.cos(directionRad), Math.sin(directionRad)];
  let leastM = Infinity;
  for (const [from, to] of walls) {
    const cross = east * (to.y - from.y) - north * (to.x - from.x);
    const aheadM = ((from.x - x) * (to.y - from.y) - (from.y - y) * (to.x - from.x)) / cross;
    const share = ((from.x - x) * north - (from.y - y) * east) / cross;
    if (aheadM > 0 && aheadM < leastM && share >= 0 && share <= 1) leastM = aheadM;
  }
  return leastM;
}

/** The robot starts at the origin, and never passes a corner at quite the same spot twice. */
export function* driven(
  { walls, route }: Building,
  seed: number,
  changes: Partial<typeof DRIVE> = {},
): Generator<Line> {
  const drive = { ...DRIVE, ...changes };
  const dice = new Dice(seed, "drive");
  const goals = Array.from({ length: drive.laps }, () => route)
    .flat()
    .concat(pointOnBearing(ORIGIN, bearingRad(ORIGIN, route[0]), drive.furtherM))
    .map(({ x, y }) => ({ x: dice.around(x, 0.15), y: dice.around(y, 0.15) }));
  let [truth, odom, step, index] = [ORIGIN, ORIGIN, ORIGIN, 0];
  for (const goal of goals) {
    for (; distanceM(truth, goal) > Math.min(0.2, drive.stepM); index += 1) {
      const near = [...walls, ...drive.passing(truth, index)].filter(
        ([from, to]) => distanceM(from, truth) < drive.rangeM + distanceM(from, to),
      );
      const [angle_min, angle_increment] = [-drive.fieldRad / 2, drive.fieldRad / drive.beams];
      const ranges = Array.from({ length: drive.beams }, (_, beam) => {
        const share = drive.sweep * (beam / drive.beams - 0.5);
        const eye = composed(truth, { x: share * step.x, y: 0, heading: share * step.heading });
        const rangeM = rangeTo(near, eye, eye.heading + angle_min + beam * angle_increment);
        return rangeM < drive.rangeM ? Number((rangeM + dice.noise(drive.noiseM)).toFixed(3)) : null;
      });
      const scan = { angle_min, angle_increment, range_min: 0, range_max: 50, ranges };
      yield { t: Number((index * drive.stepS).toFixed(3)), odom, scan, truth };
      const offRad = wrapRad(bearingRad(truth, goal) - truth.heading);
      const mostRad = Math.min(0.6, drive.stepM);
      const x =
        Math.abs(offRad) > mostRad
          ? 0
          : Math.min(distanceM(truth, goal), drive.stepM * dice.between(0.9, 1.1));
      const heading = Math.max(-mostRad, Math.min(mostRad, offRad)) + dice.noise(0.01);
      step = { ...pointOnBearing(ORIGIN, heading, x), heading };
      truth = composed(truth, step);
      odom = composed(odom, {
        ...pointOnBearing(ORIGIN, heading, x * (drive.stretch + dice.noise(drive.wheelNoise))),
        heading: heading + drive.veerRad * x + dice.noise(drive.wheelNoise * (x + Math.abs(heading))),
      });
    }
  }
}

export function mapOf(lines: Line[]) {
  const mapper = new Mapper();
  const placements = lines.map((line) => mapper.add(sightingOf(line)));
  mapper.optimise();
  const grid = mapper.draw();
  return { mapper, grid, poses: placements.map((placement) => poseOf(placement)) };
}

/** As a lidar with an eccentric mirror sees. Every corridor then curves a little, and matching cannot tell. */
export function warped(lines: Line[], share: number): Line[] {
  return lines.map(({ scan, ...line }) => {
    const stretchAt = (beam: number): number =>
      1 + share * Math.sin(2 * (scan.angle_min + beam * scan.angle_increment));
    return {
      ...line,
      scan: { ...scan, ranges: scan.ranges.map((rangeM, beam) => rangeM && rangeM * stretchAt(beam)) },
    };
  });
}
