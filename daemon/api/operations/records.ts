import { z } from "zod";
import { requireToSpeakFor } from "../../core/contract/caller.ts";
import { requesterOf } from "../../core/errands/advance.ts";
import { stringsSchema } from "../../core/messages/replies.ts";
import { daySchema, summarySchema } from "../../journal/day-summary.ts";
import { rowsOfType } from "../../journal/entries.ts";
import { shownSchema } from "../../journal/plain-words.ts";
import type { Search, ShownRow } from "../../journal/search.ts";
import { correctionSchema } from "../../supervisor/records/corrections/store.ts";
import type { Host } from "../host.ts";
import { idSchema, nothingSchema, oneSchema, operation } from "./operation.ts";

/** It declares the fields that all entries have. */
const entriesSchema = z.array<z.ZodType>(
  z
    .looseObject({
      seq: z.number(),
      at: z.string(),
      type: z.string(),
      id: z.string().nullable().describe("The instruction that it belongs to."),
      summary: z.string(),
      shown: shownSchema.describe("In plain words, with the names that places had at the time."),
    })
    .describe("Each type has further fields, as in `surefoot log --json`."),
) as z.ZodType<ShownRow[]>;

function search({ queries }: Host, filter: Search): Promise<ShownRow[]> {
  const notTypes = filter.type || filter.types ? undefined : ["progress", "reply"];
  return queries.search({ ...filter, notTypes });
}

export const RECORDS = {
  log: operation({
    summary: "Read the journal's newest entries, oldest first",
    role: "operator",
    request: z.strictObject({
      type: idSchema.optional(),
      types: z.array(idSchema).max(50).optional(),
      id: idSchema.optional(),
      text: idSchema.optional(),
      before: z.int().optional().describe("An entry's `seq`."),
      last: z.int().min(1).max(500).default(100),
    }),
    reply: entriesSchema,
    isSlow: true,
    run: (host, { before, ...filter }) => search(host, { ...filter, beforeSeq: before }),
  }),
  journal: operation({
    summary: "Read a page of the journal, newest first",
    role: "operator",
    request: z.strictObject({
      type: z.string().max(500).optional().describe("Types, with commas between them."),
      id: z.string().max(200).optional().describe("An instruction's id."),
      text: z.string().max(200).optional().describe("Words to look for."),
      before: z.int().positive().optional().describe("The `next` of the page before."),
      limit: z.int().min(1).max(200).default(50),
    }),
    reply: z.object({ entries: entriesSchema, next: z.number().nullable() }),
    isSlow: true,
    http: { route: "GET /journal" },
    async run(host, { type, limit, before, ...filter }) {
      const rows = await search(host, {
        ...filter,
        types: type?.split(","),
        beforeSeq: before,
        last: limit + 1,
      });
      const entries = rows.toReversed().slice(0, limit);
      return { entries, next: rows.length > limit ? (entries.at(-1)?.seq ?? null) : null };
    },
  }),
  explain: operation({
    summary: "Explain an instruction, an entry or the last stop",
    role: "user",
    request: z.strictObject({ id: idSchema.optional(), seq: z.int().optional() }),
    reply: z
      .object({
        id: z.string().nullable(),
        verdict: z.string(),
        lines: stringsSchema,
        plainLines: stringsSchema.describe("The same, in words that name no command."),
        entries: entriesSchema,
      })
      .nullable(),
    isSlow: true,
    http: { route: "GET /explain", missing: "The journal holds nothing of that kind." },
    async run({ queries }, { id, seq }, caller) {
      const explanation = await queries.explain(id ?? seq);
      const entries = explanation?.entries ?? [];
      // A stop outside any trip is everyone's business.
      if (entries.some((row) => row.type !== "stop")) {
        requireToSpeakFor(caller, requesterOf(rowsOfType(entries, "instruction")[0]), "look into");
      }
      return explanation ?? null;
    },
  }),
  summary: operation({
    summary: "Sum up a day",
    role: "operator",
    request: z.strictObject({ day: daySchema.optional() }),
    reply: summarySchema,
    isSlow: true,
    http: { route: "GET /summary" },
    run: ({ queries }, { day }) => queries.summary(day),
  }),
  corrections: operation({
    summary: "List the corrections",
    role: "operator",
    request: nothingSchema,
    reply: z.array(
      correctionSchema.extend({
        means: stringsSchema.describe("The places that its words lead to on today's map."),
      }),
    ),
    http: { route: "GET /corrections" },
    run: ({ corrections }) => corrections.list(),
  }),
  correct: operation({
    summary: "Name the right place for an instruction",
    role: "operator",
    request: oneSchema.extend({ placeId: idSchema, wrongId: idSchema.optional() }),
    reply: correctionSchema,
    isSlow: true,
    http: { route: "POST /corrections" },
    run: ({ corrections }, request, caller) => corrections.add(request, caller.name),
  }),
  uncorrect: operation({
    summary: "Remove a correction",
    role: "operator",
    request: oneSchema,
    reply: correctionSchema,
    isSlow: true,
    http: { route: "DELETE /corrections/:id" },
    run: ({ corrections }, { id }, caller) => corrections.remove(id, caller.name),
  }),
};
