import { placeLabel } from "../../core/world/places.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { loadMap } from "../../site/map-file.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { mapTarget } from "../map-target.ts";

export const command = defineCommand({
  operands: "[FILE]",
  count: [0, 1],
  options: { ...CONFIG_OPTION, ...JSON_OPTION },
  example: "surefoot map list home.json",
  async run({ config, json }, [file]) {
    const { document, places } = loadMap(mapTarget(file, config).file);
    if (json) {
      printJson(document);
      return EXIT.done;
    }
    const rows = [
      ...[...places.values()].map(({ id, isRoom, position, aliases, phrases }) => {
        const at = position ? ` at ${position.x.toFixed(2)},${position.y.toFixed(2)}` : "";
        const also = [...aliases, ...phrases].map((text) => `, also "${text}"`).join("");
        return [isRoom ? "room" : "object", id, `${placeLabel(places, id)}${at}${also}`];
      }),
      ...(document.zones ?? []).map((zone) => [
        "zone",
        zone.id,
        zone.kind === "speed" ? `up to ${zone.max_speed_mps} m/s` : "keep out",
      ]),
      ...(document.walls ?? []).map((wall) => ["wall", wall.id, wall.glass ? "glass" : "solid"]),
    ];
    const lines = rows.map(([kind = "", id = "", text]) => `${kind.padEnd(7)} ${id.padEnd(20)} ${text}`);
    print(
      ...(lines.length > 0 ? lines : ["The map names nothing yet. Add a place with `surefoot map mark`."]),
    );
    return EXIT.done;
  },
});
