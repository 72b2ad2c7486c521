// The slow work on maps. This is the program of each process in `workers.ts`.
import type { Config } from "../config/config.ts";
import { applyEdit } from "../core/world/edits.ts";
import { type Progress, serveJobs } from "../platform/worker.ts";
import {
  deflatedCellsOf,
  type LoadedMap,
  loadMap,
  type PlainMap,
  plainMap,
  wholeMap,
  withEditedDocument,
} from "./map-file.ts";
import { editMap, type MapChange, mapChangeSchema } from "./maps/edit-map.ts";
import { gridPng, previewFloorPlan } from "./maps/upload.ts";
import { placeWarnings } from "./maps/warnings.ts";
import { checkSite } from "./site.ts";
import type { Fit } from "./tables/floors.ts";
import { cachedTables } from "./tables/table-cache.ts";

/** The map that this process read last. Most saves keep its pictures. */
let known: LoadedMap | undefined;

/** Reports progress only if it has pictures to read, which takes far longer than the rest. */
function read(file: string, progress: Progress): PlainMap {
  known = loadMap(file, { known, beforePictures: () => progress(0) });
  return { ...plainMap(known), deflatedCells: deflatedCellsOf(known) };
}

/** The map as a save will leave it. Undefined if it was made on another map. */
function foresee({ file, change }: { file: string; change: MapChange }): PlainMap | undefined {
  const { edits, baseMapId } = mapChangeSchema.parse(change);
  known ??= loadMap(file);
  if ((baseMapId ?? known.id) !== known.id) return undefined;
  const edited = edits.reduce((document, edit) => applyEdit(document, edit).map, known.document);
  return plainMap(withEditedDocument(known, edited));
}

export interface Written {
  mapId: string;
  /** For each edit, the id that the edited thing now has. */
  ids: (string | undefined)[];
  /** Those that the edit itself gave rise to, and the pictures'. */
  warnings: string[];
}

function write(job: { config: Config; change: MapChange; closedIds: string[] }): Written {
  const { config, change, closedIds } = job;
  const { map, ids } = editMap(config.map, change, {
    closedIds,
    accept: (edited) => checkSite(config, edited, "With that edit, the config"),
  });
  return { mapId: map.id, ids, warnings: map.warnings };
}

const JOBS = {
  read,
  foresee,
  write,
  tables: ({ map, fit, folder }: { map: PlainMap; fit: Fit; folder: string }, progress: Progress) =>
    cachedTables(wholeMap(map), fit, folder, progress),
  warnings: ({ map, fit }: { map: PlainMap; fit?: Fit }) => placeWarnings(wholeMap(map), fit),
  preview: previewFloorPlan,
  picture: (grid: Parameters<typeof gridPng>[0]): Uint8Array => gridPng(grid),
};

export type MapJobs = typeof JOBS;

serveJobs(JOBS);
