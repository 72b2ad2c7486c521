import { z } from "zod";
import { remedyOf, remedySchema } from "./remedy.ts";

/** Why something was not done, and what to do about it. */
export const refusalSchema = z.object({ check: z.string(), reason: z.string(), ...remedySchema.shape });

export type Refusal = z.infer<typeof refusalSchema>;

/** Just these fields, of a verdict or an event that has more. */
export function refusalOf(source: Refusal): Refusal {
  return { check: source.check, reason: source.reason, ...remedyOf(source) };
}
