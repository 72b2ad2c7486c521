import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { loadMap } from "../../site/map-file.ts";
import { defineCommand, EXIT } from "../command.ts";
import { withDaemon } from "../connection.ts";
import {
  EDIT_OPTIONS,
  idNamed,
  idsNamed,
  MapInTheMaking,
  mapTarget,
  parsePoint,
  robotPose,
  saveAndReload,
} from "../map-target.ts";

async function markOnMapSoFar(name: string, options: { config?: string; json?: boolean }): Promise<number> {
  await withDaemon(options, (daemon) => daemon.call("markWhileMapping", { name }));
  if (options.json) printJson({ marked: name });
  else print(`Marked "${name}" on the map that is being made.`);
  return EXIT.done;
}

export const command = defineCommand({
  operands: "NAME",
  count: [1, Infinity],
  options: {
    at: { value: "X,Y", help: "the position; by default, where the robot stands" },
    room: { value: "ROOM", help: "the room that it is in; by default, the one whose outline holds it" },
    "as-room": { help: "mark a room, not an object" },
    move: { help: "move the place that has this name" },
    another: { help: "add one more place with a name that is in use" },
    ...EDIT_OPTIONS,
  },
  notes: [
    "The robot stops about half a metre from an object, facing it, and at a room's own position.",
    "Without --at, it needs the running daemon.",
  ],
  example: 'surefoot map mark "coffee machine"',
  async run(options, words) {
    const { at, room, move, another, json } = options;
    const name = words.join(" ");
    const target = mapTarget(options.map, options.config);
    const before = loadMap(target.file);
    const namesakes = idsNamed(before, name, "place");
    if (move && another) throw new InputError("Give either --move or --another.");
    if (room !== undefined && options["as-room"])
      throw new InputError("A room cannot be in another: drop --room.");
    if (namesakes.length > 0 && !move && !another) {
      throw new InputError(
        `The map already has "${name}" (${namesakes.join(", ")}). Move it with --move, or add one more with --another.`,
      );
    }
    const roomId = room === undefined ? undefined : idNamed(before, room, "room");
    const spot =
      at === undefined
        ? await robotPose(target, "Or give the position with --at X,Y.").catch((error) => {
            if (!(error instanceof MapInTheMaking) || move || roomId || options["as-room"]) throw error;
          })
        : parsePoint("at", at);
    if (!spot) return markOnMapSoFar(name, options);
    const { x, y } = spot;
    const position = { x, y };
    const added: MapEditInput = options["as-room"]
      ? { op: "add-room", name, position }
      : { op: "add-object", name, position, roomId };
    const edit: MapEditInput = move ? { op: "move", id: idNamed(before, name), position, roomId } : added;
    const summary = (id: string): string => `Marked "${name}" [${id}] at ${position.x}, ${position.y}.`;
    return saveAndReload(target, { edits: [edit], before, json, summary });
  },
});
