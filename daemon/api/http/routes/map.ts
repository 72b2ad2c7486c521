import { z } from "zod";
import type { LoadedMap } from "../../../site/map-file.ts";
import { mapChangeSchema } from "../../../site/maps/edit-map.ts";
import { uploadSchema } from "../../../site/maps/upload.ts";
import type { Site } from "../../../site/site.ts";
import { HttpError } from "../http-error.ts";
import { offer, type Route, type RouteParts, route } from "../route.ts";
import { effectSchema, frameSchema, mapViewSchema, nothingSchema, placesSchema } from "../schemas.ts";

const MAX_UPLOAD_BYTES = 32 * 2 ** 20;
/** Parsing much more would hold up motion's lease. */
const MAX_BYTES_WHILE_MOVING = 2 * 2 ** 20;

const changeSchema = mapChangeSchema.extend({
  baseMapId: z.string().describe("The id of the map that was edited."),
});

/** With the map's own types, for the console. */
export type MapView = Omit<z.input<typeof mapViewSchema>, "document" | "maskZones" | "policyZones"> &
  Pick<LoadedMap, "document" | "maskZones"> & { policyZones: Site["config"]["policy"]["zones"] };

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

export function mapRoutes({ host, operations }: RouteParts): Route[] {
  const reading = { method: "GET", role: "agent", request: nothingSchema } as const;
  const checkBody = (body: Buffer): void => {
    if (body.length <= MAX_BYTES_WHILE_MOVING || host.supervisor.status().state !== "moving") return;
    throw new HttpError("conflict", "The robot is moving. Send so large a map when it stands still.");
  };
  const uploading = { role: "operator", maxBodyBytes: MAX_UPLOAD_BYTES, checkBody } as const;
  return [
    offer("GET", "/places", operations.places, placesSchema),
    route(
      { ...reading, path: "/map", summary: "Show the map in force", response: mapViewSchema },
      async () => {
        const { site } = host.supervisor;
        return viewOf(site, await host.maps.warnings(site.map));
      },
    ),
    route(
      {
        ...reading,
        path: "/map/floor-plan",
        summary: "Show the floor plan as a picture",
        response: "image/png",
      },
      () => {
        const { floorPlan } = host.supervisor.site.map;
        if (!floorPlan) throw new HttpError("not-found", "The map has no floor plan.");
        return host.maps.picture(floorPlan);
      },
    ),
    route(
      {
        ...uploading,
        method: "PUT",
        path: "/map",
        summary: "Edit the map or replace its floor plan, save it, and put it in force",
        request: changeSchema,
        response: effectSchema.extend({
          map: mapViewSchema,
          ids: z
            .array(z.string().nullable())
            .describe("For each edit, the id that the edited thing now has."),
        }),
      },
      async (change) => {
        const { ids, warnings, effect } = await host.reloader.save(change);
        return {
          ...effect,
          map: viewOf(host.supervisor.site, warnings),
          ids: ids.map((id) => id ?? null),
        };
      },
    ),
    route(
      {
        ...uploading,
        method: "POST",
        path: "/map/preview",
        summary: "Show how a ROS map would be read, and save nothing",
        request: uploadSchema,
        response: z.object({
          floorPlan: frameSchema.extend({ png: z.base64() }),
          warnings: z.array(z.string()),
        }),
      },
      (upload) => host.maps.preview(upload),
    ),
  ];
}
