import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import type { MapLayers } from "../../core/world/map-schema.ts";
import { InputError, validate } from "../../platform/input-error.ts";
import { asOwnerOf, writeWhole } from "../../platform/replace-file.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { readTextFile } from "../../platform/text-file.ts";
import { prepareMap } from "../../site/map-file.ts";
import { withKeys } from "../../site/maps/map-text.ts";
import { type Corrections, correctionsSchema, warningOf } from "../../site/maps/offers.ts";
import { readRosMap } from "../../site/maps/ros-map.ts";
import { filesOf, reviewFloorPlan, type Upload } from "../../site/maps/upload.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { mapTarget, parseAmount, saveAndReload } from "../map-target.ts";

const EMPTY_MAP = '{\n  "rooms": [],\n  "objects": []\n}\n';

/** Relative, so that the map can move with its pictures, unless the file is far off and was named in full. */
function pathFrom(folder: string, file: string): string {
  // Between real folders, since ".." from a linked one leads somewhere else.
  const path = relative(realpathSync(folder), join(realpathSync(dirname(file)), basename(file)));
  return isAbsolute(file) && path.startsWith("../../") ? file : path;
}

/** The user's own files stay as they are. Gives the copy's YAML, relative to the map. */
function writeCorrectedCopy(upload: Upload, mapFile: string): string | undefined {
  const [folder, copies] = [dirname(mapFile), filesOf(upload, mapFile)];
  for (const [name, content] of copies) asOwnerOf(folder, () => writeWhole(join(folder, name), content));
  return copies.at(-1)?.[0];
}

export const command = defineCommand({
  operands: "ROS.yaml -o FILE",
  count: [1, 1],
  options: {
    output: { short: "o", value: "FILE", help: "the map to write" },
    keepout: { value: "ROS.yaml", help: "a keep-out mask" },
    speed: { value: "ROS.yaml", help: "a speed mask" },
    invert: { help: "swap dark and light, for light walls on a dark floor" },
    "occupied-thresh": { value: "SHARE", help: "the darkness, up to 1, from which a cell is a wall" },
    "keep-unknown": { help: "keep the grey of unseen space from being floor" },
    "clear-specks": { help: "make floor of tiny unknown patches in open floor" },
    ...CONFIG_OPTION,
    ...JSON_OPTION,
  },
  notes: [
    "The map refers to the ROS files where they are. A map that exists keeps its places, and gets the new floor plan.",
    "A warning names the option that corrects it. The map then refers to a corrected copy, which is saved beside it.",
  ],
  example: "surefoot map import maps/office.yaml -o office.json",
  async run({ output, keepout, speed, config, json, ...flags }, [floorPlan = ""]) {
    if (output === undefined) throw new InputError("Name the map to write with -o FILE.");
    const threshold = flags["occupied-thresh"];
    const asked = {
      invert: flags.invert,
      occupiedThresh: threshold && parseAmount("occupied-thresh", threshold),
      keepUnknown: flags["keep-unknown"],
      clearSpecks: flags["clear-specks"],
    };
    const corrections: Corrections = validate(correctionsSchema, asked, "The correction");
    const original = readRosMap(floorPlan);
    const image = readFileSync(original.pictureFile, "base64");
    const upload = { yaml: readTextFile(floorPlan), image, ...corrections };
    const { grid, offers } = reviewFloorPlan(upload);
    const folder = dirname(output);
    const given = Object.entries({ floor_plan: floorPlan, keepout_mask: keepout, speed_mask: speed }).flatMap(
      ([key, file]) => (file === undefined ? [] : [[key, file] as const]),
    );
    // A bad mask is refused before anything is written.
    if (given.length > 1) prepareMap({ rooms: [], objects: [], ...Object.fromEntries(given) });
    mkdirSync(folder, { recursive: true });
    const layers: MapLayers = Object.fromEntries(given.map(([key, file]) => [key, pathFrom(folder, file)]));
    const isCopied = Object.values(corrections).some(Boolean);
    if (isCopied) layers.floor_plan = writeCorrectedCopy(upload, output);
    const doubts = [...(isCopied ? original.warnings : []), ...offers.map(warningOf)];
    if (existsSync(output)) {
      const summary = (): string => `${output} has the new floor plan, and keeps its places.`;
      return saveAndReload(mapTarget(output, config), { layers, doubts, json, summary });
    }
    const map = prepareMap({ rooms: [], objects: [], ...layers }, output, realpathSync(folder));
    const warnings = [...new Set([...map.warnings, ...doubts])];
    asOwnerOf(folder, () => writeWhole(output, withKeys(EMPTY_MAP, { ...layers })));
    if (json) printJson({ warnings });
    else {
      print(
        `Wrote ${output}, with a floor plan of ${grid.columns} by ${grid.rows} cells of ${grid.cellM} m.`,
        "Draw it with `surefoot map show`, and name its places with `surefoot map mark`.",
      );
    }
    for (const warning of warnings) warn(`Warning: ${warning}.`);
    return EXIT.done;
  },
});
