import { z } from "zod";
import type { Refusal } from "./refusal.ts";
import { remedyOf, remedySchema, remedyWith } from "./remedy.ts";

/** Why the robot was disarmed, and what the operator must do to go on. */
export const stopSchema = z.object({
  /** A guard check's name, or the requester's word: "operator", "shutdown", "motion-process". */
  cause: z.string().min(1),
  detail: z.string(),
  ...remedySchema.shape,
});

export type Stop = z.infer<typeof stopSchema>;

/** Faults that leave nothing broken and the pose in no doubt, once they have passed. */
const PASSING_CAUSES: readonly string[] = [
  ...["tick", "lease", "board", "lidar-blind", "position-input", "obstacles-input"],
  ...["shutdown", "supervisor-process", "motion-process"],
];

export function isPassing(cause: string): boolean {
  return PASSING_CAUSES.includes(cause);
}

/** A stop names one cause, but other checks may have failed in the same tick. Something in the way is no fault. */
export function causesOf({ cause }: Stop, checks: { name: string; verdict: string }[] = []): string[] {
  const failed = checks.filter(({ name, verdict }) => verdict === "failed" && name !== "obstacle");
  return [cause, ...failed.map(({ name }) => name)];
}

export function operatorStop(detail: string): Stop {
  return {
    cause: "operator",
    detail,
    ...remedyWith("arm", "", (command) => `Run ${command} when the robot may move again.`),
  };
}

export function shutdownStop(detail: string): Stop {
  return {
    cause: "shutdown",
    detail,
    ...remedyWith("arm", "", (command) => `Once the daemon is up, run ${command}.`),
  };
}

/** Whether nobody asked for this stop. */
export function isFault({ cause }: Stop): boolean {
  return cause !== "operator" && cause !== "shutdown";
}

export function stopFor(refusal: Refusal): Stop {
  return { cause: refusal.check, detail: refusal.reason, ...remedyOf(refusal) };
}

/** Just these fields, of an entry that has more. An old entry stays without advice. */
export function stopOf(entry: Stop): Stop {
  return stopSchema.parse(entry);
}
