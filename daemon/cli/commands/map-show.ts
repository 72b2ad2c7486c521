import { writeFileSync } from "node:fs";
import { extname, parse } from "node:path";
import { pathLengthM } from "../../core/geometry/geometry.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { loadMap, mapForRobot } from "../../site/map-file.ts";
import { sketchOf } from "../../site/maps/sketch.ts";
import { sketchPng, sketchSvg } from "../../site/maps/sketch-formats.ts";
import { routeOn } from "../../site/tables/floors.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { fitFor, isSameFile, mapTarget, parseGoal, parsePoint, RADIUS_OPTION } from "../map-target.ts";

/** A picture shows where the speed zones are, and not their limits. */
const ANY_SPEED = { min_speed_mps: 0, max_speed_mps: 1 };

export const command = defineCommand({
  operands: "[FILE]",
  count: [0, 1],
  options: {
    output: {
      short: "o",
      value: "FILE",
      help: "an .svg or a .png; by default the map's name with .svg, here",
    },
    from: { value: "X,Y", help: "where a route starts" },
    to: { value: "X,Y|PLACE", help: "where it ends" },
    ...RADIUS_OPTION,
    ...CONFIG_OPTION,
    ...JSON_OPTION,
  },
  notes: ["Keep-out zones are red, speed zones amber, and the route blue. With no route the status is 4."],
  example: "surefoot map show home.json --from 0,0 --to sofa -o home.svg",
  async run({ output: given, from, to, radius, config, json }, [file]) {
    const target = mapTarget(file, config);
    const output = given ?? `${parse(target.file).name}.svg`;
    const format = extname(output).toLowerCase();
    if (format !== ".svg" && format !== ".png")
      throw new InputError(`The picture must be an .svg or a .png, not ${output}.`);
    if ((from === undefined) !== (to === undefined))
      throw new InputError("A route needs both --from and --to.");
    const map = loadMap(target.file);
    if (map.pictureFiles.some((picture) => isSameFile(picture, output))) {
      throw new InputError(`${output} is part of the map. Name another file with -o.`);
    }
    const fit = fitFor(target, radius);
    const route =
      from !== undefined && to !== undefined
        ? routeOn(map, fit, parsePoint("from", from), parseGoal(map, to))
        : [];
    const points = typeof route === "string" ? [] : route;
    const { zones = [], ...drawn } = mapForRobot(map, ANY_SPEED);
    const sketch = sketchOf({ ...drawn, zones: [...zones, ...(fit.zones ?? [])] }, map.grid, points);
    writeFileSync(output, format === ".png" ? sketchPng(sketch) : sketchSvg(sketch));
    if (json) printJson({ file: output, places: sketch.placeIds });
    else {
      const withRoute = points.length > 0 ? `, with a route of ${pathLengthM(points).toFixed(1)} m` : "";
      const legend = format === ".png" ? sketch.placeIds.map((id, index) => `  ${index + 1}. ${id}`) : [];
      print(`Drew ${output}${withRoute}.`, ...legend);
    }
    if (typeof route !== "string") return EXIT.done;
    warn(`There is no route to ${to}: ${route}.`);
    return EXIT.refused;
  },
});
