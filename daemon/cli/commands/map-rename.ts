import type { Config } from "../../config/config.ts";
import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { applyEdit } from "../../core/world/edits.ts";
import { InputError } from "../../platform/input-error.ts";
import { type LoadedMap, loadMap } from "../../site/map-file.ts";
import { defineCommand } from "../command.ts";
import { closedIdsOf, holdersOf } from "../id-holders.ts";
import { itemNamed, KINDS_NOTE, parseSubject } from "../map-subject.ts";
import { EDIT_OPTIONS, mapTarget, saveAndReload } from "../map-target.ts";

/** What would lose the place, and what would take it for an earlier one that had its new id. */
function idWarnings(map: LoadedMap, id: string, name: string, config: Config, closedIds: string[]): string[] {
  const { id: newId = id } = applyEdit(map.document, {
    op: "rename",
    among: "places",
    id,
    name,
    keepId: false,
  });
  if (newId === id) return [];
  const [left, taken] = [id, newId].map((held) => holdersOf(held, config, closedIds).join(", "));
  return [
    ...(left ? [`the old id "${id}" is held by ${left}. With --keep-id, only the name changes`] : []),
    ...(taken
      ? [`the new id "${newId}" is already held by ${taken}, which would take this place for the earlier one`]
      : []),
  ];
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
    const config = target.isInUse && !options["keep-id"] ? target.config : undefined;
    const closedIds = config ? closedIdsOf(config) : [];
    const [edit] = edits;
    const isPlace = edit?.op === "rename" && edit.among === "places";
    const doubts = config && isPlace ? idWarnings(before, edit.id, name, config, closedIds) : [];
    const summary = (id: string): string => `Renamed the ${kind} "${old}" to "${name}" [${id}].`;
    try {
      return await saveAndReload(target, { edits, closedIds, before, doubts, json: options.json, summary });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError([error.message, ...doubts.map((doubt) => `Note that ${doubt}.`)].join("\n"));
    }
  },
});
