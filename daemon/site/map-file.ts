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
import { type Layers, loadLayers, NO_LAYERS, unchangedLayers } from "./maps/layers.ts";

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
}

function blankFloor(document: SemanticMap, source: string): OccupancyGrid {
  const frame = frameAround(pointsOn(document));
  const count = frame.columns * frame.rows;
  if (count <= MAP_LIMITS.cells) return { ...frame, cells: new Uint8Array(count) };
  throw problemsError(source, [`walls: the map spans more than ${MAP_LIMITS.cells} cells. Is it in metres?`]);
}

/** Most edits keep the floor plan, and the supervisor takes each in while the robot may be driving. */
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

/** The map's paths are relative to `folder`. */
export function prepareMap(value: unknown, source = "The map", folder = "."): LoadedMap {
  const { layers, ...document } = validate(mapSchema, value, source);
  return assemble(document, loadLayers(layers, folder), source);
}

export function loadMap(file: string): LoadedMap {
  return prepareMap(parseJson(readTextFile(file), file), file, dirname(file));
}

/** Quick enough for the supervisor, since it takes its pictures from `known`. Undefined if they have changed. */
export function loadMapOver(file: string, known: LoadedMap): LoadedMap | undefined {
  const { layers: paths, ...document } = validate(mapSchema, parseJson(readTextFile(file), file), file);
  const layers = unchangedLayers(known, paths, dirname(file));
  return layers && assemble(document, layers, file);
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

/** JSON that holds the whole map and names no other file. */
export function storedMap({ document, floorPlan, maskZones }: LoadedMap): unknown {
  if (!floorPlan) return document;
  const { cells, ...frame } = floorPlan;
  const deflatedCells = deflated.get(cells) ?? deflateSync(cells).toString("base64");
  deflated.set(cells, deflatedCells);
  return { ...document, traced: { ...frame, deflatedCells, maskZones } };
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
