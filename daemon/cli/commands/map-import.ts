import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import type { MapLayers } from "../../core/world/map-schema.ts";
import { InputError } from "../../platform/input-error.ts";
import { asOwnerOf, writeWhole } from "../../platform/replace-file.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { prepareMap } from "../../site/map-file.ts";
import { withKeys } from "../../site/maps/map-text.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { mapTarget, saveAndReload } from "../map-target.ts";

const EMPTY_MAP = '{\n  "rooms": [],\n  "objects": []\n}\n';

/** Relative, so that the map can move with its pictures, unless the file is far off and was named in full. */
function pathFrom(folder: string, file: string): string {
  // Between real folders, since ".." from a linked one leads somewhere else.
  const path = relative(realpathSync(folder), join(realpathSync(dirname(file)), basename(file)));
  return isAbsolute(file) && path.startsWith("../../") ? file : path;
}

export const command = defineCommand({
  operands: "ROS.yaml -o FILE",
  count: [1, 1],
  options: {
    output: { short: "o", value: "FILE", help: "the map to write" },
    keepout: { value: "ROS.yaml", help: "a keep-out mask" },
    speed: { value: "ROS.yaml", help: "a speed mask" },
    ...CONFIG_OPTION,
    ...JSON_OPTION,
  },
  notes: [
    "The map refers to the ROS files where they are. A map that exists keeps its places, and gets the new floor plan.",
  ],
  example: "surefoot map import maps/office.yaml -o office.json",
  async run({ output, keepout, speed, config, json }, [floorPlan]) {
    if (output === undefined) throw new InputError("Name the map to write with -o FILE.");
    const given = Object.entries({ floor_plan: floorPlan, keepout_mask: keepout, speed_mask: speed }).flatMap(
      ([key, file]) => (file === undefined ? [] : [[key, file] as const]),
    );
    const { warnings, floorPlan: grid } = prepareMap({
      rooms: [],
      objects: [],
      ...Object.fromEntries(given),
    });
    mkdirSync(dirname(output), { recursive: true });
    const layers: MapLayers = Object.fromEntries(
      given.map(([key, file]) => [key, pathFrom(dirname(output), file)]),
    );
    if (existsSync(output)) {
      const summary = (): string => `${output} has the new floor plan, and keeps its places.`;
      return saveAndReload(mapTarget(output, config), { layers, json, summary });
    }
    asOwnerOf(dirname(output), () => writeWhole(output, withKeys(EMPTY_MAP, { ...layers })));
    if (json) printJson({ warnings });
    else {
      print(
        `Wrote ${output}, with a floor plan of ${grid?.columns} by ${grid?.rows} cells of ${grid?.cellM} m.`,
        "Draw it with `surefoot map show`, and name its places with `surefoot map mark`.",
      );
    }
    for (const warning of warnings) warn(`Warning: ${warning}.`);
    return EXIT.done;
  },
});
