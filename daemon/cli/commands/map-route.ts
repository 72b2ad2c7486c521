import { pathLengthM } from "../../core/geometry/geometry.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { loadMap } from "../../site/map-file.ts";
import { routeOn } from "../../site/tables/floors.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { fitFor, mapTarget, parseGoal, parsePoint, RADIUS_OPTION } from "../map-target.ts";

export const command = defineCommand({
  operands: "[FILE]",
  count: [0, 1],
  options: {
    from: { value: "X,Y", help: "where the robot starts" },
    to: { value: "X,Y|PLACE", help: "a point, or a room or object to stop beside" },
    ...RADIUS_OPTION,
    ...CONFIG_OPTION,
    ...JSON_OPTION,
  },
  notes: ["With no route the status is 4."],
  example: "surefoot map route home.json --from 0,0 --to sofa",
  async run({ from, to, radius, config, json }, [file]) {
    if (from === undefined || to === undefined) throw new InputError("A route needs both --from and --to.");
    const target = mapTarget(file, config);
    const [start, fit] = [parsePoint("from", from), fitFor(target, radius)];
    const map = loadMap(target.file);
    for (const warning of map.warnings) warn(`Warning: ${warning}.`);
    const points = routeOn(map, fit, start, parseGoal(map, to));
    if (typeof points === "string") {
      if (json) printJson({ length_m: null, points: [], reason: points });
      warn(`There is no route to ${to}: ${points}.`);
      return EXIT.refused;
    }
    const lengthM = pathLengthM(points);
    if (json) printJson({ length_m: lengthM, points });
    else
      print(`${lengthM.toFixed(2)} m, by:`, ...points.map(({ x, y }) => `  ${x.toFixed(3)},${y.toFixed(3)}`));
    return EXIT.done;
  },
});
