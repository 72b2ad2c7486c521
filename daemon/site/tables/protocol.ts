// What passes between a command or the supervisor and the process that builds its tables.

import type { ConfigurationSpaceData } from "../../core/planner/configuration-space.ts";
import { buildDistanceTable } from "../../core/planner/distance-table.ts";
import type { TableData } from "../../core/planner/table-data.ts";
import type { LoadedMap } from "../map-file.ts";
import type { Fit } from "./floors.ts";
import type { Piece } from "./pieces.ts";

/** A map without its parts that are not data. */
export type PlainMap = Omit<LoadedMap, "distances">;

export function plainMap(map: LoadedMap & { tables?: unknown }): PlainMap {
  const { distances: _distances, tables: _tables, ...plain } = map;
  return plain;
}

export function wholeMap(plain: PlainMap): LoadedMap {
  return { ...plain, distances: buildDistanceTable(plain.places) };
}

export interface Job {
  /** A map, or the file to read it from. */
  source: PlainMap | string;
  /** Without it, the map is only read. */
  tables?: Fit & { cacheFolder: string };
}

/** The pieces are those of an `Outcome`. */
export type Report = { type: "progress"; share: number } | Piece;

export type Outcome =
  /** `map` is there if it was read from a file. */
  | {
      type: "done";
      map?: PlainMap;
      warnings: string[];
      built?: { space: ConfigurationSpaceData; tables: TableData };
    }
  | { type: "failed"; message: string; isBadInput: boolean };
