import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { z } from "zod";
import { poseSchema } from "../core/geometry/schemas.ts";
import { buildDistanceTable, type DistanceTable } from "../core/planner/distance-table.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { MAP_LIMITS, mapSchema, maskZoneSchema, type SemanticMap } from "../core/world/map-schema.ts";
import { type SpeedRange, zoneForRobot } from "../core/world/masks.ts";
import { type Places, placesOf } from "../core/world/places.ts";
import { frameAround, pointsOn, withWalls } from "../core/world/walls.ts";
import { fingerprint } from "../platform/fingerprint.ts";
import { problemsError, validate } from "../platform/input-error.ts";
import { parseJson } from "../platform/json-text.ts";
import { readTextFile } from "../platform/text-file.ts";
import {
  haveSameStamps,
  type Layers,
  loadLayers,
  NO_LAYERS,
  stampOf,
  unchangedLayers,
} from "./maps/layers.ts";
import { readDocument } from "./maps/map-document.ts";

/** A map with everything that is derived from it when it loads. */
export interface LoadedMap extends Layers {
  /** Covers the floor plan's cells and the masks too. */
  id: string;
  document: SemanticMap;
  places: Places;
  /** In straight lines. */
  distances: DistanceTable;
  /** The floor plan and the drawn walls. A map with neither is open floor. */
  grid: OccupancyGrid | undefined;
  /** The same, without walls of glass. */
  lidarGrid: OccupancyGrid | undefined;
  /** Of each file that it came from, taken just before that was read. */
  stamps?: Record<string, string>;
  /** The floor plan as the journal stores it, where the process that read it has done that work. */
  deflatedCells?: string | undefined;
}

function blankFloor(document: SemanticMap, source: string): OccupancyGrid {
  const frame = frameAround(pointsOn(document));
  const count = frame.columns * frame.rows;
  if (count <= MAP_LIMITS.cells) return { ...frame, cells: new Uint8Array(count) };
  throw problemsError(source, [`walls: the map spans more than ${MAP_LIMITS.cells} cells. Is it in metres?`]);
}

/** Most edits keep the floor plan, and each must bind while the robot may be driving. */
const hashed = new WeakMap<Uint8Array, string>();
const deflated = new WeakMap<Uint8Array, string>();

function idOf(document: SemanticMap, { floorPlan, maskZones }: Layers): string {
  if (!floorPlan) return fingerprint(document);
  const { columns, cellM, origin, cells } = floorPlan;
  const content = hashed.get(cells) ?? createHash("sha256").update(cells).digest("hex");
  hashed.set(cells, content);
  return fingerprint([document, columns, cellM, origin.x, origin.y, origin.heading, content, maskZones]);
}

function assemble(document: SemanticMap, layers: Layers, source: string): LoadedMap {
  const { walls = [] } = document;
  const places = placesOf(document);
  const floor = layers.floorPlan ?? (walls.length > 0 ? blankFloor(document, source) : undefined);
  const [glass, solid] = [walls.filter((wall) => wall.glass), walls.filter((wall) => !wall.glass)];
  const lidarGrid = floor && withWalls(floor, solid);
  const grid = lidarGrid && withWalls(lidarGrid, glass);
  const distances = buildDistanceTable(places);
  return { ...layers, id: idOf(document, layers), document, places, distances, grid, lidarGrid };
}

function withWarnings(layers: Layers, ofDocument: string[]): Layers {
  return { ...layers, warnings: [...ofDocument, ...layers.warnings] };
}

/** The map's paths are relative to `folder`. */
export function prepareMap(value: unknown, source = "The map", folder = "."): LoadedMap {
  const { document, paths, warnings } = readDocument(value, source);
  return assemble(document, withWarnings(loadLayers(paths, folder), warnings), source);
}

export interface LoadOptions {
  /** Its pictures are used again if their files have not changed. */
  known?: LoadedMap | undefined;
  beforePictures?(): void;
}

export function loadMap(file: string, { known, beforePictures }: LoadOptions = {}): LoadedMap {
  const stamps = { [file]: stampOf(file) };
  const { document, paths, warnings } = readDocument(parseJson(readTextFile(file), file), file);
  const unchanged = unchangedLayers(known ?? NO_LAYERS, paths, dirname(file));
  if (!unchanged) beforePictures?.();
  const layers = withWarnings(unchanged ?? loadLayers(paths, dirname(file)), warnings);
  return { ...assemble(document, layers, file), stamps: { ...stamps, ...layers.source?.stamps } };
}

/** Since it was read. */
export function hasChangedOnDisk({ stamps = {} }: LoadedMap): boolean {
  return !haveSameStamps(stamps);
}

/** A map without its parts that are not data, for passing between processes. */
export type PlainMap = Omit<LoadedMap, "distances">;

export function plainMap(map: LoadedMap & { tables?: unknown }): PlainMap {
  const { distances: _distances, tables: _tables, ...plain } = map;
  return plain;
}

export function wholeMap(plain: PlainMap): LoadedMap {
  return { ...plain, distances: buildDistanceTable(plain.places) };
}

/** Another document on the same pictures. */
export function withEditedDocument(map: LoadedMap, edited: SemanticMap): LoadedMap {
  const { layers: _paths, ...document } = validate(mapSchema, edited, "The edited map");
  const { floorPlan, maskZones } = map;
  return assemble(document, { ...NO_LAYERS, floorPlan, maskZones }, "The edited map");
}

/** A map on a floor plan that is already in memory. */
export function withFloorPlan(value: unknown, floorPlan: OccupancyGrid, source = "The map"): LoadedMap {
  const { layers: _paths, ...document } = validate(mapSchema, value, source);
  return assemble(document, { ...NO_LAYERS, floorPlan }, source);
}

/** The masks join the zones here, since a speed mask may be in percent of the robot's top speed. */
export function mapForRobot({ document, maskZones }: LoadedMap, robot: SpeedRange): SemanticMap {
  if (maskZones.length === 0) return document;
  const fromMasks = maskZones.map((zone) => zoneForRobot(zone, robot));
  return { ...document, zones: [...(document.zones ?? []), ...fromMasks] };
}

const storedSchema = z.looseObject({
  traced: z
    .object({
      columns: z.int().positive(),
      rows: z.int().positive(),
      cellM: z.number().positive(),
      origin: poseSchema,
      deflatedCells: z.base64(),
      maskZones: z.array(maskZoneSchema),
    })
    .optional(),
});

export function deflatedCellsOf({ floorPlan, deflatedCells }: LoadedMap): string | undefined {
  if (!floorPlan || deflatedCells) return deflatedCells;
  const { cells } = floorPlan;
  if (!deflated.has(cells)) deflated.set(cells, deflateSync(cells).toString("base64"));
  return deflated.get(cells);
}

/** JSON that holds the whole map and names no other file. */
export function storedMap(map: LoadedMap): unknown {
  const { document, floorPlan, maskZones } = map;
  if (!floorPlan) return document;
  const { cells: _cells, ...frame } = floorPlan;
  return { ...document, traced: { ...frame, deflatedCells: deflatedCellsOf(map), maskZones } };
}

export function restoreMap(stored: unknown, source: string): LoadedMap {
  const { traced, ...value } = validate(storedSchema, stored, source);
  if (!traced) return prepareMap(value, source);
  const { deflatedCells, maskZones, ...frame } = traced;
  const cells = inflateSync(Buffer.from(deflatedCells, "base64"), { maxOutputLength: MAP_LIMITS.cells });
  const { layers: _paths, ...document } = validate(mapSchema, value, source);
  const floorPlan = { ...frame, cells: new Uint8Array(cells) };
  return assemble(document, { ...NO_LAYERS, floorPlan, maskZones }, source);
}
