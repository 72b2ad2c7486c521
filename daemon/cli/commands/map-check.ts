import { loadMap } from "../../config/map-file.ts";
import { defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { print, printJson } from "../terminal.ts";

export const command = defineCommand({
  operands: "FILE",
  count: [1, 1],
  options: JSON_OPTION,
  notes: ["Every error is listed at once, by its key."],
  example: "surefoot map check home.json",
  async run({ json }, [file = ""]) {
    const { id, document, places } = loadMap(file);
    const warnings = [...places.values()].flatMap((place) => {
      if (!place.position)
        return `the room "${place.id}" has no position, outline or objects, so it cannot be driven to`;
      return place.roomId === undefined && document.rooms.length > 0 ? `"${place.id}" is in no room` : [];
    });
    const counts = {
      rooms: document.rooms.length,
      objects: document.objects.length,
      zones: document.zones?.length ?? 0,
    };
    if (json) printJson({ id, ...counts, warnings });
    else {
      const contents = Object.entries(counts).map(([name, count]) => `${name}: ${count}`);
      print(
        `The map is valid (${contents.join(", ")}; id ${id}).`,
        ...warnings.map((warning) => `Warning: ${warning}.`),
      );
    }
    return EXIT.done;
  },
});
