import { z } from "zod";
import { type Caller, ROLES } from "../core/contract/caller.ts";

export const callerSchema = z.strictObject({
  name: z
    .string()
    .max(40)
    .regex(/^(?! )[^\p{C}\p{Zl}\p{Zp}]+(?<! )$/u, "expected printable text, with no space at either end"),
  role: z.enum(ROLES),
  place: z.string().min(1).max(200).optional(),
}) satisfies z.ZodType<Caller>;
