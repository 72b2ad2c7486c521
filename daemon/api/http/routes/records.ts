import { z } from "zod";
import { summarySchema } from "../../../journal/day-summary.ts";
import { correctionSchema } from "../../../supervisor/records/corrections/store.ts";
import { HttpError } from "../http-error.ts";
import { offer, type Route, type RouteParts, route } from "../route.ts";

const entrySchema = z
  .object({
    seq: z.number(),
    at: z.string(),
    type: z.string(),
    id: z.string().nullable().describe("The instruction that it belongs to."),
  })
  .describe("Each type has further fields, as in `surefoot log --json`.");

const pageRequestSchema = z.strictObject({
  type: z.string().max(500).optional().describe("Types, with commas between them."),
  id: z.string().max(200).optional().describe("An instruction's id."),
  text: z.string().max(200).optional().describe("Words to look for."),
  before: z.int().positive().optional().describe("The `next` of the page before."),
  limit: z.int().min(1).max(200).default(50),
});

export function recordRoutes({ operations }: RouteParts): Route[] {
  return [
    route(
      {
        method: "GET",
        path: "/journal",
        summary: "Read a page of the journal, newest first",
        role: operations.log.role,
        request: pageRequestSchema,
        response: z.object({
          entries: z.array(entrySchema.extend({ summary: z.string() })),
          next: z.number().nullable(),
        }),
      },
      async ({ type, limit, ...filter }, { caller }) => {
        const rows = await operations.log.call(
          { ...filter, types: type?.split(","), last: limit + 1 },
          caller,
        );
        const entries = rows.toReversed().slice(0, limit);
        return { entries, next: rows.length > limit ? (entries.at(-1)?.seq ?? null) : null };
      },
    ),
    route(
      {
        method: "GET",
        path: "/explain",
        summary: operations.explain.summary,
        role: operations.explain.role,
        request: operations.explain.schema,
        response: z.object({
          id: z.string().nullable(),
          verdict: z.string(),
          lines: z.array(z.string()),
          entries: z.array(entrySchema),
        }),
      },
      async (request, { caller }) => {
        const explanation = await operations.explain.call(request, caller);
        if (!explanation) throw new HttpError("not-found", "The journal holds nothing of that kind.");
        return explanation;
      },
    ),
    offer("GET", "/corrections", operations.corrections, z.array(correctionSchema)),
    offer("POST", "/corrections", operations.correct, correctionSchema),
    offer("DELETE", "/corrections/:id", operations.uncorrect, correctionSchema),
    offer("GET", "/summary", operations.summary, summarySchema),
  ];
}
