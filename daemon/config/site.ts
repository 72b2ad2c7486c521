import type { Domain } from "../core/gate/snapshot.ts";
import { type Config, loadConfig } from "./config.ts";
import { fingerprint } from "./fingerprint.ts";
import { problemsError } from "./input-error.ts";
import { type LoadedMap, loadMap } from "./map-file.ts";

/** A config and its map, checked against each other. A reload replaces the whole of it. */
export interface Site {
  configId: string;
  config: Config;
  map: LoadedMap;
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
  return [...unknownPlaces, ...stallingZones];
}

/** Joins a config and a map as they are. Files go through `loadSite`, which also compares them. */
export function siteOf(config: Config, map: LoadedMap): Site {
  const { policy, robot, calibration, decision } = config;
  const domain: Domain = {
    mapId: map.id,
    map: map.document,
    // The thresholds decide what is proposed, so a change to them is a change of policy.
    policyId: fingerprint([policy, decision]),
    policy,
    calibrationId: fingerprint([robot, calibration]),
    calibratedAtMs: calibration.date === undefined ? null : Date.parse(calibration.date),
    robot,
  };
  return { configId: fingerprint(config), config, map, domain };
}

export function loadSite(configFile: string): Site {
  const config = loadConfig(configFile);
  const map = loadMap(config.map);
  const problems = mismatches(config, map);
  if (problems.length > 0) throw problemsError(configFile, problems);
  return siteOf(config, map);
}

/** The sections that differ and that the running processes were started with. */
export function changesNeedingRestart(running: Config, next: Config): string[] {
  const sections = ["state_dir", "listen", "driver", "robot", "inputs", "model"] as const;
  return sections.filter((key) => JSON.stringify(running[key]) !== JSON.stringify(next[key]));
}
