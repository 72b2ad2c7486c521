import { z } from "zod";
import { daySchema } from "../journal/day-summary.ts";
import type { Host } from "./host.ts";
import { operation } from "./operations.ts";

export function summaryOperations({ queries }: Host) {
  return {
    summary: operation(
      { summary: "Sum up a day", role: "operator", schema: z.strictObject({ day: daySchema.optional() }) },
      ({ day }) => queries.summary(day),
    ),
  };
}
