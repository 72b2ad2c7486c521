import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { packageFile } from "../platform/package-root.ts";

export const HOME_FILE: string = packageFile("daemon/cli/demo-home.json");

const DEMO_CONFIG = {
  map: "home.json",
  state_dir: "state",
  driver: { kind: "simulator" },
  robot: {
    radius_m: 0.17,
    wheel_radius_m: 0.033,
    track_width_m: 0.29,
    ticks_per_rev: 3436,
    max_speed_mps: 0.6,
  },
};

/** Writes the built-in home, and a config for a simulated robot in it. Gives the config's file. */
export function writeDemoSite(folder: string, sections: object): string {
  const configFile = join(folder, "surefoot.yaml");
  copyFileSync(HOME_FILE, join(folder, DEMO_CONFIG.map));
  writeFileSync(configFile, stringify({ ...DEMO_CONFIG, ...sections }));
  return configFile;
}
