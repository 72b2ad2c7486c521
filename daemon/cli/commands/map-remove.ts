import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { loadMap } from "../../site/map-file.ts";
import { defineCommand } from "../command.ts";
import { itemNamed, KINDS_NOTE, parseSubject } from "../map-subject.ts";
import { EDIT_OPTIONS, mapTarget, saveAndReload } from "../map-target.ts";

export const command = defineCommand({
  operands: "KIND [PLACE] NAME",
  count: [2, Infinity],
  options: EDIT_OPTIONS,
  notes: [KINDS_NOTE, "A room's objects stay on the map."],
  example: 'surefoot map remove alias sofa "dog\'s bed"',
  async run(options, words) {
    const target = mapTarget(options.map, options.config);
    const before = loadMap(target.file);
    const { kind, placeId, names } = parseSubject(before, words, "NAME");
    const [name = ""] = names;
    const edit: MapEditInput =
      placeId === undefined
        ? { op: "remove", ...itemNamed(before, kind, name) }
        : { op: `remove-${kind}`, id: placeId, text: name };
    const summary = (id: string): string => `Removed the ${kind} "${name}" [${id}].`;
    return saveAndReload(target, { edits: [edit], before, json: options.json, summary });
  },
});
