// What is valid in a floor plan and probably not meant, each with the correction that an import can make.
import { z } from "zod";
import { CELL, type OccupancyGrid } from "../../core/world/grid.ts";
import { OCCUPANCY } from "../../core/world/masks.ts";
import { speckCellsOf } from "../../core/world/specks.ts";
import { InputError } from "../../platform/input-error.ts";
import { greyOf, PIXEL } from "./picture.ts";
import { darknessOf, occupancyOf, type RosMap, type RosSettings, unseenGreyOf } from "./ros-map.ts";

/** Just below the darkness of the grey in which ROS saves unseen space. */
const KEEPS_UNKNOWN = 0.196;
const THRESHOLD_STEP = 0.01;
const LEAST_OCCUPIED_THRESH = 0.02;
/** A wall is at least this much darker than the floor. */
const LEAST_CONTRAST = 0.08;
/** A scaled picture's walls fade in over a few cells. */
const FRINGE_CELLS = 4;
/** Floor that is not twice this wide is a line. */
const LINE_REACH_M = 0.2;

export const correctionsSchema = z.strictObject({
  invert: z.boolean().optional().describe("Swaps dark and light, for light walls on a dark floor."),
  occupiedThresh: z
    .number()
    .min(LEAST_OCCUPIED_THRESH)
    .max(1)
    .optional()
    .describe("The darkness from which a cell is a wall, in place of the YAML's."),
  keepUnknown: z.boolean().optional().describe("Keeps the grey of unseen space from being floor."),
  clearSpecks: z.boolean().optional().describe("Makes floor of tiny unknown patches in open floor."),
});

export const offerSchema = z.object({
  option: correctionsSchema.keyof().describe("The field of the upload that takes the offer."),
  value: z.union([z.literal(true), z.number()]),
  problem: z.string().describe("One of the warnings begins with it."),
  remedy: z.string().describe("What taking the offer does."),
});

export type Corrections = z.infer<typeof correctionsSchema>;
export type Offer = z.infer<typeof offerSchema>;

export function correctedSettings(settings: RosSettings, corrections: Corrections): RosSettings {
  const { invert = false, occupiedThresh, keepUnknown } = corrections;
  if (!invert && !keepUnknown && occupiedThresh === undefined) return settings;
  if (settings.mode === "raw") {
    throw new InputError("A floor plan in `mode: raw` has no thresholds to change, and cannot be inverted.");
  }
  const belowWalls = occupiedThresh === undefined ? 1 : Number((occupiedThresh - THRESHOLD_STEP).toFixed(6));
  return {
    ...settings,
    // In `scale`, a grey just past the threshold would still round to floor.
    mode: keepUnknown ? "trinary" : settings.mode,
    negate: settings.negate !== invert,
    occupied_thresh: occupiedThresh ?? settings.occupied_thresh,
    free_thresh: Math.min(settings.free_thresh, belowWalls, keepUnknown ? KEEPS_UNKNOWN : 1),
  };
}

/** How many there are of one value of pixel. */
interface Shade {
  pixel: number;
  count: number;
  occupancy: number;
}

function shadesOf({ settings, picture: { pixels } }: RosMap): Shade[] {
  const counts = new Uint32Array(PIXEL.values);
  for (let index = 0; index < pixels.length; index++) (counts[pixels[index] as number] as number)++;
  return [...counts]
    .flatMap((count, pixel) => (count > 0 ? { pixel, count, occupancy: occupancyOf(pixel, settings) } : []))
    .sort((a, b) => b.count - a.count);
}

function countOf(shades: Shade[], occupancy: number): number {
  return shades.reduce((sum, shade) => sum + (shade.occupancy === occupancy ? shade.count : 0), 0);
}

/** Many plans are black outside the building, so the sign is floor that is only lines. */
function inversion({ cells, columns, cellM }: OccupancyGrid, shades: Shade[]): Offer | undefined {
  const floorCount = countOf(shades, OCCUPANCY.none);
  if (countOf(shades, OCCUPANCY.full) <= 2 * floorCount) return undefined;
  const reach = Math.ceil(LINE_REACH_M / cellM);
  const steps = [-columns - 1, -columns + 1, columns - 1, columns + 1].map((step) => step * reach);
  let wideCount = 0;
  for (let cell = cells.indexOf(CELL.free); cell >= 0; cell = cells.indexOf(CELL.free, cell + 1)) {
    if (steps.every((step) => cells[cell + step] === CELL.free)) wideCount++;
  }
  if (wideCount > floorCount / 10) return undefined;
  const problem = "the floor plan is nearly all wall, as if dark and light were swapped";
  return { option: "invert", value: true, problem, remedy: "invert the picture" };
}

/** By pixel: 1 for a wall, the darkness of one that is too light, 0 for floor, and -1 for unseen space. */
function wallDarknesses(settings: RosSettings, shades: Shade[]): Float64Array {
  const floor = shades.find(({ occupancy }) => occupancy === OCCUPANCY.none)?.pixel ?? 0;
  const least = darknessOf(greyOf(floor), settings) + LEAST_CONTRAST;
  // Beside real walls, a pale grey is a tinted room.
  const hasWalls = countOf(shades, OCCUPANCY.full) > 0;
  const table = new Float64Array(PIXEL.values);
  for (const { pixel, occupancy } of shades) {
    const [darkness, isFloor] = [darknessOf(greyOf(pixel), settings), occupancy === OCCUPANCY.none];
    const isUnseen = pixel === unseenGreyOf(settings) || (pixel & PIXEL.translucent) > 0;
    if (occupancy === OCCUPANCY.full) table[pixel] = 1;
    else if (!isUnseen && darkness >= least && !(isFloor && hasWalls)) table[pixel] = darkness;
    else table[pixel] = isFloor ? 0 : -1;
  }
  return table;
}

/** Looks at the floor's edges, since those are what a lidar sees. */
function lightWalls({ settings, picture: { pixels, columns } }: RosMap, shades: Shade[]): Offer | undefined {
  const table = wallDarknesses(settings, shades);
  if (!table.some((darkness) => darkness > 0 && darkness < 1)) return undefined;
  const darknessAt = (index: number): number => table[pixels[index] ?? -1] ?? -1;
  const light: number[] = [];
  let darkCount = 0;
  for (const step of [1, -1, columns, -columns]) {
    for (let index = 0; index < pixels.length; index++) {
      if (table[pixels[index] as number] !== 0 || darknessAt(index + step) <= 0) continue;
      let darkest = 0;
      for (let depth = 1; depth <= FRINGE_CELLS; depth++)
        darkest = Math.max(darkest, darknessAt(index + depth * step));
      if (darkest === 1) darkCount++;
      else light.push(darkest);
    }
  }
  if (light.length <= 2 * darkCount) return undefined;
  const palest = Float64Array.from(light).sort()[Math.floor(light.length / 10)] as number;
  const value = Number((palest - 2 * THRESHOLD_STEP).toFixed(2));
  const fate = palest > settings.free_thresh ? "a lidar would be lost" : "they count as floor";
  return {
    option: "occupiedThresh",
    value,
    problem: `most of the floor plan's walls are too light for occupied_thresh ${settings.occupied_thresh}, so ${fate}`,
    remedy: "count them as walls",
  };
}

function unseenFloor(settings: RosSettings, shades: Shade[]): Offer | undefined {
  const unseen = shades.find(({ pixel }) => pixel === unseenGreyOf(settings));
  if (unseen?.occupancy !== OCCUPANCY.none) return undefined;
  const problem = `free_thresh ${settings.free_thresh} turns ${unseen.count} cells of unknown grey (${unseen.pixel}) into floor`;
  return { option: "keepUnknown", value: true, problem, remedy: "keep them unknown" };
}

/** Those that are worth a warning whenever the plan is read. */
export function thresholdOffers(map: RosMap, grid: OccupancyGrid): Offer[] {
  if (map.settings.mode === "raw") return [];
  const shades = shadesOf(map);
  const inverted = inversion(grid, shades);
  if (inverted) return [inverted];
  if (countOf(shades, OCCUPANCY.none) === 0) return [];
  return [lightWalls(map, shades), unseenFloor(map.settings, shades)].filter((offer) => offer !== undefined);
}

/** Made only at an import, since most scanned plans have specks, and most specks do no harm. */
export function speckOffers(grid: OccupancyGrid): Offer[] {
  const { size } = speckCellsOf(grid);
  if (size === 0) return [];
  const cells = size === 1 ? "one unknown cell lies" : `${size} unknown cells lie`;
  const problem = `${cells} in open floor, and such a speck can close a door`;
  return [{ option: "clearSpecks", value: true, problem, remedy: "clear the specks" }];
}

export function warningOf({ option, value, problem, remedy }: Offer): string {
  const flag = `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}${value === true ? "" : ` ${value}`}`;
  return `${problem}. To ${remedy}, use \`surefoot map import\` with \`${flag}\``;
}

export function floorPlanWarnings(map: RosMap, grid: OccupancyGrid, offers: Offer[]): string[] {
  const noFloor = "the floor plan has no free cell: check its mode, negate and free_thresh";
  return [...map.warnings, ...(grid.cells.includes(CELL.free) ? [] : [noFloor]), ...offers.map(warningOf)];
}
