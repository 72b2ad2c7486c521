import { type RecordedScan, recordedScanSchema } from "../lidar/recording.ts";
import { InputError, validate } from "../platform/input-error.ts";
import { warn } from "../platform/terminal.ts";
import { inputLines, parseJsonLine } from "./json-lines.ts";

/** ROS gives these for no return, and Python writes them into JSON as they are. */
const NOT_FINITE = /-?Infinity|NaN/g;
/** Some lidars overlap the start of their turn a little. */
const WIDEST_SCAN_RAD = 2.5 * Math.PI;

function scanOf(value: unknown, source: string): RecordedScan {
  const recorded = validate(recordedScanSchema, value, source);
  const { angle_increment, ranges } = recorded.scan;
  const widthRad = Math.abs(angle_increment) * (ranges.length - 1);
  if (ranges.length > 1 && (widthRad === 0 || widthRad > WIDEST_SCAN_RAD)) {
    throw new InputError(
      `${source} has ${ranges.length} ranges and an angle_increment of ${angle_increment}. It must be the angle between two beams, in radians.`,
    );
  }
  return recorded;
}

/** The recording on standard input. Its last line may be cut short; any other bad line is refused. */
export async function* recordedScans(): AsyncGenerator<{ recorded: RecordedScan; source: string }> {
  let broken: { source: string; error: unknown } | undefined;
  let isEmpty = true;
  for await (const { line, source } of inputLines()) {
    if (broken) throw broken.error;
    let value: unknown;
    try {
      value = parseJsonLine(line.replace(NOT_FINITE, "null"), source);
    } catch (error) {
      broken = { source, error };
      continue;
    }
    isEmpty = false;
    yield { recorded: scanOf(value, source), source };
  }
  if (isEmpty) throw broken?.error ?? new InputError("There are no scans on standard input.");
  if (broken) warn(`Warning: ${broken.source}, the last, is cut short or is not JSON. It was left out.`);
}
