import { z } from "zod";
import { pointSchema, poseSchema } from "../geometry/schemas.ts";
import {
  nameSchema,
  objectSchema,
  outlineSchema,
  phraseSchema,
  roomSchema,
  wallSchema,
  zoneSchema,
} from "./map-schema.ts";

const id = nameSchema;
const name = z.string().trim().pipe(nameSchema);

/** Rooms and objects share their ids. Zones and walls each have their own. */
const among = z.enum(["places", "zones", "walls"]).default("places");

/** Each part alone. The whole is checked when the edited map loads. */
export const draftSchema = z.object({
  rooms: z.array(roomSchema),
  objects: z.array(objectSchema),
  zones: z.array(zoneSchema).optional(),
  walls: z.array(wallSchema).optional(),
  retired_ids: z
    .array(id)
    .optional()
    .describe("The ids of places that are gone, which no new place should take. An edit cannot set them."),
});

const renamingSchema = z.strictObject({ among, from: id, to: id });

export type Renaming = z.infer<typeof renamingSchema>;

export const mapEditSchema = z.discriminatedUnion("op", [
  z.strictObject({
    op: z.literal("add-object"),
    name,
    position: pointSchema,
    /** By default, the room whose outline it is in. */
    roomId: id.optional(),
    properties: objectSchema.shape.properties,
  }),
  z.strictObject({
    op: z.literal("add-room"),
    name,
    position: pointSchema.optional(),
    outline: outlineSchema.optional(),
  }),
  z.strictObject({ op: z.literal("add-zone"), zone: zoneSchema }),
  z.strictObject({ op: z.literal("add-wall"), wall: wallSchema }),
  z.strictObject({ op: z.literal("move"), id, position: pointSchema, roomId: id.optional() }),
  z.strictObject({
    op: z.literal("set"),
    id,
    private: z.boolean().optional(),
    stopPose: poseSchema.nullable().optional().describe("Null leaves it to the planner again."),
  }),
  z.strictObject({ op: z.literal("rename"), among, id, name, keepId: z.boolean().default(false) }),
  z.strictObject({ op: z.literal("remove"), among, id }),
  z.strictObject({ op: z.literal(["add-alias", "remove-alias"]), id, text: name }),
  z.strictObject({ op: z.literal(["add-phrase", "remove-phrase"]), id, text: phraseSchema }),
  z.strictObject({
    op: z.literal("replace"),
    document: draftSchema,
    /** The items of the draft that are old ones under a new id, and so keep their comments and unknown keys. */
    renamed: z.array(renamingSchema).optional(),
  }),
]);

export type MapEdit = z.infer<typeof mapEditSchema>;
/** An edit before its defaults are filled in. */
export type MapEditInput = z.input<typeof mapEditSchema>;
