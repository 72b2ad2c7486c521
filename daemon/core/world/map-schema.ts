import { z } from "zod";

/** The distance table grows with the square of the places, and routing with that of the corners. */
export const MAP_LIMITS = { places: 5000, zoneCorners: 256, nameLength: 200, extentM: 100_000 };

const coordinateSchema = z.number().min(-MAP_LIMITS.extentM).max(MAP_LIMITS.extentM);

export const pointSchema = z.object({ x: coordinateSchema, y: coordinateSchema });

const nameSchema = z.string().min(1).max(MAP_LIMITS.nameLength);
const outlineSchema = z.array(pointSchema).min(3).max(MAP_LIMITS.zoneCorners);

const objectSchema = z.object({
  id: nameSchema,
  type: nameSchema,
  position: pointSchema,
  properties: z
    .array(z.object({ name: nameSchema, value: z.union([z.string(), z.number(), z.boolean()]) }))
    .default([]),
  aliases: z.array(nameSchema).default([]),
});

const roomSchema = z.object({
  id: nameSchema,
  type: nameSchema,
  objects: z.array(nameSchema).default([]),
  position: pointSchema.optional(),
  outline: outlineSchema.optional(),
  aliases: z.array(nameSchema).default([]),
});

const zoneSchema = z.discriminatedUnion("kind", [
  z.strictObject({ id: nameSchema, kind: z.literal("keepout"), outline: outlineSchema }),
  z.strictObject({
    id: nameSchema,
    kind: z.literal("speed"),
    outline: outlineSchema,
    max_speed_mps: z.number().min(0.02),
  }),
]);

export const zonesSchema = z
  .array(zoneSchema)
  .refine((zones) => zones.flatMap((zone) => zone.outline).length <= MAP_LIMITS.zoneCorners, {
    error: `more than ${MAP_LIMITS.zoneCorners} corners in all`,
  });

const fieldsSchema = z.looseObject({
  rooms: z.array(roomSchema).max(MAP_LIMITS.places),
  objects: z.array(objectSchema).max(MAP_LIMITS.places),
  zones: zonesSchema.optional(),
});

export type MapObject = z.infer<typeof objectSchema>;
export type MapRoom = z.infer<typeof roomSchema>;
export type Zone = z.infer<typeof zoneSchema>;

export interface SemanticMap {
  rooms: MapRoom[];
  objects: MapObject[];
  zones?: Zone[];
}

interface Problem {
  path: (string | number)[];
  message: string;
}

/** Other unknown keys are a site's own notes. These describe where the robot must not go. */
function unreadBarriers(map: object): Problem[] {
  return Object.keys(map).flatMap((key) => {
    if (/floor.?plan|mask|wall/i.test(key)) {
      const message = "walls and masks are not supported, and such a map is never driven as open floor";
      return [{ path: [key], message }];
    }
    const misspelt = key !== "zones" && /zone|keep.?out/i.test(key);
    return misspelt ? [{ path: [key], message: 'unknown key; zones go under "zones"' }] : [];
  });
}

function repeatedIds(map: SemanticMap): Problem[] {
  const firstUse = new Map<string, string>();
  return (["rooms", "objects", "zones"] as const).flatMap((list) =>
    (map[list] ?? []).flatMap(({ id }, index) => {
      const key = `${list === "zones" ? "zone" : "place"} ${id}`;
      const earlier = firstUse.get(key);
      if (earlier) return [{ path: [list, index, "id"], message: `"${id}" is already the id of ${earlier}` }];
      firstUse.set(key, `${list}[${index}]`);
      return [];
    }),
  );
}

function brokenMemberships(map: SemanticMap): Problem[] {
  const objectIds = new Set(map.objects.map((object) => object.id));
  const roomIdByObject = new Map<string, string>();
  return map.rooms.flatMap((room, roomIndex) =>
    room.objects.flatMap((id, index) => {
      const path = ["rooms", roomIndex, "objects", index];
      const holder = roomIdByObject.get(id) ?? room.id;
      roomIdByObject.set(id, holder);
      if (!objectIds.has(id)) return [{ path, message: `no object has the id "${id}"` }];
      return holder === room.id ? [] : [{ path, message: `"${id}" is also in the room "${holder}"` }];
    }),
  );
}

export const mapSchema = fieldsSchema
  .superRefine((map, context) => {
    const problems = [...unreadBarriers(map), ...repeatedIds(map), ...brokenMemberships(map)];
    if (map.rooms.length + map.objects.length > MAP_LIMITS.places) {
      problems.push({
        path: ["objects"],
        message: `more than ${MAP_LIMITS.places} rooms and objects in all`,
      });
    }
    for (const problem of problems) context.addIssue({ code: "custom", ...problem });
  })
  .transform(({ rooms, objects, zones }): SemanticMap => ({ rooms, objects, ...(zones && { zones }) }));
