import { fork } from "node:child_process";
import { setPriority } from "node:os";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { ConfigurationSpace } from "../../core/planner/configuration-space.ts";
import { Tables } from "../../core/planner/tables.ts";
import { InputError } from "../../platform/input-error.ts";
import type { LoadedMap } from "../map-file.ts";
import { configurationSpaceOf, DEFAULT_RADIUS_M, type Fit } from "./floors.ts";
import { joiner } from "./pieces.ts";
import { type Job, type Outcome, type PlainMap, plainMap, type Report, wholeMap } from "./protocol.ts";
import { userTableFolder } from "./table-cache.ts";

const BUILDER = fileURLToPath(new URL(`./builder${extname(import.meta.url)}`, import.meta.url));
/** Built code needs none of its caller's flags, and a loader among them would double its start. */
const BUILDER_FLAGS = extname(BUILDER) === ".ts" ? process.execArgv : [];
const BUILDER_NICENESS = 10;

/** A map for one size of robot. Where it has walls, its `distances` are travel distances. */
export interface RoutedMap extends LoadedMap {
  tables?: Tables;
}

function withTables(map: LoadedMap, tables: Tables | undefined): RoutedMap {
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

export interface LoadOptions extends Partial<Fit> {
  /** By default, in the user's cache. */
  cacheFolder?: string;
  /** From 0 to 1. It is not called for tables that are in the cache. */
  onProgress?: (share: number) => void;
  /** Ends the process. */
  signal?: AbortSignal;
}

function runBuilder(job: Job, { onProgress, signal }: LoadOptions): Promise<Outcome & { type: "done" }> {
  signal?.throwIfAborted();
  const child = fork(BUILDER, {
    execArgv: BUILDER_FLAGS,
    signal,
    killSignal: "SIGKILL",
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  return new Promise((resolve, reject) => {
    const join = joiner<Outcome>();
    child.on("message", (report: Report) => {
      if (report.type === "progress") return onProgress?.(report.share);
      const outcome = join(report);
      if (outcome?.type === "done") resolve(outcome);
      else if (outcome)
        reject(outcome.isBadInput ? new InputError(outcome.message) : new Error(outcome.message));
    });
    child.on("error", reject);
    child.on("close", (status, killedBy) => {
      const cause = killedBy ?? `status ${status}`;
      reject(
        new Error(
          `The process that reads the map and builds its tables ended with ${cause}. Is memory short?`,
        ),
      );
    });
    child.on("spawn", () => {
      // A send fails only if the process has ended, which "close" reports.
      child.send(job, () => {});
      try {
        setPriority(child.pid as number, BUILDER_NICENESS);
      } catch {
        // It is already nicer than that.
      }
    });
  });
}

/** Takes a map or its file. The tables come from the cache, or are built, in another process. */
export async function loadRoutedMap(
  source: LoadedMap | string,
  options: LoadOptions = {},
): Promise<RoutedMap> {
  if (typeof source !== "string" && !source.grid) return source;
  const { radiusM = DEFAULT_RADIUS_M, zones, cacheFolder = userTableFolder() } = options;
  const given = typeof source === "string" ? source : plainMap(source);
  const done = await runBuilder({ source: given, tables: { radiusM, zones, cacheFolder } }, options);
  const map = (done.map ?? given) as PlainMap;
  const space = map.grid && done.built && new ConfigurationSpace(map.grid, radiusM, done.built.space);
  const whole = wholeMap({ ...map, warnings: [...new Set([...map.warnings, ...done.warnings])] });
  return withTables(whole, space && new Tables(space, whole, done.built?.tables));
}

/** Decoding a large floor plan or mask in the supervisor would hold up motion's lease. */
export async function readMapInBackground(file: string, signal: AbortSignal): Promise<LoadedMap> {
  return wholeMap((await runBuilder({ source: file }, { signal })).map as PlainMap);
}
