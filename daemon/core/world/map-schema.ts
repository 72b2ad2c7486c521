import { z } from "zod";
import { EXTENT_M, pointSchema, poseSchema } from "../geometry/schemas.ts";

export const MAP_LIMITS = {
  /** The distance table grows with the square of the places, and open-floor routing with that of the corners. */
  places: 5000,
  zoneCorners: 256,
  /** For each mask. The guard measures against zones in every tick. */
  maskCorners: 4096,
  wallCorners: 10_000,
  cells: 25_000_000,
  pictureBytes: 128 * 2 ** 20,
  nameLength: 200,
  phraseLength: 1000,
  extentM: EXTENT_M,
};

export const nameSchema = z.string().min(1).max(MAP_LIMITS.nameLength);
export const phraseSchema = z.string().min(1).max(MAP_LIMITS.phraseLength);
export const outlineSchema = z.array(pointSchema).min(3).max(MAP_LIMITS.zoneCorners);
const pathSchema = z.string().min(1);

export const objectSchema = z.object({
  id: nameSchema,
  type: nameSchema,
  position: pointSchema,
  properties: z
    .array(z.object({ name: nameSchema, value: z.union([z.string(), z.number(), z.boolean()]) }))
    .default([]),
  aliases: z.array(nameSchema).default([]),
  phrases: z.array(phraseSchema).optional(),
  stop_pose: poseSchema.optional(),
});

export const roomSchema = z.object({
  id: nameSchema,
  type: nameSchema,
  objects: z.array(nameSchema).default([]),
  position: pointSchema.optional(),
  outline: outlineSchema.optional(),
  aliases: z.array(nameSchema).default([]),
  phrases: z.array(phraseSchema).optional(),
  stop_pose: poseSchema.optional(),
  private: z.boolean().optional(),
});

export const zoneSchema = z.discriminatedUnion("kind", [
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

export const wallSchema = z.strictObject({
  id: nameSchema,
  points: z.array(pointSchema).min(2),
  thickness_m: z.number().positive().max(2).default(0.1),
  /** It stops the robot, but a lidar sees through it. */
  glass: z.boolean().optional(),
});

export const wallsSchema = z
  .array(wallSchema)
  .refine((walls) => walls.flatMap((wall) => wall.points).length <= MAP_LIMITS.wallCorners, {
    error: `more than ${MAP_LIMITS.wallCorners} corners in all`,
  });

const speedUnitSchema = z.enum(["percent", "mps"]);

/** What Nav2 keeps in its filter's parameters: a cell's limit is `base + multiplier * value`. */
export const speedScaleSchema = z.strictObject({
  base: z.number(),
  multiplier: z.number(),
  unit: speedUnitSchema,
});

/** A part of a mask: a speed zone if it has a limit, and otherwise a keep-out zone. */
export const maskZoneSchema = z.strictObject({
  id: nameSchema,
  outline: z.array(z.object({ x: z.number(), y: z.number() })).min(3),
  limit: z.strictObject({ amount: z.number(), unit: speedUnitSchema }).optional(),
});

const fieldsSchema = z.looseObject({
  rooms: z.array(roomSchema).max(MAP_LIMITS.places),
  objects: z.array(objectSchema).max(MAP_LIMITS.places),
  zones: zonesSchema.optional(),
  walls: wallsSchema.optional(),
  retired_ids: z.array(nameSchema).optional(),
  floor_plan: pathSchema.optional(),
  keepout_mask: pathSchema.optional(),
  speed_mask: pathSchema.optional(),
  speed_mask_scale: speedScaleSchema.optional(),
});

export const MAP_KEYS: string[] = Object.keys(fieldsSchema.shape);

export type MapObject = z.infer<typeof objectSchema>;
export type MapRoom = z.infer<typeof roomSchema>;
export type Zone = z.infer<typeof zoneSchema>;
export type Wall = z.infer<typeof wallSchema>;
export type SpeedScale = z.infer<typeof speedScaleSchema>;
export type MaskZone = z.infer<typeof maskZoneSchema>;

export interface SemanticMap {
  rooms: MapRoom[];
  objects: MapObject[];
  zones?: Zone[];
  walls?: Wall[];
  /** The ids of places that are gone. Tokens, closed places and the journal may still hold them. */
  retired_ids?: string[];
}

/** What a map says of other files. Their content names a map, and their paths do not. */
export interface MapLayers {
  floor_plan?: string;
  keepout_mask?: string;
  speed_mask?: string;
  speed_mask_scale?: SpeedScale;
}

interface Problem {
  path: (string | number)[];
  message: string;
}

const BARRIER_KEYS: [RegExp, string][] = [
  [/floor.?plan|ros.?map/i, 'a ROS map goes under "floor_plan"'],
  [/mask/i, 'masks go under "keepout_mask" and "speed_mask"'],
  [/wall/i, 'walls go under "walls"'],
  [/zone|keep.?out/i, 'zones go under "zones"'],
];

/** Other unknown keys are a site's own notes. These describe where the robot must not go. */
function unreadBarriers(map: object): Problem[] {
  return Object.keys(map).flatMap((key) => {
    const hint = BARRIER_KEYS.find(([sign]) => sign.test(key))?.[1];
    return hint && !(key in fieldsSchema.shape) ? [{ path: [key], message: `unknown key; ${hint}` }] : [];
  });
}

function strayLayers(map: MapLayers): Problem[] {
  const needs = [
    ["keepout_mask", "floor_plan"],
    ["speed_mask", "floor_plan"],
    ["speed_mask_scale", "speed_mask"],
  ] as const;
  return needs
    .filter(([key, needed]) => map[key] && !map[needed])
    .map(([key, needed]) => ({ path: [key], message: `needs a ${needed}` }));
}

function repeatedIds(map: SemanticMap): Problem[] {
  const firstUse = new Map<string, string>();
  return (["rooms", "objects", "zones", "walls"] as const).flatMap((list) =>
    (map[list] ?? []).flatMap(({ id }, index) => {
      const key = `${list === "rooms" ? "objects" : list} ${id}`;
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
    const problems = [
      ...unreadBarriers(map),
      ...strayLayers(map),
      ...repeatedIds(map),
      ...brokenMemberships(map),
    ];
    if (map.rooms.length + map.objects.length > MAP_LIMITS.places) {
      problems.push({
        path: ["objects"],
        message: `more than ${MAP_LIMITS.places} rooms and objects in all`,
      });
    }
    for (const problem of problems) context.addIssue({ code: "custom", ...problem });
  })
  .transform((map): SemanticMap & { layers: MapLayers } => {
    const { rooms, objects, zones, walls, floor_plan, keepout_mask, speed_mask, speed_mask_scale } = map;
    const layers = { floor_plan, keepout_mask, speed_mask, speed_mask_scale };
    const retired = map.retired_ids?.length ? { retired_ids: map.retired_ids } : {};
    return {
      rooms,
      objects,
      ...(zones && { zones }),
      ...(walls?.length ? { walls } : {}),
      ...retired,
      layers,
    };
  });
