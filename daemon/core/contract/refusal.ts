import { z } from "zod";

/** Why something was not done, and what to do about it. */
export const refusalSchema = z.object({ check: z.string(), reason: z.string(), remedy: z.string() });

export type Refusal = z.infer<typeof refusalSchema>;
