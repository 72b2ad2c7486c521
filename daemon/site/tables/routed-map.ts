import { ConfigurationSpace, type ConfigurationSpaceData } from "../../core/planner/configuration-space.ts";
import type { Layout } from "../../core/planner/stopping.ts";
import type { TableData } from "../../core/planner/table-data.ts";
import { Tables } from "../../core/planner/tables.ts";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import type { LoadedMap } from "../map-file.ts";
import { configurationSpaceOf, type Fit } from "./floors.ts";

/** A map for one size of robot. Where it has walls, its `distances` are travel distances. */
export interface RoutedMap extends LoadedMap {
  tables?: Tables;
}

export function withTables(map: LoadedMap, tables: Tables | undefined): RoutedMap {
  return tables ? { ...map, tables, distances: tables.distances } : map;
}

const FITS_REMEMBERED = 4;
/** Each map's latest tables, most recently used last, for the next caller with the same robot and zones. */
const remembered = new WeakMap<object, Map<string, Tables>>();

/** Builds the tables in this process, when they are first needed. A running daemon uses `loadRoutedMap`. */
export function routedMap(map: LoadedMap, fit: Fit): RoutedMap {
  if (!map.grid) return map;
  const key = JSON.stringify([fit.radiusM, (fit.zones ?? []).filter((zone) => zone.kind === "keepout")]);
  const known = remembered.get(map.places) ?? new Map<string, Tables>();
  const tables = known.get(key) ?? new Tables(configurationSpaceOf(map, fit) as ConfigurationSpace, map);
  known.delete(key);
  remembered.set(map.places, new Map([...known, [key, tables] as const].slice(-FITS_REMEMBERED)));
  return withTables(map, tables);
}

/** Tables as plain data, with what they were made from, for passing between processes. */
export interface BuiltTables {
  grid: OccupancyGrid;
  radiusM: number;
  layout: Layout;
  space: ConfigurationSpaceData;
  data: TableData;
}

export function builtOf({ space, layout: { document, places }, data }: Tables): BuiltTables {
  return { grid: space.grid, radiusM: space.radiusM, layout: { document, places }, space: space.data, data };
}

export function tablesOf({ grid, radiusM, layout, space, data }: BuiltTables): Tables {
  return new Tables(new ConfigurationSpace(grid, radiusM, space), layout, data);
}
