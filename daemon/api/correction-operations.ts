import { z } from "zod";
import { Corrections } from "../supervisor/records/corrections/corrections.ts";
import type { Host } from "./host.ts";
import { operation } from "./operations.ts";

const idSchema = z.string().min(1).max(200);
const correctSchema = z.strictObject({ id: idSchema, placeId: idSchema, wrongId: idSchema.optional() });

export function correctionOperations(host: Host) {
  const corrections = new Corrections({
    site: () => host.supervisor.site,
    journal: host.journal,
    editMap: (edit) => host.reloader.save({ edits: [edit] }),
  });
  return {
    correct: operation(
      { summary: "Name the right place for an instruction", role: "operator", schema: correctSchema },
      (request) => corrections.add(request),
    ),
    corrections: operation(
      { summary: "List the corrections", role: "operator", schema: z.strictObject({}) },
      () => corrections.list(),
    ),
    uncorrect: operation(
      { summary: "Remove a correction", role: "operator", schema: z.strictObject({ id: idSchema }) },
      ({ id }) => corrections.remove(id),
    ),
  };
}
