import { z } from "zod";
import { refusalSchema } from "../../core/contract/refusal.ts";
import { handMoveSchema } from "../../core/gate/mapping.ts";
import { pointSchema } from "../../core/geometry/schemas.ts";
import { changesSchema, explorationSchema, markSchema } from "../../core/messages/mapping.ts";
import { stringsSchema } from "../../core/messages/replies.ts";
import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { nameSchema, outlineSchema } from "../../core/world/map-schema.ts";
import { hasArea } from "../../core/world/outlines.ts";
import type { Drawing } from "../../mapping/run.ts";
import { frameSchema } from "./map.ts";
import { nothingSchema, oneSchema, operation } from "./operation.ts";

const drawingSchema = z.object({
  floorPlan: frameSchema.extend({ png: z.base64() }),
  floorM2: z.number().describe("How much floor the robot has seen."),
  marks: z.array(markSchema),
});

const refusedSchema = z.object({ refusal: refusalSchema.nullable() });
const name = z.string().trim().pipe(nameSchema);

function viewOf({ picture, floorM2, marks }: Drawing): z.infer<typeof drawingSchema> {
  return { floorPlan: picture, floorM2, marks };
}

function editsOf({ marks }: Drawing): MapEditInput[] {
  return marks.map(({ name, kind, points: exact }) => {
    const points = exact.map(({ x, y }) => ({ x: Number(x.toFixed(3)), y: Number(y.toFixed(3)) }));
    return kind === "keepout"
      ? { op: "add-zone", zone: { id: name, kind, outline: points } }
      : { op: "add-object", name, position: points[0] as z.infer<typeof pointSchema> };
  });
}

export const MAPPING = {
  beginMapping: operation({
    summary: "Begin to make a map, or go on with the one that is open",
    role: "operator",
    request: nothingSchema,
    reply: refusedSchema,
    isSlow: true,
    http: { route: "POST /mapping" },
    run: async ({ supervisor }, _, caller) => ({ refusal: (await supervisor.mapping.begin(caller)) ?? null }),
  }),
  mapSoFar: operation({
    summary: "Show the map that is being made",
    role: "operator",
    request: nothingSchema,
    reply: z.object({
      drawing: drawingSchema.nullable(),
      route: z.array(pointSchema).describe("Of the move under way."),
      problem: z.string().nullable().describe("Why the map could not be drawn."),
    }),
    http: { route: "GET /mapping" },
    run({ supervisor: { mapping } }) {
      const drawing = mapping.drawing();
      return {
        drawing: drawing ? viewOf(drawing) : null,
        route: mapping.route(),
        problem: mapping.problem ?? null,
      };
    },
  }),
  explore: operation({
    summary: "Approve an exploration, which then needs `attend` at least every two seconds",
    role: "operator",
    request: nothingSchema,
    reply: refusedSchema.extend({ exploration: explorationSchema.nullable() }),
    isSlow: true,
    http: { route: "POST /mapping/explore" },
    async run({ supervisor }, _, caller) {
      const begun = await supervisor.mapping.explore(caller);
      return "view" in begun
        ? { refusal: null, exploration: begun.view }
        : { refusal: begun, exploration: null };
    },
  }),
  attend: operation({
    summary: "Say that you are still watching your exploration",
    role: "operator",
    request: oneSchema,
    reply: explorationSchema.nullable(),
    http: { route: "POST /mapping/attend", isFrequent: true, missing: "That is not your exploration." },
    run: ({ supervisor }, { id }, caller) => supervisor.mapping.attend(id, caller),
  }),
  driveByHand: operation({
    summary: "Drive for the next 0.2 seconds, while a map is being made",
    role: "operator",
    request: z.strictObject({
      move: handMoveSchema.nullable().describe("Null lets go."),
      seenAtS: z
        .number()
        .optional()
        .describe("The last reply's `atS`. With none, or an old one, nothing moves."),
    }),
    reply: refusedSchema.extend({ atS: z.number() }),
    http: { route: "POST /mapping/drive", isFrequent: true },
    run: ({ supervisor }, { move, seenAtS }) => ({
      refusal: supervisor.mapping.driveByHand(move, seenAtS) ?? null,
      atS: supervisor.snapshot().nowS,
    }),
  }),
  markWhileMapping: operation({
    summary: "Mark a place or a keep-out zone on the map that is being made",
    role: "operator",
    request: z.strictObject({
      name,
      at: pointSchema.optional().describe("By default, where the robot stands."),
      keepOut: outlineSchema
        .refine(hasArea, "it has no area")
        .optional()
        .describe("Makes it a zone, with these corners."),
    }),
    reply: z.void(),
    isSlow: true,
    http: { route: "POST /mapping/marks" },
    run: ({ supervisor }, { name, at, keepOut }) =>
      supervisor.mapping.mark({ name, kind: keepOut ? "keepout" : "place", points: keepOut ?? (at && [at]) }),
  }),
  unmarkWhileMapping: operation({
    summary: "Take back a mark",
    role: "operator",
    request: z.strictObject({ name }),
    reply: z.void(),
    isSlow: true,
    http: { route: "DELETE /mapping/marks" },
    run: ({ supervisor }, { name }) => supervisor.mapping.unmark(name),
  }),
  reviewMapping: operation({
    summary: "Show the floor plan that would be saved, and what it changes",
    role: "operator",
    request: nothingSchema,
    reply: drawingSchema.extend({
      changes: changesSchema.nullable().describe("Null if there is no saved plan."),
    }),
    isSlow: true,
    http: { route: "GET /mapping/review" },
    async run({ supervisor }) {
      const { drawing, changes } = await supervisor.mapping.review();
      return { ...viewOf(drawing), changes };
    },
  }),
  saveMapping: operation({
    summary: "Save the map that was made, with its marks, and put it in force",
    role: "operator",
    request: nothingSchema,
    reply: z.object({ warnings: stringsSchema }),
    isSlow: true,
    http: { route: "POST /mapping/save" },
    async run({ supervisor, reloader }, _, caller) {
      const saved = await supervisor.mapping.close(caller, ({ drawing, upload }) =>
        reloader.save({ floorPlan: upload, edits: editsOf(drawing) }, caller.name),
      );
      return { warnings: saved?.warnings ?? [] };
    },
  }),
  discardMapping: operation({
    summary: "Drop the map that is being made",
    role: "operator",
    request: nothingSchema,
    reply: z.void(),
    isSlow: true,
    http: { route: "DELETE /mapping" },
    run: ({ supervisor }, _, caller) => supervisor.mapping.close<void>(caller),
  }),
};
