// Which map a command means, and how a change to it is saved and put in force.
import { realpathSync } from "node:fs";
import { connect, type DaemonClient } from "../api/socket/client.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { stateFolderAt } from "../config/state-folder.ts";
import { defaultConfigFile } from "../config/yaml-file.ts";
import type { Point, Pose } from "../core/geometry/geometry.ts";
import type { MapEditInput } from "../core/world/edit-schema.ts";
import { sameName } from "../core/world/edits.ts";
import { MAP_LIMITS, type MapLayers } from "../core/world/map-schema.ts";
import { InputError, messageOf } from "../platform/input-error.ts";
import { print, printJson, warn } from "../platform/terminal.ts";
import type { LoadedMap } from "../site/map-file.ts";
import { editMap } from "../site/maps/edit-map.ts";
import { mapWarnings } from "../site/maps/warnings.ts";
import { checkSite } from "../site/site.ts";
import { DEFAULT_RADIUS_M, type Fit } from "../site/tables/floors.ts";
import { CONFIG_OPTION, EXIT, JSON_OPTION, parseNumbers } from "./command.ts";
import { effectLines } from "./wording.ts";

const MOST_RADIUS_M = 1.5;

export const EDIT_OPTIONS = {
  map: { value: "FILE", help: "the map to change; by default the config's" },
  ...CONFIG_OPTION,
  ...JSON_OPTION,
} as const;

export const RADIUS_OPTION = {
  radius: { value: "M", help: `of the robot; by default the config's, or ${DEFAULT_RADIUS_M}` },
} as const;

export interface MapTarget {
  file: string;
  /** The config that was named, or the default one if it uses this map. */
  config: Config | undefined;
  /** Whether that config's daemon drives on this map. */
  isInUse: boolean;
}

export function isSameFile(a: string, b: string): boolean {
  try {
    return realpathSync(a) === realpathSync(b);
  } catch {
    return false;
  }
}

function defaultConfigUsing(mapFile: string): Config | undefined {
  try {
    const config = loadConfig(defaultConfigFile());
    return isSameFile(config.map, mapFile) ? config : undefined;
  } catch (error) {
    // A map that is named can be worked on with no config at all.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function mapTarget(file: string | undefined, configFile: string | undefined): MapTarget {
  if (file === undefined) {
    const config = loadConfig(configFile ?? defaultConfigFile());
    return { file: config.map, config, isInUse: true };
  }
  const config = configFile === undefined ? defaultConfigUsing(file) : loadConfig(configFile);
  return { file, config, isInUse: config !== undefined && isSameFile(config.map, file) };
}

export function parsePoint(option: string, text: string): Point {
  const [x, y] = parseNumbers(option, "X,Y", text) as [number, number];
  if (Math.max(Math.abs(x), Math.abs(y)) <= MAP_LIMITS.extentM) return { x, y };
  throw new InputError(`--${option} is more than ${MAP_LIMITS.extentM} m from the map's origin.`);
}

export function parseAmount(option: string, text: string): number {
  const [amount] = parseNumbers(option, "one value", text) as [number];
  if (amount > 0) return amount;
  throw new InputError(`--${option} must be above zero.`);
}

/** The robot to check for: the config's, unless --radius says otherwise. */
export function fitFor({ config }: MapTarget, radius?: string): Fit {
  const usualM = config?.robot.radius_m ?? DEFAULT_RADIUS_M;
  const [radiusM = usualM] = radius === undefined ? [] : parseNumbers("radius", "M", radius);
  if (radiusM >= 0 && radiusM <= MOST_RADIUS_M) return { radiusM, zones: config?.policy.zones };
  throw new InputError(`--radius takes metres, from 0 to ${MOST_RADIUS_M}.`);
}

export type PlaceKind = "room" | "object" | "place";

/** The ids of the places that have this id or this name. */
export function idsNamed({ places }: LoadedMap, name: string, kind: PlaceKind): string[] {
  const fitting = [...places.values()].filter(
    (place) => kind === "place" || place.isRoom === (kind === "room"),
  );
  return fitting
    .filter((place) => sameName(place.type, name) || sameName(place.id, name))
    .map((place) => place.id);
}

/** An id wins over a name. */
export function idNamed(map: LoadedMap, name: string, kind: PlaceKind = "place"): string {
  const ids = idsNamed(map, name, kind);
  if (ids.includes(name)) return name;
  if (ids.length === 1) return ids[0] as string;
  if (ids.length > 1)
    throw new InputError(`More than one ${kind} is called "${name}". Give its id: ${ids.join(", ")}.`);
  throw new InputError(`The map has no ${kind} "${name}". \`surefoot map list\` shows what it has.`);
}

export function parseGoal(map: LoadedMap, text: string): Point | string {
  return text.includes(",") && idsNamed(map, text, "place").length === 0
    ? parsePoint("to", text)
    : idNamed(map, text);
}

/** The daemon that drives on this map, if one can be reached. The caller closes it. */
async function daemonOf({ config, isInUse }: MapTarget): Promise<DaemonClient | undefined> {
  if (!config || !isInUse) return undefined;
  return connect(stateFolderAt(config.state_dir).apiSocket).catch(() => undefined);
}

/** Gives whether a daemon took the map, and what to say of that. */
async function putInForce(target: MapTarget): Promise<[boolean, string[]]> {
  if (!target.isInUse) return [false, ["If a daemon runs on this map, run `surefoot reload`."]];
  const daemon = await daemonOf(target);
  if (!daemon)
    return [false, ["No daemon was reached. It reads the map when it starts, or on `surefoot reload`."]];
  try {
    return [true, ["The daemon has reloaded it.", ...effectLines(await daemon.call("reload", {}))]];
  } catch (error) {
    throw new Error(`The map is saved, but the daemon cannot drive on it: ${messageOf(error)}`);
  } finally {
    daemon.close();
  }
}

export interface Saving {
  edits?: MapEditInput[];
  layers?: MapLayers;
  closedIds?: string[];
  /** The map that the edits were worked out on. Its warnings are not repeated. */
  before?: LoadedMap;
  /** Warnings to give besides the map's own. */
  doubts?: string[];
  json: boolean | undefined;
  /** Takes the id that the last edit left. */
  summary(id: string): string;
}

export async function saveAndReload(target: MapTarget, saving: Saving): Promise<number> {
  const { edits, layers, closedIds, before, doubts = [], json, summary } = saving;
  const { file, config, isInUse } = target;
  const accept = (map: LoadedMap): void => {
    if (config && isInUse) checkSite(config, map, "With that edit, the config");
  };
  const { map, ids, backup } = editMap(file, { edits }, { layers, closedIds, accept });
  const [reloaded, lines] = await putInForce(target);
  const fit = fitFor(target);
  const all = [...new Set([...mapWarnings(map, fit), ...doubts])];
  const known = new Set(before && all.length > 0 ? mapWarnings(before, fit) : []);
  const warnings = all.filter((warning) => !known.has(warning));
  const id = ids.at(-1);
  if (json) printJson({ id, map_id: map.id, backup, reloaded, warnings });
  else
    print(backup ? `${summary(id ?? "")} The old map is ${backup}.` : "The map already says that.", ...lines);
  for (const warning of warnings) warn(`Warning: ${warning}.`);
  return EXIT.done;
}

/** From the running daemon. `otherwise` says how to do without. */
export class MapInTheMaking extends Error {}

export async function robotPose({ file, config, isInUse }: MapTarget, otherwise: string): Promise<Pose> {
  if (!config || !isInUse)
    throw new InputError(`Name the config whose robot drives on ${file} with --config. ${otherwise}`);
  const daemon = await connect(stateFolderAt(config.state_dir).apiSocket).catch((error) => {
    throw new Error(`${messageOf(error)} ${otherwise}`);
  });
  const { pose, poseTrusted, state, inputs, mapping } = await daemon
    .call("status", {})
    .finally(() => daemon.close());
  if (!poseTrusted || inputs.some(({ source, problem }) => source === "position" && problem)) {
    throw new Error(`The robot does not know where it is: \`surefoot status\` says what to do. ${otherwise}`);
  }
  if (mapping)
    throw new MapInTheMaking(`A map is being made, and may yet shift. Save it first. ${otherwise}`);
  if (state === "moving") throw new Error("The robot is moving. Mark the place once it stands still.");
  const [x, y, heading] = [pose.x, pose.y, pose.heading].map((value) => Number(value.toFixed(3)));
  return { x, y, heading } as Pose;
}
