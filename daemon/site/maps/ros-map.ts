import { z } from "zod";
import { besideConfig, readYamlFile } from "../../config/yaml-file.ts";
import { coordinateSchema } from "../../core/geometry/schemas.ts";
import { CELL, type OccupancyGrid } from "../../core/world/grid.ts";
import { MAP_LIMITS } from "../../core/world/map-schema.ts";
import { type Mask, OCCUPANCY } from "../../core/world/masks.ts";
import { validate } from "../../platform/input-error.ts";
import { readBytes } from "../../platform/text-file.ts";
import { decodePicture, type Picture, TRANSPARENT } from "./picture.ts";

/** The grey in which ROS saves what the robot never saw. */
const UNKNOWN_GREY = 205;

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
}

export function parseRosSettings(value: unknown, source: string): RosSettings {
  return validate(settingsSchema, value, source);
}

export function readRosMap(
  yamlFile: string,
  beforeRead?: (file: string) => void,
): RosMap & { pictureFile: string } {
  beforeRead?.(yamlFile);
  const settings = parseRosSettings(readYamlFile(yamlFile), yamlFile);
  const file = besideConfig(yamlFile, settings.image);
  beforeRead?.(file);
  return {
    settings,
    pictureFile: file,
    picture: decodePicture(readBytes(file, MAP_LIMITS.pictureBytes), file),
  };
}

function occupancyOf(pixel: number, { mode, negate, free_thresh, occupied_thresh }: RosSettings): number {
  const grey = pixel % TRANSPARENT;
  if (mode === "raw") return grey <= OCCUPANCY.full ? grey : OCCUPANCY.unknown;
  if (pixel >= TRANSPARENT) return OCCUPANCY.unknown;
  // In single precision, as the map server has it, so that a grey right on a threshold falls the same way.
  const single = Math.fround;
  const darkness = negate ? single(grey / 255) : single(1 - single(grey / 255));
  if (darkness <= single(free_thresh)) return OCCUPANCY.none;
  if (darkness >= single(occupied_thresh)) return OCCUPANCY.full;
  if (mode === "trinary") return OCCUPANCY.unknown;
  return Math.round((100 * (darkness - free_thresh)) / (occupied_thresh - free_thresh));
}

/** The values that the map server would publish. */
export function maskOf({ settings, picture: { columns, rows, pixels } }: RosMap): Mask {
  const byPixel = Int8Array.from({ length: 2 * TRANSPARENT }, (_, pixel) => occupancyOf(pixel, settings));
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

/** Settings that are valid, and probably not what was meant. */
export function floorPlanWarnings({ settings, picture: { pixels } }: RosMap): string[] {
  const isFloor = (pixel: number): boolean => occupancyOf(pixel, settings) === OCCUPANCY.none;
  if (!pixels.some(isFloor))
    return ["the floor plan has no free cell: check its mode, negate and free_thresh"];
  if (!isFloor(UNKNOWN_GREY) || !pixels.includes(UNKNOWN_GREY)) return [];
  const count = pixels.reduce((sum, pixel) => sum + Number(pixel === UNKNOWN_GREY), 0);
  const remedy = settings.mode === "trinary" ? "free_thresh: 0.196" : "mode: trinary and free_thresh: 0.196";
  return [
    `free_thresh ${settings.free_thresh} turns ${count} cells of unknown grey (${UNKNOWN_GREY}) into floor. ` +
      `To keep them unknown, set ${remedy} in the floor plan's YAML`,
  ];
}
