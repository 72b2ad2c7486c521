// Zones and walls that were written inside a room or an object. Dropping one would let the robot through it.
import { unusedId } from "../../core/world/edits.ts";
import {
  type SemanticMap,
  type Wall,
  wallsSchema,
  type Zone,
  zonesSchema,
} from "../../core/world/map-schema.ts";
import { messageOf, validate } from "../../platform/input-error.ts";
import { NESTED_LISTS, type RawMap } from "./stray-keys.ts";

type List = (typeof NESTED_LISTS)[number];

export interface Nested {
  /** Of the list that it was found in, and its place there. */
  path: ["rooms" | "objects", number, List];
  index: number;
  /** It differs from the written one if that was taken. */
  id: string;
}

export interface Unnested {
  document: SemanticMap;
  /** In the order in which they follow the map's own. */
  nested: Nested[];
  warnings: string[];
}

/** Gives the list with the item at its end, or throws the reason why it cannot be there. */
function withItem(list: List, items: (Zone | Wall)[], raw: unknown): (Zone | Wall)[] {
  const schema = list === "zones" ? zonesSchema : wallsSchema;
  const item = validate(schema.element, raw, "it");
  const isTaken = items.some(({ id }) => id === item.id);
  const next = [...items, isTaken ? { ...item, id: unusedId(item.id, items) } : item];
  return validate(schema, next, "the whole list");
}

/** One that is not valid is only warned of, since the key may be a site's own note. */
export function withNestedItems(own: SemanticMap, raw: RawMap): Unnested {
  const result: Unnested = { document: { ...own }, nested: [], warnings: [] };
  const take = (path: Nested["path"], holder: string, item: unknown, index: number): void => {
    const list = path[2];
    const [where, home] = [`the key "${list}" in ${holder}`, "belongs at the top of the map"];
    try {
      const items = withItem(list, result.document[list] ?? [], item);
      const { id } = items.at(-1) as Zone | Wall;
      Object.assign(result.document, { [list]: items });
      result.nested.push({ path, index, id });
      result.warnings.push(`${where} ${home}. Its "${id}" holds all the same`);
    } catch (error) {
      const reason = messageOf(error)
        .replace(/:\n\s*/, ": ")
        .replace(/\n\s*/g, "; ");
      result.warnings.push(`${where} ${home}. Its item ${index + 1} DOES NOT HOLD, as ${reason}`);
    }
  };
  for (const among of ["rooms", "objects"] as const) {
    for (const [at, place] of raw[among].entries()) {
      for (const list of NESTED_LISTS) {
        const items: unknown[] = Array.isArray(place[list]) ? place[list] : [];
        const holder = `the ${among.slice(0, -1)} "${place.id}"`;
        for (const [index, item] of items.entries()) take([among, at, list], holder, item, index);
      }
    }
  }
  return result;
}
