import { existsSync } from "node:fs";
import { stateFolderAt } from "../../config/state-folder.ts";
import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { readJournal } from "../../journal/reader.ts";
import { loadMap } from "../../site/map-file.ts";
import { defineCommand } from "../command.ts";
import { itemNamed, KINDS_NOTE, parseSubject } from "../map-subject.ts";
import { EDIT_OPTIONS, type MapTarget, mapTarget, saveAndReload } from "../map-target.ts";

/** From the journal, which holds them whether or not a daemon is running. */
function closedIdsOf({ config, isInUse }: MapTarget): string[] {
  const file = config && isInUse ? stateFolderAt(config.state_dir).journal : undefined;
  if (file === undefined || !existsSync(file)) return [];
  const journal = readJournal(file);
  try {
    return journal.unavailablePlaces();
  } finally {
    journal.close();
  }
}

export const command = defineCommand({
  operands: "KIND [PLACE] OLD NEW",
  count: [3, Infinity],
  options: { "keep-id": { help: "change a place's name, but not its id" }, ...EDIT_OPTIONS },
  notes: [KINDS_NOTE, "A place's id follows its name. Keep the id of one that the config names."],
  example: 'surefoot map rename room study "home office"',
  async run(options, words) {
    const target = mapTarget(options.map, options.config);
    const before = loadMap(target.file);
    const { kind, placeId, names } = parseSubject(before, words, "OLD NEW");
    const [old = "", name = ""] = names;
    const edits: MapEditInput[] =
      placeId === undefined
        ? [{ op: "rename", ...itemNamed(before, kind, old), name, keepId: options["keep-id"] }]
        : [
            { op: `remove-${kind}`, id: placeId, text: old },
            { op: `add-${kind}`, id: placeId, text: name },
          ];
    const closedIds = options["keep-id"] ? [] : closedIdsOf(target);
    const summary = (id: string): string => `Renamed the ${kind} "${old}" to "${name}" [${id}].`;
    return saveAndReload(target, { edits, closedIds, before, json: options.json, summary });
  },
});
