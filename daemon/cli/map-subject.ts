// The words after `map add`, `map rename` and `map remove` that say what they act on.

import type { Among } from "../core/world/edits.ts";
import { InputError } from "../platform/input-error.ts";
import type { LoadedMap } from "../site/map-file.ts";
import { idNamed } from "./map-target.ts";

const KINDS = ["object", "room", "zone", "wall", "alias", "phrase"] as const;
export type Kind = (typeof KINDS)[number];

export const KINDS_NOTE =
  "KIND is object, room, zone or wall; or alias or phrase, and then the PLACE that has it.";

export type Subject =
  | { kind: Exclude<Kind, "alias" | "phrase">; names: string[]; placeId?: undefined }
  | { kind: "alias" | "phrase"; names: string[]; placeId: string };

/** `form` is the names that the command takes: "NAME", "OLD NEW". */
export function parseSubject(map: LoadedMap, [word, ...rest]: string[], form: string): Subject {
  const kind = KINDS.find((known) => known === word);
  if (!kind) throw new InputError(`Expected one of ${KINDS.join(", ")}, not "${word}".`);
  const isWording = kind === "alias" || kind === "phrase";
  const expected = isWording ? `PLACE ${form}` : form;
  if (rest.length !== expected.split(" ").length) {
    throw new InputError(`Expected ${kind} ${expected}. Put a name of several words in quotes.`);
  }
  return isWording
    ? { kind, placeId: idNamed(map, rest[0] ?? ""), names: rest.slice(1) }
    : { kind, names: rest };
}

export function itemNamed(
  map: LoadedMap,
  kind: "object" | "room" | "zone" | "wall",
  name: string,
): { among: Among; id: string } {
  if (kind === "zone" || kind === "wall") return { among: `${kind}s`, id: name };
  return { among: "places", id: idNamed(map, name, kind) };
}
