// The processes that work on a daemon's map. Each kind of work has its own, so that none waits for a slower kind.
import { join } from "node:path";
import { type Config, loadConfig } from "../config/config.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { programBeside } from "../platform/child.ts";
import { type Progress, Worker } from "../platform/worker.ts";
import type { MapJobs } from "./jobs.ts";
import { type LoadedMap, plainMap, wholeMap } from "./map-file.ts";
import { StaleMapError } from "./maps/edit-map.ts";
import type { Upload } from "./maps/upload.ts";
import { placeWarnings } from "./maps/warnings.ts";
import { assembleSite, checkSite, fitOf, type Site } from "./site.ts";
import { DEFAULT_RADIUS_M, type Fit } from "./tables/floors.ts";
import { type RoutedMap, tablesOf, withTables } from "./tables/routed-map.ts";
import { userTableFolder } from "./tables/table-cache.ts";

const program = programBeside(import.meta.url, "jobs");
const deadlineS = 300;
/** On open floor, checking this many costs less than starting a process. */
const FEW_PLACES = 100;

export interface TableOptions extends Partial<Fit> {
  /** By default, in the user's cache. */
  cacheFolder?: string;
  /** It is not called for tables that are in the cache. */
  onProgress?: Progress | undefined;
  /** Ends the process. */
  signal?: AbortSignal;
}

/** A process for one large job. It then ends, and so frees its memory. */
function oneOff(name: string, signal: AbortSignal | undefined): Worker<MapJobs> {
  const worker = new Worker<MapJobs>({ name, program, niceness: 10 });
  if (signal?.aborted) void worker.close();
  signal?.addEventListener("abort", () => void worker.close());
  return worker;
}

/** The tables come from the cache, or are built, in another process. */
export async function loadRoutedMap(map: LoadedMap, options: TableOptions = {}): Promise<RoutedMap> {
  if (!map.grid) return map;
  const { radiusM = DEFAULT_RADIUS_M, zones, cacheFolder = userTableFolder(), onProgress, signal } = options;
  const builder = oneOff("the process that builds the tables", signal);
  const job = { map: plainMap(map), fit: { radiusM, zones }, folder: cacheFolder };
  const { warnings, ...built } = await builder.run("tables", () => job, { onProgress });
  const tables = tablesOf({ ...built, grid: map.grid, radiusM, layout: job.map });
  return withTables({ ...map, warnings: [...new Set([...map.warnings, ...warnings])] }, tables);
}

/** For a daemon, which keeps its tables in the state folder. */
export function tablesFor(config: Config, map: LoadedMap, options: TableOptions): Promise<RoutedMap> {
  return loadRoutedMap(map, { ...fitOf(config), cacheFolder: join(config.state_dir, "tables"), ...options });
}

/** Each result is kept for as long as what it was made from. A failure is not. */
function once<Key extends object, Result>(
  results: WeakMap<Key, Promise<Result>>,
  key: Key,
  make: () => Promise<Result>,
): Promise<Result> {
  const result = results.get(key) ?? make();
  results.set(key, result);
  result.catch(() => results.delete(key));
  return result;
}

export class MapWorkers {
  /** It stays, since a saved zone must bind sooner than a process can start. */
  readonly reader: Worker<MapJobs> = new Worker<MapJobs>({
    name: "the process that reads the map",
    program,
    deadlineS: 60,
    idleS: Infinity,
    // Its successor learns the pictures now, or else the next save would hold the trip while it did.
    onLost: (hadWorked) => void (hadWorked && this.read(this.file).catch(() => {})),
  });
  readonly writer = new Worker<MapJobs>({
    name: "the process that saves the map",
    program,
    niceness: 10,
    deadlineS,
    errors: [StaleMapError],
  });
  private readonly helper = new Worker<MapJobs>({
    name: "the process that draws the map",
    program,
    niceness: 10,
    deadlineS,
    // The console asks for the warnings, and then for the picture.
    idleS: 1,
  });
  private file = "";
  private readonly pictures = new WeakMap<OccupancyGrid, Promise<Uint8Array>>();
  private readonly doubts = new WeakMap<LoadedMap, Promise<string[]>>();

  async read(file: string, beforePictures?: () => void): Promise<LoadedMap> {
    this.file = file;
    return wholeMap(
      await this.reader.run("read", () => file, { onProgress: beforePictures, isUrgent: true }),
    );
  }

  /** The site that a daemon starts on. */
  async load(configFile: string, onProgress?: Progress): Promise<Site> {
    const config = loadConfig(configFile);
    const map = await this.read(config.map);
    checkSite(config, map, configFile);
    return assembleSite(config, await tablesFor(config, map, { onProgress }));
  }

  /** What is doubtful in a map's places, as far as that shows with no search of its floor. */
  warnings(map: LoadedMap): Promise<string[]> {
    return once(this.doubts, map, () => this.helper.run("warnings", () => ({ map: plainMap(map) })));
  }

  /** The same, with the places that the robot cannot reach. It takes as much memory as the tables do. */
  async check({ map, config }: Site, signal: AbortSignal): Promise<string[]> {
    const fit = fitOf(config);
    if (!map.grid && map.places.size <= FEW_PLACES) return placeWarnings(map, fit);
    return oneOff("the process that checks the map", signal).run("warnings", () => ({
      map: plainMap(map),
      fit,
    }));
  }

  /** As a PNG. */
  picture(floorPlan: OccupancyGrid): Promise<Uint8Array> {
    return once(this.pictures, floorPlan, () => this.helper.run("picture", () => floorPlan));
  }

  /** How a ROS map would be read. It saves nothing. */
  preview(upload: Upload): Promise<ReturnType<MapJobs["preview"]>> {
    return this.helper.run("preview", () => upload);
  }

  async close(): Promise<void> {
    await Promise.all([this.reader, this.writer, this.helper].map((worker) => worker.close()));
  }
}
