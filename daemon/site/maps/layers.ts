import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import { MAP_LIMITS, type MapLayers, type MaskZone, type SpeedScale } from "../../core/world/map-schema.ts";
import { keepOutZonesOf, OCCUPANCY, speedZonesOf } from "../../core/world/masks.ts";
import { InputError } from "../../platform/input-error.ts";
import { floorPlanWarnings, thresholdOffers } from "./offers.ts";
import { keepOutMaskOf, speedMaskOf } from "./paint.ts";
import { gridOf, maskOf, type RosMap, readRosMap } from "./ros-map.ts";

/** The values in Nav2's own examples: the darker a cell, the slower. */
const USUAL_SPEED_SCALE: SpeedScale = { base: 100, multiplier: -1, unit: "percent" };

/** What the files beside a map add to it. */
export interface Layers {
  /** The picture alone, with no drawn walls. */
  floorPlan: OccupancyGrid | undefined;
  maskZones: MaskZone[];
  warnings: string[];
  pictureFiles: string[];
  /** The map's settings, each file's stamp from just before it was read, and the warnings of those files alone. */
  source?: { key: string; stamps: Record<string, string>; warnings: string[] };
}

export const NO_LAYERS: Layers = { floorPlan: undefined, maskZones: [], warnings: [], pictureFiles: [] };

export function stampOf(file: string): string {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(file, { bigint: true });
    return [ino, size, mtimeNs, ctimeNs].join();
  } catch {
    // Reading it says why.
    return "unreadable";
  }
}

export function haveSameStamps(stamps: Record<string, string>): boolean {
  return Object.entries(stamps).every(([file, stamp]) => stampOf(file) === stamp);
}

function keyOf(paths: MapLayers, folder: string): string {
  return JSON.stringify([paths, resolve(folder)]);
}

/** The layers that `loadLayers` would give, if that is known without reading a picture. */
export function unchangedLayers(known: Layers, paths: MapLayers, folder: string): Layers | undefined {
  if (paths.floor_plan === undefined) return NO_LAYERS;
  const { floorPlan, maskZones, pictureFiles, source } = known;
  if (source?.key !== keyOf(paths, folder)) return undefined;
  const { stamps, warnings } = source;
  return haveSameStamps(stamps) ? { floorPlan, maskZones, warnings, pictureFiles, source } : undefined;
}

export function loadLayers(paths: MapLayers, folder: string): Layers {
  if (paths.floor_plan === undefined) return NO_LAYERS;
  const stamps: Record<string, string> = {};
  const readLayer = (key: keyof MapLayers, file: string): ReturnType<typeof readRosMap> => {
    try {
      return readRosMap(file, (path) => Object.assign(stamps, { [path]: stampOf(path) }));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${key}: ${error.message}`) : error;
    }
  };
  const rosMap = readLayer("floor_plan", resolve(folder, paths.floor_plan));
  const floorPlan = gridOf(rosMap);
  const warnings = floorPlanWarnings(rosMap, floorPlan, thresholdOffers(rosMap, floorPlan));
  const pictureFiles = [rosMap.pictureFile];
  const zonesIn = (
    key: "keepout_mask" | "speed_mask",
    trace: (mask: RosMap) => MaskZone[] | undefined,
  ): MaskZone[] => {
    if (paths[key] === undefined) return [];
    const file = resolve(folder, paths[key]);
    const mask = readLayer(key, file);
    pictureFiles.push(mask.pictureFile);
    warnings.push(...mask.warnings);
    const zones = trace(mask);
    if (!zones) {
      throw new InputError(
        `The mask ${file} needs more than ${MAP_LIMITS.maskCorners} corners. Paint it in solid areas with hard edges.`,
      );
    }
    if (zones.length === 0)
      warnings.push(`the ${key} covers no floor: check its origin, mode and thresholds`);
    return zones;
  };
  const keepOut = zonesIn("keepout_mask", (painted) => {
    const mask = keepOutMaskOf(painted, rosMap.picture);
    if (mask.values.some((value) => value > OCCUPANCY.none && value < OCCUPANCY.full)) {
      warnings.push("the keepout_mask has cells between 1 and 99, which keep the robot out of nothing");
    }
    const zones = keepOutZonesOf(mask, floorPlan);
    if (zones) return zones;
    // A mask that Nav2 can use must still open.
    warnings.push(
      "the keepout_mask's light or see-through paint is too speckled to trace, so only its solid dark paint holds",
    );
    return keepOutZonesOf(maskOf(painted), floorPlan);
  });
  const scale = paths.speed_mask_scale ?? USUAL_SPEED_SCALE;
  const slow = zonesIn("speed_mask", (mask) => speedZonesOf(speedMaskOf(mask), floorPlan, scale));
  const source = { key: keyOf(paths, folder), stamps, warnings };
  return { floorPlan, maskZones: [...keepOut, ...slow], warnings, pictureFiles, source };
}
