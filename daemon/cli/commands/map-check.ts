import { print, printJson } from "../../platform/terminal.ts";
import { loadMap } from "../../site/map-file.ts";
import { mapWarnings } from "../../site/maps/warnings.ts";
import { checkSite } from "../../site/site.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { fitFor, mapTarget, RADIUS_OPTION } from "../map-target.ts";

export const command = defineCommand({
  operands: "[FILE]",
  count: [0, 1],
  options: {
    ...RADIUS_OPTION,
    strict: { help: "exit with status 2 on a warning too" },
    ...CONFIG_OPTION,
    ...JSON_OPTION,
  },
  notes: [
    "Every error is listed at once, by its key. An object in no room, or out of the robot's reach, is a warning.",
  ],
  example: "surefoot map check home.json",
  async run({ radius, strict, config, json }, [file]) {
    const target = mapTarget(file, config);
    const map = loadMap(target.file);
    if (target.config) checkSite(target.config, map, "With this map, the config");
    const { id, document, maskZones } = map;
    const warnings = mapWarnings(map, fitFor(target, radius));
    const counts = {
      rooms: document.rooms.length,
      objects: document.objects.length,
      zones: (document.zones?.length ?? 0) + maskZones.length,
    };
    if (json) printJson({ id, ...counts, warnings });
    else {
      const contents = Object.entries(counts).map(([name, count]) => `${name}: ${count}`);
      print(
        `The map is valid (${contents.join(", ")}; id ${id}).`,
        ...warnings.map((warning) => `Warning: ${warning}.`),
      );
    }
    return strict && warnings.length > 0 ? EXIT.badInput : EXIT.done;
  },
});
