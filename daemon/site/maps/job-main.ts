// A process that does one of `JOBS` and exits.
import { setPriority } from "node:os";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { StaleMapError } from "./edit-map.ts";
import { JOBS, type JobName, type JobOutcome } from "./jobs.ts";

const LOWEST_PRIORITY = 19;

function outcomeOf(name: JobName, input: never): JobOutcome {
  try {
    return { result: JOBS[name](input) };
  } catch (error) {
    const kind = error instanceof StaleMapError ? "stale" : error instanceof InputError ? "input" : "other";
    return { error: messageOf(error), kind };
  }
}

setPriority(LOWEST_PRIORITY);
process.once("message", ([name, input]: [JobName, never]) => {
  process.send?.(outcomeOf(name, input), () => process.exit());
});
