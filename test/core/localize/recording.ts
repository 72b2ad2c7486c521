// The recorded run in ../shared, and ways to spoil it.
import { existsSync, readFileSync } from "node:fs";
import { distanceM, type Pose } from "../../../daemon/core/geometry/geometry.ts";
import { movedLike, seenFrom, wrapRad } from "../../../daemon/core/geometry/plane.ts";
import { Localizer } from "../../../daemon/core/localize/localizer.ts";
import { placed } from "../../../daemon/core/localize/outline.ts";
import { Tracker } from "../../../daemon/core/localize/tracker.ts";
import type { WallField } from "../../../daemon/core/localize/wall-field.ts";
import { type RecordedScan, recordedScanSchema, sightingOf } from "../../../daemon/lidar/recording.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";

export type Line = RecordedScan & { truth?: Pose };

export const LASER_MAP: string = packageFile("../shared/data/laser/map.yaml");
export const LASER_REPLAY: string = packageFile("../shared/data/laser/replay.jsonl");
export const needsRecording: string | false = !existsSync(LASER_REPLAY) && "needs ../shared/data/laser";

export function readRecording(): Line[] {
  return readFileSync(LASER_REPLAY, "utf8")
    .trim()
    .split("\n")
    .map((text) => JSON.parse(text))
    .map((line) => ({ ...recordedScanSchema.parse(line), truth: line.truth }));
}

/** The rest of the run, from each line that has a true pose and at least so many lines after it. */
export function startingPoints(lines: Line[], leastLines: number): Line[][] {
  return lines.flatMap(({ truth }, index) =>
    truth && index + leastLines < lines.length ? [lines.slice(index)] : [],
  );
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

/** Keeps the lines with a true pose, and one between them for each `stepM` or radian. */
export function sparse(lines: Line[], stepM: number): Line[] {
  let last: Pose | undefined;
  return lines.filter(({ odom, truth }) => {
    const isNear =
      last && distanceM(last, odom) < stepM && Math.abs(wrapRad(odom.heading - last.heading)) < 1;
    if (truth || !isNear) last = odom;
    return last === odom;
  });
}

/** Adds a tenth to each step, a veer of 0.1 rad a metre, and noise of a tenth of each step and turn. */
export function withPoorOdometry(lines: Line[], seed: number): Line[] {
  const dice = new Dice(seed, "odometry");
  let odom: Pose = { x: 0, y: 0, heading: 0 };
  return lines.map((line, index) => {
    const from = (lines[index - 1] ?? line).odom;
    const { x, y } = seenFrom(from, line.odom);
    const stepM = Math.hypot(x, y);
    const turnRad = wrapRad(line.odom.heading - from.heading);
    odom = {
      ...placed(odom, { x: 1.1 * x + dice.noise(0.1 * stepM), y: y + dice.noise(0.1 * stepM) }),
      heading: odom.heading + turnRad + 0.1 * stepM + dice.noise(0.1 * (stepM + Math.abs(turnRad))),
    };
    return { ...line, odom };
  });
}

/** Half the beams, a range of 6 m, 35% of the returns dropped and 3 cm of noise. */
export function withCheapLidar(lines: Line[], seed: number): Line[] {
  const dice = new Dice(seed, "lidar");
  return lines.map(({ scan, ...line }) => {
    const ranges = scan.ranges
      .filter((_, index) => index % 2 === 0)
      .map((rangeM) => (rangeM === null || dice.chance(0.35) ? null : rangeM + dice.noise(0.03)));
    return { ...line, scan: { ...scan, angle_increment: 2 * scan.angle_increment, range_max: 6, ranges } };
  });
}

/** In every scan, three people stand 0.5 to 1.5 m away, each 0.45 m wide. */
export function withPeople(lines: Line[], seed: number): Line[] {
  const dice = new Dice(seed, "people");
  let people: { bearingRad: number; rangeM: number }[] = [];
  return lines.map(({ scan, ...line }, count) => {
    if (count % 10 === 0) {
      people = [1, 2, 3].map(() => ({ bearingRad: dice.around(0, 1.5), rangeM: dice.between(0.5, 1.5) }));
    }
    const ranges = scan.ranges.map((rangeM, index) => {
      const bearingRad = scan.angle_min + index * scan.angle_increment;
      const inWay = people.filter(
        (person) => Math.abs(bearingRad - person.bearingRad) * person.rangeM < 0.225,
      );
      return inWay.length === 0 ? rangeM : Math.min(rangeM ?? 2, ...inWay.map((person) => person.rangeM));
    });
    return { ...line, scan: { ...scan, ranges } };
  });
}

export function mirrored(lines: Line[]): Line[] {
  return lines.map(({ scan, ...line }) => ({ ...line, scan: { ...scan, ranges: scan.ranges.toReversed() } }));
}

/** After the first line, the odometry is 2 m out. */
export function withOdometryLeap(lines: Line[]): Line[] {
  return lines.map((line, index) =>
    index === 0 ? line : { ...line, odom: { ...line.odom, x: line.odom.x + 2 } },
  );
}

/** After the first line, the robot is lifted to where the run is 2 m further on. Its wheels notice nothing. */
export function carried(lines: Line[]): Line[] {
  const [first] = lines as [Line];
  const rest = lines.slice(lines.findIndex(({ odom }) => distanceM(odom, first.odom) >= 2));
  const [down] = rest as [Line];
  return [first, ...rest.map((line) => ({ ...line, odom: movedLike(first.odom, down.odom, line.odom) }))];
}

export function track(field: WallField, lines: Line[]): { errorsM: number[]; lostScans: number } {
  const localizer = new Localizer(field, lines[0]?.truth);
  const errorsM: number[] = [];
  let lostScans = 0;
  for (const line of lines) {
    const estimate = localizer.follow(sightingOf(line));
    if (estimate.lost) lostScans += 1;
    if (line.truth) errorsM.push(distanceM(estimate, line.truth));
  }
  return { errorsM, lostScans };
}

/** How many scans after the first it takes to say "lost". Infinite if thirty are not enough. */
export function scansUntilLost(field: WallField, lines: Line[]): number {
  const tracker = new Tracker(field, lines[0]?.truth as Pose);
  const count = lines.slice(0, 31).findIndex((line) => {
    tracker.follow(sightingOf(line));
    return tracker.lost !== null;
  });
  return count < 0 ? Number.POSITIVE_INFINITY : count;
}

/** With no start: the travel until the first claim, and that claim's error at the next true pose. */
export function findFrom(
  field: WallField,
  lines: Line[],
  mostM: number,
): { travelM: number; errorM: number } | null {
  const localizer = new Localizer(field);
  let travelM = 0;
  let isFound = false;
  for (const [index, line] of lines.entries()) {
    if (!isFound) travelM += distanceM((lines[index - 1] ?? line).odom, line.odom);
    if (travelM > mostM) break;
    const estimate = localizer.follow(sightingOf(line));
    isFound ||= !estimate.lost;
    if (isFound && line.truth) return { travelM, errorM: distanceM(estimate, line.truth) };
  }
  return null;
}
