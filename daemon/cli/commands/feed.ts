import { z } from "zod";
import { type Input, inputSchema } from "../../core/contract/inputs.ts";
import { monotonicS } from "../../platform/clock.ts";
import { InputError, messageOf, validate } from "../../platform/input-error.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { inputLines, parseJsonLine } from "../json-lines.ts";

const timingSchema = z.looseObject({ ageS: z.number().nonnegative().default(0) });

function readingOf(line: string, source: string): Input {
  const { ageS, ...reading } = validate(timingSchema, parseJsonLine(line, source), source);
  return validate(inputSchema, { measuredAtS: monotonicS() - ageS, ...reading }, source);
}

export const command = defineCommand({
  operands: "[READING]",
  count: [0, 1],
  options: CONFIG_OPTION,
  notes: [
    "Takes one reading, or JSON Lines on standard input. The source must be under `inputs` in the config.",
    '  {"source": "position", "pose": {"x": 1, "y": 2, "heading": 0}}',
    '  {"source": "obstacles", "ranges": [{"bearingRad": 0, "rangeM": 0.8}]}',
    '  {"source": "emergency_stop", "pressed": false}, and the same for "bumper"',
    'Add the sensor\'s own "measuredAtS" (CLOCK_MONOTONIC) or "ageS"; otherwise a reading is stamped as it is read.',
    "A bad line ends the feed, and the robot then stops as it does for any silent sensor.",
    "Send each source's readings more often than its `max_age_s`. Ranges are from the robot's centre.",
    "An empty list means that the sensor saw nothing, so a blind sensor must send no reading.",
  ],
  example: "./read-sensors | surefoot feed",
  run: (options, readings) =>
    withDaemon(options, async (daemon) => {
      const lines = readings[0] === undefined ? inputLines() : [{ line: readings[0], source: "The reading" }];
      // Readings are stamped as they come, never after waiting for the one before to be answered.
      const unanswered = new Set<Promise<void>>();
      let failure: unknown;
      for await (const { line, source } of lines) {
        if (failure) break;
        const sent: Promise<void> = daemon
          .call("feed", readingOf(line, source))
          .catch((error) => {
            failure ??=
              error instanceof InputError ? new InputError(`${source}: ${messageOf(error)}`) : error;
          })
          .finally(() => unanswered.delete(sent));
        unanswered.add(sent);
      }
      await Promise.all(unanswered);
      if (failure) throw failure;
      return EXIT.done;
    }),
});
