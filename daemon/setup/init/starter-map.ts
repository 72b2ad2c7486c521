import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readTextFile } from "../../platform/text-file.ts";
import { loadMap, prepareMap } from "../../site/map-file.ts";
import { withKeys } from "../../site/maps/map-text.ts";
import { speckOffers, warningOf } from "../../site/maps/offers.ts";
import { readRosMap } from "../../site/maps/ros-map.ts";
import { filesOf } from "../../site/maps/upload.ts";
import { askUntilValid, type Dialogue } from "../dialogue.ts";
import { layoutUnder } from "../service/layout.ts";

const EMPTY_MAP = `// The places that the robot can be sent to, in metres. docs/reference/map-format.md has the format.
{
  "rooms": [],
  "objects": [
    // { "id": "desk", "type": "desk", "position": { "x": 2, "y": 0 } }
  ]
}
`;

/** Throws an InputError unless the file is a ROS map that loads. */
export function checkedFloorPlan(file: string): string {
  prepareMap({ rooms: [], objects: [], floor_plan: file }, "The floor plan");
  return file;
}

export function askForFloorPlan(dialogue: Dialogue): Promise<string | undefined> {
  const question = "A ROS map to use as the floor plan (its .yaml file, or Enter for none)?";
  return askUntilValid(dialogue, question, (file) => (file === "" ? undefined : checkedFloorPlan(file)));
}

/** The service may write only in maps/, so its map goes there. One that is already beside the config is kept. */
export function defaultMapPath(configFile: string, stateDir: unknown): string {
  const [service, folder] = [layoutUnder("/"), dirname(configFile)];
  const isService = folder === dirname(service.config) || resolve(folder, String(stateDir)) === service.state;
  return isService && !existsSync(join(folder, "map.json")) ? "maps/map.json" : "map.json";
}

/** Gives the text of a map with no places. The floor plan is copied beside it, as the service cannot see home folders. */
export function starterMap(mapFile: string, floorPlan: string | undefined): string {
  if (floorPlan === undefined) return EMPTY_MAP;
  const image = readFileSync(readRosMap(floorPlan).pictureFile, "base64");
  const copies = filesOf({ yaml: readTextFile(floorPlan), image }, mapFile);
  for (const [name, content] of copies) writeFileSync(join(dirname(mapFile), name), content, { flush: true });
  return withKeys(EMPTY_MAP, { floor_plan: copies.at(-1)?.[0] });
}

/** What `map import` would have said of its floor plan. */
export function starterMapWarnings(mapFile: string): string[] {
  const { warnings, floorPlan } = loadMap(mapFile);
  return [...warnings, ...(floorPlan ? speckOffers(floorPlan).map(warningOf) : [])];
}
