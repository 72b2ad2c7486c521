import type { Timing } from "../contract/timing.ts";
import type { Terms } from "./errand.ts";
import type { Step } from "./steps.ts";

/** A person's standing approval of these stops, on these terms, at these times. */
export interface Schedule {
  /** That of the yes which made it. */
  id: string;
  owner: string;
  steps: Step[];
  terms: Terms;
  timing: Timing;
  /** Null once its only run has begun. */
  nextAtMs: number | null;
  /** When the last run that began was due. */
  lastAtMs?: number;
}
