import { z } from "zod";
import { poseSchema } from "../../core/geometry/schemas.ts";
import { effectSchema, stringsSchema } from "../../core/messages/replies.ts";
import { placeSchema } from "../../core/messages/status.ts";
import { draftSchema } from "../../core/world/edit-schema.ts";
import { maskZoneSchema, zonesSchema } from "../../core/world/map-schema.ts";
import { placeLabel } from "../../core/world/places.ts";
import { mapChangeSchema } from "../../site/maps/edit-map.ts";
import { offerSchema } from "../../site/maps/offers.ts";
import { uploadSchema } from "../../site/maps/upload.ts";
import type { Site } from "../../site/site.ts";
import { nothingSchema, oneSchema, operation } from "./operation.ts";

export const frameSchema = z.object({
  columns: z.number(),
  rows: z.number(),
  cellM: z.number(),
  origin: poseSchema.describe("The outer corner of the picture's bottom left cell."),
});

const mapViewSchema = z.object({
  id: z.string(),
  document: draftSchema.describe("As in the map's file."),
  maskZones: z.array(maskZoneSchema),
  policyZones: zonesSchema,
  robotRadiusM: z.number(),
  floorPlan: frameSchema.nullable(),
  warnings: stringsSchema,
});

const reloadedSchema = effectSchema.extend({
  changed: stringsSchema.describe("The map, and sections of the config."),
});

export type MapView = z.infer<typeof mapViewSchema>;

function viewOf({ map, config }: Site, warnings: string[]): MapView {
  return {
    id: map.id,
    document: map.document,
    maskZones: map.maskZones,
    policyZones: config.policy.zones,
    robotRadiusM: config.robot.radius_m,
    floorPlan: map.floorPlan ? frameSchema.parse(map.floorPlan) : null,
    warnings,
  };
}

export const MAP = {
  places: operation({
    summary: "List the rooms and objects",
    role: "agent",
    request: nothingSchema,
    reply: z.object({ places: z.array(placeSchema) }),
    http: { route: "GET /places" },
    mcp: { description: "List the rooms and objects on the map.", effect: "reads" },
    run({ supervisor }) {
      const { places } = supervisor.site.map;
      const unavailable = new Set(supervisor.status().unavailable);
      return {
        places: [...places.values()].map(({ id, type, isRoom, roomId = null, position = null, aliases }) => {
          const label = placeLabel(places, id);
          return { id, label, type, isRoom, roomId, position, aliases, available: !unavailable.has(id) };
        }),
      };
    },
  }),
  place: operation({
    summary: "Close a place, or open it again",
    role: "operator",
    request: oneSchema.extend({ available: z.boolean() }),
    reply: effectSchema,
    http: { route: "POST /place" },
    run: ({ supervisor }, { id, available }) => supervisor.setAvailability(id, available),
  }),
  reload: operation({
    summary: "Read the map and policy again",
    role: "operator",
    request: nothingSchema,
    reply: reloadedSchema,
    isSlow: true,
    http: { route: "POST /reload" },
    run: ({ reloader }, _, caller) => reloader.reload(caller.name),
  }),
  map: operation({
    summary: "Show the map in force",
    role: "agent",
    request: nothingSchema,
    reply: mapViewSchema,
    isSlow: true,
    http: { route: "GET /map" },
    async run({ supervisor: { site }, reloader, maps }) {
      // The search for unreachable places may have a long way to go, so it is not waited for.
      const quick = await maps.warnings(site.map);
      return viewOf(site, [...new Set([...reloader.warnings.current, ...quick])]);
    },
  }),
  floorPlan: operation({
    summary: "Show the floor plan as a picture",
    role: "agent",
    request: nothingSchema,
    reply: z.custom<Uint8Array | null>(),
    socket: false,
    http: { route: "GET /map/floor-plan", media: "image/png", missing: "The map has no floor plan." },
    run: ({ supervisor: { site }, maps }) => (site.map.floorPlan ? maps.picture(site.map.floorPlan) : null),
  }),
  editMap: operation({
    summary: "Edit the map or replace its floor plan, save it, and put it in force",
    role: "operator",
    request: mapChangeSchema.extend({ baseMapId: z.string().describe("The id of the map that was edited.") }),
    reply: reloadedSchema.extend({
      map: mapViewSchema,
      ids: z.array(z.string().nullable()).describe("For each edit, the id that the edited thing now has."),
    }),
    socket: false,
    http: { route: "PUT /map", isUpload: true },
    async run({ supervisor, reloader }, change, caller) {
      const { ids, warnings, effect } = await reloader.save(change, caller.name);
      return { ...effect, map: viewOf(supervisor.site, warnings), ids: ids.map((id) => id ?? null) };
    },
  }),
  previewFloorPlan: operation({
    summary: "Show how a ROS map would be read, and save nothing",
    role: "operator",
    request: uploadSchema,
    reply: z.object({
      floorPlan: frameSchema.extend({ png: z.base64() }),
      warnings: stringsSchema,
      offers: z.array(offerSchema),
    }),
    socket: false,
    http: { route: "POST /map/preview", isUpload: true },
    run: ({ maps }, upload) => maps.preview(upload),
  }),
};
