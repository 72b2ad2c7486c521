import type { Pose } from "../../core/geometry/geometry.ts";
import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { InputError } from "../../platform/input-error.ts";
import { loadMap } from "../../site/map-file.ts";
import { defineCommand, parsePose } from "../command.ts";
import { EDIT_OPTIONS, idNamed, type MapTarget, mapTarget, robotPose, saveAndReload } from "../map-target.ts";

async function stopPoseOf(stop: string | undefined, target: MapTarget): Promise<Pose | null | undefined> {
  if (stop === "here") return robotPose(target, "Or give the pose with --stop X,Y,HEADING.");
  if (stop === "beside") return null;
  return stop === undefined ? undefined : parsePose("stop", stop);
}

export const command = defineCommand({
  operands: "PLACE",
  count: [1, Infinity],
  options: {
    private: { help: "the room is never crossed, and is served at its door unless the robot is asked in" },
    public: { help: "the room is no longer private" },
    stop: {
      value: "X,Y,HEADING",
      help: "the exact pose to stop in; or `here` for the robot's, or `beside` to leave it to the planner",
    },
    ...EDIT_OPTIONS,
  },
  example: 'surefoot map set "room 3" --private',
  async run(options, words) {
    const { private: isPrivate, public: isPublic, stop, json } = options;
    if ((isPrivate && isPublic) || !(isPrivate || isPublic || stop))
      throw new InputError("Give --private or --public, or --stop.");
    const target = mapTarget(options.map, options.config);
    const before = loadMap(target.file);
    const name = words.join(" ");
    const changesPrivacy = isPrivate || isPublic;
    const edit: MapEditInput = {
      op: "set",
      id: idNamed(before, name, changesPrivacy ? "room" : "place"),
      private: changesPrivacy ? Boolean(isPrivate) : undefined,
      stopPose: await stopPoseOf(stop, target),
    };
    return saveAndReload(target, {
      edits: [edit],
      before,
      json,
      summary: (id) => `Changed "${name}" [${id}].`,
    });
  },
});
