// The planning process. It holds one site, and plans on no other.
import { serveJobs } from "../platform/worker.ts";
import { type PlainMap, wholeMap } from "../site/map-file.ts";
import type { Site } from "../site/site.ts";
import { type BuiltTables, tablesOf } from "../site/tables/routed-map.ts";
import { type Planned, planHere, type RouteRequest } from "./planner.ts";

/** A site as plain data. */
export interface SiteMessage extends Omit<Site, "map"> {
  map: PlainMap;
  /** While a saved map's tables are being built, the site has those of the map before. */
  tables: BuiltTables | "kept" | undefined;
}

let held: Site | undefined;

function use({ map, tables, ...rest }: SiteMessage): void {
  const kept = tables === "kept" ? held?.map.tables : undefined;
  held = undefined;
  if (tables === "kept" && !kept) throw new Error("The planner lacks the map's tables.");
  held = { ...rest, map: { ...wholeMap(map), tables: typeof tables === "object" ? tablesOf(tables) : kept } };
}

export interface PlanJob {
  /** Absent if the process holds it already. */
  site: SiteMessage | undefined;
  mapId: string;
  configId: string;
  /** Absent if the site is only to be made ready. */
  request: Omit<RouteRequest, "site"> | undefined;
}

function plan({ site, mapId, configId, request }: PlanJob): Planned | undefined {
  if (site) use(site);
  if (held?.map.id !== mapId || held.configId !== configId)
    throw new Error("The planner holds another map or config.");
  return request && planHere({ ...request, site: held });
}

const JOBS = { plan };

export type PlanningJobs = typeof JOBS;

serveJobs(JOBS);
