import { z } from "zod";
import type { OccupancyGrid } from "../../../core/world/grid.ts";
import type { LoadedMap } from "../../../site/map-file.ts";
import { mapChangeSchema } from "../../../site/maps/edit-map.ts";
import { uploadSchema } from "../../../site/maps/upload.ts";
import { mapWarnings } from "../../../site/maps/warnings.ts";
import type { Site } from "../../../site/site.ts";
import { pictureInBackground, previewInBackground, saveMap } from "../../map-jobs.ts";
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

const views = new WeakMap<Site, MapView>();

/** Made once for each site, since the warnings of a large map take long enough to delay a trip. */
function viewOf(site: Site): MapView {
  const { map, config } = site;
  const view = views.get(site) ?? {
    id: map.id,
    document: map.document,
    maskZones: map.maskZones,
    policyZones: config.policy.zones,
    robotRadiusM: config.robot.radius_m,
    floorPlan: map.floorPlan ? frameSchema.parse(map.floorPlan) : null,
    warnings: mapWarnings(map),
  };
  views.set(site, view);
  return view;
}

const pictures = new WeakMap<OccupancyGrid, Promise<Uint8Array>>();

function pictureOf({ floorPlan }: LoadedMap): Promise<Uint8Array> {
  if (!floorPlan) throw new HttpError("not-found", "The map has no floor plan.");
  const known = pictures.get(floorPlan);
  if (known) return known;
  const picture = pictureInBackground(floorPlan);
  pictures.set(floorPlan, picture);
  picture.catch(() => pictures.delete(floorPlan));
  return picture;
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
    route({ ...reading, path: "/map", summary: "Show the map in force", response: mapViewSchema }, () =>
      viewOf(host.supervisor.site),
    ),
    route(
      {
        ...reading,
        path: "/map/floor-plan",
        summary: "Show the floor plan as a picture",
        response: "image/png",
      },
      () => pictureOf(host.supervisor.site.map),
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
        const { ids, warnings, effect } = await saveMap(host, change);
        return {
          ...effect,
          map: { ...viewOf(host.supervisor.site), warnings },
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
      previewInBackground,
    ),
  ];
}
