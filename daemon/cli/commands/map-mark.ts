import { connect } from "../../api/socket/client.ts";
import { stateFolderAt } from "../../config/state-folder.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { loadMap } from "../../site/map-file.ts";
import { defineCommand } from "../command.ts";
import {
  EDIT_OPTIONS,
  idNamed,
  idsNamed,
  type MapTarget,
  mapTarget,
  parsePoint,
  saveAndReload,
} from "../map-target.ts";

const OR_AT = "Or give the position with --at X,Y.";

async function robotPosition({ file, config, isInUse }: MapTarget): Promise<Point> {
  if (!config || !isInUse)
    throw new InputError(`Name the config whose robot drives on ${file} with --config. ${OR_AT}`);
  const daemon = await connect(stateFolderAt(config.state_dir).apiSocket).catch((error) => {
    throw new Error(`${messageOf(error)} ${OR_AT}`);
  });
  const { pose, poseTrusted, state, inputs } = await daemon.call("status", {}).finally(() => daemon.close());
  if (!poseTrusted || inputs.some(({ source, problem }) => source === "position" && problem)) {
    throw new Error(`The robot does not know where it is: \`surefoot status\` says what to do. ${OR_AT}`);
  }
  if (state === "moving") throw new Error("The robot is moving. Mark the place once it stands still.");
  return { x: Number(pose.x.toFixed(3)), y: Number(pose.y.toFixed(3)) };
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
    const position = at === undefined ? await robotPosition(target) : parsePoint("at", at);
    const added: MapEditInput = options["as-room"]
      ? { op: "add-room", name, position }
      : { op: "add-object", name, position, roomId };
    const edit: MapEditInput = move ? { op: "move", id: idNamed(before, name), position, roomId } : added;
    const summary = (id: string): string => `Marked "${name}" [${id}] at ${position.x}, ${position.y}.`;
    return saveAndReload(target, { edits: [edit], before, json, summary });
  },
});
