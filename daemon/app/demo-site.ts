import { readFileSync, writeFileSync } from "node:fs";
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

const DOCKED = { x: -0.72, y: 0.4, heading: Math.PI };

/** People, doors that close, a small battery and a dock. The living room has another way in, and the kitchen has none. */
export const BUSY_DAY = {
  driver: {
    kind: "simulator",
    start: DOCKED,
    people: 3,
    doors: [
      { from: { x: 1, y: -0.4 }, to: { x: 1, y: 0.7 }, open_s: 60, closed_s: 120 },
      { from: { x: -0.55, y: -2 }, to: { x: 0.55, y: -2 }, open_s: 240, closed_s: 90 },
    ],
    battery: { capacity_wh: 3 },
    dock: DOCKED,
  },
  lidar: { kind: "simulator" },
  robot: { ...DEMO_CONFIG.robot, tray: true },
  policy: {
    battery: { full_v: 12.6, empty_v: 9.9, range_m: 150 },
    dock: { idle_s: 60, charge_s: 270 },
    recovery: { attempts: 6 },
    carrying: { hand_over: true },
    rounds: [{ name: "evening round", stops: ["stove", "sofa", "desk"], wait_s: 5 }],
  },
};

/** A robot with no map, in a world that has the home's walls. It explores faster than a real one should. */
export const UNMAPPED = {
  driver: { kind: "simulator", world: HOME_FILE, people: 1 },
  lidar: { kind: "simulator" },
  policy: { mapping: { speed_mps: 0.4 } },
};

/** Writes the built-in home, and a config for a simulated robot in it. Gives the config's file. */
export function writeDemoSite(folder: string, sections: object, hasMap = true): string {
  const configFile = join(folder, "surefoot.yaml");
  const map = hasMap ? readFileSync(HOME_FILE) : '{ "rooms": [], "objects": [] }\n';
  writeFileSync(join(folder, DEMO_CONFIG.map), map);
  writeFileSync(configFile, stringify({ ...DEMO_CONFIG, ...sections }));
  return configFile;
}
