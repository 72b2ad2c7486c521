import { existsSync } from "node:fs";
import { extname, win32 } from "node:path";
import { z } from "zod";
import { besideConfig, readYamlFile } from "../../config/yaml-file.ts";
import { coordinateSchema } from "../../core/geometry/schemas.ts";
import { CELL, GREYS, type OccupancyGrid } from "../../core/world/grid.ts";
import { MAP_LIMITS } from "../../core/world/map-schema.ts";
import { type Mask, OCCUPANCY } from "../../core/world/masks.ts";
import { InputError, validate } from "../../platform/input-error.ts";
import { readBytes } from "../../platform/text-file.ts";
import { decodePicture, greyOf, PIXEL, type Picture } from "./picture.ts";

/** Files that lie beside a saved map, and are taken for it: by extension, what each is and how to get the YAML. */
const MISTAKEN_FILES: [RegExp, string, string][] = [
  [
    /^\.(posegraph|data)$/i,
    "SLAM Toolbox's pose graph",
    "The Save Map button in RViz, or `map_saver_cli`, writes one",
  ],
  [/^\.pbstream$/i, "Cartographer's state", "`cartographer_pbstream_to_ros_map` writes one"],
  [/^\.(bag|mcap|db3?)$/i, "a recording or a database", "Nav2's `map_saver_cli` writes one"],
  [/^\.(pgm|png|jpe?g|bmp)$/i, "a picture", "The console's map editor takes a plain picture"],
];

/** Some savers print the yaw of an empty quaternion, which C spells in several ways. */
const nanSchema = z.union([z.nan(), z.string().regex(/^[-+]?\.?nan(\(\w*\))?$/i)]);
const nanYawSchema = z.looseObject({ origin: z.tuple([z.unknown(), z.unknown(), nanSchema]) });

const shareSchema = z.number().min(0).max(1);

/** ROS reads YAML 1.1, in which "no" and "off" are false. */
const flagSchema = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.stringbool("expected 0 or 1"),
);

/** Tools add keys of their own, which the map server ignores too. */
const settingsSchema = z
  .object({
    image: z.string().min(1),
    resolution: z.number().min(0.001).max(10),
    origin: z.tuple([coordinateSchema, coordinateSchema, z.number()], "expected [x, y, yaw]"),
    mode: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["trinary", "scale", "raw"]))
      .default("trinary"),
    negate: flagSchema,
    occupied_thresh: shareSchema,
    free_thresh: shareSchema,
  })
  .refine((settings) => settings.mode === "raw" || settings.free_thresh < settings.occupied_thresh, {
    path: ["free_thresh"],
    message: "must be below occupied_thresh, or walls would be floor",
  });

export type RosSettings = z.infer<typeof settingsSchema>;

export interface RosMap {
  settings: RosSettings;
  picture: Picture;
  /** Where it was not read just as it is written. */
  warnings: string[];
}

export function parseRosSettings(value: unknown, source: string): Omit<RosMap, "picture"> {
  const { data: unturned } = nanYawSchema.safeParse(value);
  const mended = unturned ? { ...unturned, origin: [...unturned.origin.slice(0, 2), 0] } : value;
  const warnings = unturned ? [`${source} has an origin whose yaw is not a number, so it is taken as 0`] : [];
  return { settings: validate(settingsSchema, mended, source), warnings };
}

function readSettings(yamlFile: string): Omit<RosMap, "picture"> {
  try {
    return parseRosSettings(readYamlFile(yamlFile), yamlFile);
  } catch (error) {
    const [, kind, remedy] = MISTAKEN_FILES.find(([sign]) => sign.test(extname(yamlFile))) ?? [];
    if (!kind) throw error;
    throw new InputError(
      `${yamlFile} is ${kind}. This takes a saved map's YAML file, which names its picture. ${remedy}.`,
    );
  }
}

export function readRosMap(
  yamlFile: string,
  beforeRead?: (file: string) => void,
): RosMap & { pictureFile: string } {
  beforeRead?.(yamlFile);
  const { settings, warnings } = readSettings(yamlFile);
  // A saver writes the path that it was given, which is wrong once the two files have been copied elsewhere.
  const paths = [settings.image, win32.basename(settings.image)];
  const [named, beside] = paths.map((path) => besideConfig(yamlFile, path)) as [string, string];
  beforeRead?.(named);
  const pictureFile = !existsSync(named) && existsSync(beside) ? beside : named;
  if (pictureFile !== named) {
    beforeRead?.(pictureFile);
    warnings.push(`${yamlFile} names ${paths[0]}, which is not there, so the ${paths[1]} beside it is used`);
  }
  const picture = decodePicture(readBytes(pictureFile, MAP_LIMITS.pictureBytes), pictureFile);
  return { settings, warnings, pictureFile, picture };
}

/** The grey in which ROS saves what the robot never saw. */
export function unseenGreyOf({ negate }: RosSettings): number {
  return negate ? 255 - GREYS[CELL.unknown] : GREYS[CELL.unknown];
}

/** The map server works in single precision, and a grey right on a threshold must fall the same way. */
const single = Math.fround;

export function darknessOf(grey: number, { negate }: RosSettings): number {
  return negate ? single(grey / 255) : single(1 - single(grey / 255));
}

export function occupancyOf(pixel: number, settings: RosSettings): number {
  const { mode, free_thresh, occupied_thresh } = settings;
  const grey = greyOf(pixel);
  if (mode === "raw") return grey <= OCCUPANCY.full ? grey : OCCUPANCY.unknown;
  if (pixel & PIXEL.translucent) return OCCUPANCY.unknown;
  const darkness = darknessOf(grey, settings);
  if (darkness <= single(free_thresh)) return OCCUPANCY.none;
  if (darkness >= single(occupied_thresh)) return OCCUPANCY.full;
  if (mode === "trinary") return OCCUPANCY.unknown;
  return Math.round((100 * (darkness - free_thresh)) / (occupied_thresh - free_thresh));
}

/** By default, the values that the map server would publish. */
export function maskOf(
  { settings, picture: { columns, rows, pixels } }: RosMap,
  read: typeof occupancyOf = occupancyOf,
): Mask {
  const byPixel = Int8Array.from({ length: PIXEL.values }, (_, pixel) => read(pixel, settings));
  const values = new Int8Array(pixels.length);
  for (let row = 0; row < rows; row++) {
    const [from, to] = [(rows - 1 - row) * columns, row * columns];
    for (let column = 0; column < columns; column++) {
      values[to + column] = byPixel[pixels[from + column] as number] as number;
    }
  }
  const [x, y, heading] = settings.origin;
  return { columns, rows, cellM: settings.resolution, origin: { x, y, heading }, values };
}

export function gridOf(map: RosMap): OccupancyGrid {
  const { values, ...frame } = maskOf(map);
  const cells = new Uint8Array(values.length).fill(CELL.unknown);
  for (let index = 0; index < cells.length; index++) {
    if (values[index] === OCCUPANCY.none) cells[index] = CELL.free;
    if (values[index] === OCCUPANCY.full) cells[index] = CELL.occupied;
  }
  return { ...frame, cells };
}

export function loadRosMap(yamlFile: string): OccupancyGrid {
  return gridOf(readRosMap(yamlFile));
}
