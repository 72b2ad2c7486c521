// The slow work on maps, which `background.ts` runs apart from the daemon.
import type { Config } from "../../config/config.ts";
import { loadMap } from "../map-file.ts";
import { checkSite, fitOf } from "../site.ts";
import { editMap, type MapChange } from "./edit-map.ts";
import { gridPng, previewFloorPlan } from "./upload.ts";
import { mapWarnings } from "./warnings.ts";

export interface Saved {
  mapId: string;
  /** For each edit, the id that the edited thing now has. */
  ids: (string | undefined)[];
  /** Those that the edit itself gave rise to, and the pictures'. */
  warnings: string[];
}

function save({
  config,
  change,
  closedIds,
}: {
  config: Config;
  change: MapChange;
  closedIds: string[];
}): Saved {
  const { map, ids } = editMap(config.map, change, {
    closedIds,
    accept: (edited) => checkSite(config, edited, "With that edit, the config"),
  });
  return { mapId: map.id, ids, warnings: map.warnings };
}

/** Apart from the save, since searching a large floor takes seconds that the reload must not wait for. */
function check(config: Config): string[] {
  return mapWarnings(loadMap(config.map), fitOf(config));
}

export const JOBS = { save, check, preview: previewFloorPlan, picture: gridPng };

export type JobName = keyof typeof JOBS;
export type JobOutcome = { result: unknown } | { error: string; kind: "stale" | "input" | "other" };
