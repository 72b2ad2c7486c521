import { type Config, loadConfig } from "../config/config.ts";
import type { Domain } from "../core/gate/snapshot.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { fingerprint } from "../platform/fingerprint.ts";
import { InputError, problemsError } from "../platform/input-error.ts";
import { type LoadedMap, loadMap, mapForRobot } from "./map-file.ts";
import { loadRosMap } from "./maps/ros-map.ts";
import type { Fit } from "./tables/floors.ts";
import { type RoutedMap, routedMap } from "./tables/routed-map.ts";

/** A config and its map, checked against each other. A reload replaces the whole of it. */
export interface Site {
  configId: string;
  config: Config;
  map: RoutedMap;
  domain: Domain;
}

/** A misspelt id in `deny` would forbid nothing, so every id must be on the map. */
function mismatches({ policy, robot }: Config, map: LoadedMap): string[] {
  const unknownPlaces = (["allow", "deny"] as const).flatMap((list) =>
    (policy.places[list] ?? [])
      .filter((id) => !map.places.has(id))
      .map((id) => `policy.places.${list}: the map has no room or object "${id}"`),
  );
  const stallingZones = [...(map.document.zones ?? []), ...policy.zones]
    .filter((zone) => zone.kind === "speed" && zone.max_speed_mps < robot.min_speed_mps)
    .map((zone) => `robot.min_speed_mps: above the speed limit of the zone "${zone.id}"`);
  const home = policy.home?.place;
  const unknownHome =
    home === undefined || map.places.has(home)
      ? []
      : [`policy.home.place: the map has no room or object "${home}"`];
  return [...unknownPlaces, ...unknownHome, ...stallingZones];
}

export function checkSite(config: Config, map: LoadedMap, source = "The config"): void {
  const problems = mismatches(config, map);
  if (problems.length > 0) throw problemsError(source, problems);
}

export function fitOf({ robot, policy }: Config): Fit {
  return { radiusM: robot.radius_m, zones: policy.zones };
}

export function assembleSite(config: Config, map: RoutedMap): Site {
  const { policy, robot, calibration, decision } = config;
  const domain: Domain = {
    mapId: map.id,
    map: mapForRobot(map, robot),
    grid: map.grid,
    // The thresholds decide what is proposed, so a change to them is a change of policy.
    policyId: fingerprint([policy, decision]),
    policy,
    calibrationId: fingerprint([robot, calibration]),
    calibratedAtMs: calibration.date === undefined ? null : Date.parse(calibration.date),
    robot,
  };
  return { configId: fingerprint(config), config, map, domain };
}

/** Joins a config and a map as they are. Files go through `loadSite`, which also compares them. */
export function siteOf(config: Config, map: LoadedMap): Site {
  return assembleSite(config, routedMap(map, fitOf(config)));
}

/** Any tables are built in this process, when they are first needed. */
export function loadSite(configFile: string): Site {
  const config = loadConfig(configFile);
  const map = loadMap(config.map);
  checkSite(config, map, configFile);
  return siteOf(config, map);
}

/** The walls round a simulated robot, where its config gives it others than the map's. */
export function simulatedWorld({ driver }: Config): OccupancyGrid | undefined {
  if (!("world" in driver) || !driver.world) return undefined;
  return /\.ya?ml$/i.test(driver.world) ? loadRosMap(driver.world) : loadMap(driver.world).lidarGrid;
}

/** Whether one's tables serve the other. They are built round the policy's keep-out zones too. */
export function hasSameFloor(one: Site, other: Site): boolean {
  const keyOf = ({ map, config }: Site): string =>
    fingerprint([map.id, config.policy.zones.filter((zone) => zone.kind === "keepout")]);
  return keyOf(one) === keyOf(other);
}

/** The sections that differ and that the running processes were started with. */
export function changesNeedingRestart(running: Config, next: Config): string[] {
  const sections = [
    "state_dir",
    "listen",
    "http",
    "mqtt",
    "speech",
    "driver",
    "lidar",
    "robot",
    "inputs",
    "model",
  ] as const;
  return sections.filter((key) => JSON.stringify(running[key]) !== JSON.stringify(next[key]));
}

export function checkReload(running: Config, next: Config): void {
  const fixed = changesNeedingRestart(running, next);
  if (fixed.length > 0)
    throw new InputError(`A change to ${fixed.join(", ")} needs a restart. Nothing was reloaded.`);
}
