import { z } from "zod";
import { daySchema, summariseDay } from "../journal/day-summary.ts";
import type { Host } from "./host.ts";
import { operation } from "./operations.ts";

export function summaryOperations({ folder }: Host) {
  return {
    summary: operation(
      { summary: "Sum up a day", role: "operator", schema: z.strictObject({ day: daySchema.optional() }) },
      ({ day }) => summariseDay(folder.journal, day),
    ),
  };
}
