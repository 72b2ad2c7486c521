import { accessSync, constants, existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type MappedRecording, RecordingMapper } from "../../core/mapping/recording-mapper.ts";
import { CELL } from "../../core/world/grid.ts";
import { sightingOf } from "../../lidar/recording.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { asOwnerOf, writeWhole } from "../../platform/replace-file.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { rosMapFiles } from "../../site/maps/ros-map-files.ts";
import { defineCommand, EXIT, JSON_OPTION, parseNumbers, parsePose } from "../command.ts";
import { recordedScans } from "../recording-lines.ts";

/** A few scans fit nothing in any building: the lidar spins up, or someone stands over it. */
const USUAL_UNMATCHED_SHARE = 0.05;
const STRAYS_NAMED = 5;

const rounded = (value: number): number => Number(value.toFixed(5));

function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write to the folder ${folder}: ${messageOf(error)}.`);
  }
}

function refuseIfBroken({ brokenAt }: RecordingMapper<string>): void {
  if (brokenAt === undefined) return;
  throw new InputError(
    `${brokenAt} does not follow from those before it: the odometry leaps, and the scans from there on cannot be joined to the map.\n` +
      "If the lines are out of order, sort them by t. If another run begins there, map each by itself.",
  );
}

function warningsOf({ trajectory, strays, unmatched, isMirrored }: MappedRecording<string>): string[] {
  const more = strays.length > STRAYS_NAMED ? ` and ${strays.length - STRAYS_NAMED} more` : "";
  return [
    strays.length > 0 &&
      `${strays.slice(0, STRAYS_NAMED).join(", ")}${more}: the odometry leaps. Left out of the map, and placed from the scan nearest in time`,
    unmatched > USUAL_UNMATCHED_SHARE * trajectory.length &&
      `${unmatched} of ${trajectory.length} scans fitted no walls, and were placed by the wheels alone. Check the picture`,
    isMirrored &&
      "the scans turn one way when the wheels turn the other, so the map is wrong. Angles must run anticlockwise, seen from above",
  ].filter((warning) => warning !== false);
}

/** Places may have been marked on a map that is there already, so it is moved aside. Gives where to. */
function save(folder: string, files: Record<string, string | Buffer>): string | null {
  const old = Object.keys(files).filter((name) => existsSync(join(folder, name)));
  let number = 1;
  while (existsSync(join(folder, `previous-${number}`))) number += 1;
  const previous = join(folder, `previous-${number}`);
  if (old.length > 0) mkdirSync(previous);
  for (const name of old) renameSync(join(folder, name), join(previous, name));
  for (const [name, content] of Object.entries(files)) writeWhole(join(folder, name), content);
  return old.length > 0 ? previous : null;
}

export const command = defineCommand({
  operands: "--out DIR",
  options: {
    out: { value: "DIR", help: "where to write map.yaml, map.pgm and trajectory.jsonl" },
    start: { value: "X,Y,HEADING", help: "the pose at the first scan; 0,0,0 by default" },
    lidar: {
      value: "X,Y",
      help: "where the lidar is on the robot, forward and to the left; by default, as the recording says or 0,0",
    },
    ...JSON_OPTION,
  },
  notes: [
    "Takes JSON Lines on standard input, as `surefoot localize` does.",
    'The trajectory has a final {"t", "x", "y", "heading"} for each line.',
  ],
  example: "surefoot map build --out maps/office < scans.jsonl",
  async run({ out, start, lidar, json }) {
    if (!out) throw new InputError("Name the folder to write to: --out DIR.");
    const mapper = new RecordingMapper<string>(start === undefined ? undefined : parsePose("start", start));
    const [x, y = 0] = lidar === undefined ? [] : parseNumbers("lidar", "X,Y", lidar);
    if (process.stdin.isTTY) throw new InputError("Give the recording on standard input: < scans.jsonl.");
    prepareFolder(out);
    // Left alone, V8 lets the garbage of a long recording grow to several times what the mapper keeps.
    setFlagsFromString("--heap-growing-percent=20");
    for await (const { recorded, source } of recordedScans()) {
      mapper.add(
        { atS: recorded.t, wheelPose: recorded.odom },
        () => sightingOf(recorded, x === undefined ? undefined : { x, y }).outline,
        source,
      );
      refuseIfBroken(mapper);
    }
    const mapped = mapper.finish();
    refuseIfBroken(mapper);
    const { grid, trajectory } = mapped;
    if (!grid.cells.includes(CELL.occupied)) {
      throw new InputError(
        "No scan has a usable return. Ranges must be in metres, from range_min to range_max.",
      );
    }
    const lines = trajectory.map(
      ({ atS, x, y, heading }) =>
        `${JSON.stringify({ t: atS, x: rounded(x), y: rounded(y), heading: rounded(heading) })}\n`,
    );
    const previous = asOwnerOf(out, () =>
      save(out, { "trajectory.jsonl": lines.join(""), ...rosMapFiles(grid) }),
    );
    const [floorPlan, warnings] = [join(out, "map.yaml"), warningsOf(mapped)];
    if (json) printJson({ floor_plan: floorPlan, scans: trajectory.length, previous, warnings });
    else {
      print(
        `Wrote ${floorPlan} from ${trajectory.length} scans: ${grid.columns} by ${grid.rows} cells of ${grid.cellM} m.`,
        ...(previous ? [`The map that was there is now in ${previous}.`] : []),
        "Look at map.pgm, then start a map from it with `surefoot map import`.",
      );
    }
    for (const warning of warnings) warn(`Warning: ${warning}.`);
    return EXIT.done;
  },
});
