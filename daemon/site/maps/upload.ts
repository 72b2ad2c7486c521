import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { parseYaml } from "../../config/yaml-file.ts";
import { GREYS, type OccupancyGrid } from "../../core/world/grid.ts";
import { MAP_LIMITS } from "../../core/world/map-schema.ts";
import { withoutSpecks } from "../../core/world/specks.ts";
import { backupsOf } from "../../platform/replace-file.ts";
import { readTextFile } from "../../platform/text-file.ts";
import {
  correctedSettings,
  correctionsSchema,
  floorPlanWarnings,
  type Offer,
  speckOffers,
  thresholdOffers,
} from "./offers.ts";
import { decodePicture, greyPng, isPng } from "./picture.ts";
import { gridOf, parseRosSettings, type RosMap, type RosSettings } from "./ros-map.ts";

/** A younger file may belong to a save that is still under way. */
const LEAST_PRUNED_AGE_MS = 600_000;

/** The settings by which the greys of `gridPng` read as the grid that they came from. */
const GRID_SETTINGS: Partial<RosSettings> = {
  mode: "trinary",
  negate: false,
  occupied_thresh: 0.65,
  free_thresh: 0.196,
};

/** A ROS map's two files, and the offers that are taken. The YAML's `image` is not followed. */
export const uploadSchema = correctionsSchema.extend({
  yaml: z.string().max(100_000),
  image: z.base64().max(Math.ceil(MAP_LIMITS.pictureBytes / 3) * 4),
});

export type Upload = z.infer<typeof uploadSchema>;

/** A grid for a web page. */
export interface GridView extends Omit<OccupancyGrid, "cells"> {
  /** In base64, with a pixel for each cell and the top row first, in the greys of `GREYS`. */
  png: string;
}

export function gridPng({ columns, rows, cells }: OccupancyGrid): Buffer {
  const data = Buffer.alloc(cells.length);
  for (let row = 0; row < rows; row++) {
    const line = cells.subarray(row * columns, (row + 1) * columns);
    data.set(
      line.map((cell) => GREYS[cell as keyof typeof GREYS]),
      (rows - 1 - row) * columns,
    );
  }
  return greyPng(columns, rows, data);
}

export function gridView(grid: OccupancyGrid): GridView {
  const { cells: _cells, ...frame } = grid;
  return { ...frame, png: gridPng(grid).toString("base64") };
}

function decode({ yaml, image, ...corrections }: Upload): RosMap & { bytes: Buffer } {
  const source = "The floor plan's YAML";
  const { settings, warnings } = parseRosSettings(parseYaml(yaml.replace(/\r\n?/g, "\n"), source), source);
  const bytes = Buffer.from(image, "base64");
  const picture = decodePicture(bytes, "of the floor plan");
  return { settings: correctedSettings(settings, corrections), warnings, bytes, picture };
}

export interface Review {
  grid: OccupancyGrid;
  warnings: string[];
  /** The corrections that are left to make. */
  offers: Offer[];
}

/** How the upload would be read, with its corrections. */
export function reviewFloorPlan(upload: Upload): Review {
  const rosMap = decode(upload);
  const grid = upload.clearSpecks ? withoutSpecks(gridOf(rosMap)) : gridOf(rosMap);
  const offers = [...thresholdOffers(rosMap, grid), ...speckOffers(grid)];
  return { grid, warnings: floorPlanWarnings(rosMap, grid, offers), offers };
}

export function previewFloorPlan(upload: Upload): Omit<Review, "grid"> & { floorPlan: GridView } {
  const { grid, ...doubts } = reviewFloorPlan(upload);
  return { floorPlan: gridView(grid), ...doubts };
}

/** Only clearing specks changes the picture. The other corrections are settings. */
function savedForm(upload: Upload): { settings: RosSettings; bytes: Buffer } {
  const rosMap = decode(upload);
  if (!upload.clearSpecks) return rosMap;
  return {
    settings: { ...rosMap.settings, ...GRID_SETTINGS },
    bytes: gridPng(withoutSpecks(gridOf(rosMap))),
  };
}

function prefixOf(mapFile: string): string {
  return `${parse(mapFile).name}-plan-`;
}

/** The picture and then its YAML. Named by content, so that a backup of the map keeps its own floor plan. */
export function filesOf(upload: Upload, mapFile: string): [name: string, content: string | Buffer][] {
  const { settings, bytes } = savedForm(upload);
  const digest = createHash("sha256")
    .update(upload.yaml + JSON.stringify(settings))
    .update(bytes)
    .digest("hex")
    .slice(0, 8);
  const stem = prefixOf(mapFile) + digest;
  const image = `${stem}.${isPng(bytes) ? "png" : "pgm"}`;
  return [
    [image, bytes],
    [`${stem}.yaml`, stringify({ ...settings, image, negate: Number(settings.negate) })],
  ];
}

/** Deletes this map's uploads that none of its backups, and no map beside it, names. */
export function pruneUploads(mapFile: string, realFile: string): void {
  const [folder, prefix] = [dirname(mapFile), prefixOf(mapFile)];
  try {
    const names = readdirSync(folder);
    const uploads = names.filter(
      (name) => name.startsWith(prefix) && /^[\da-f]{8}\.(yaml|png|pgm)$/.test(name.slice(prefix.length)),
    );
    if (uploads.length === 0) return;
    const beside = names
      .filter((name) => /\.jsonc?(\.bak\d?)?$/.test(name))
      .map((name) => join(folder, name));
    const texts = [mapFile, ...backupsOf(realFile), ...beside].map(readTextFile);
    for (const name of uploads) {
      const path = join(folder, name);
      const isNamed = texts.some((text) => text.includes(parse(name).name.slice(prefix.length)));
      if (!isNamed && Date.now() - statSync(path).mtimeMs > LEAST_PRUNED_AGE_MS) rmSync(path);
    }
  } catch {
    // The edit is saved. What cannot be read may name any upload, so they all stay.
  }
}
