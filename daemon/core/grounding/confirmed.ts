// Phrases that an operator has confirmed to mean a place. They match word for word, and no more widely.

import { phraseKey } from "../language/names.ts";
import type { Stop } from "../language/readings.ts";
import type { Place } from "../world/places.ts";
import type { MapIndex } from "./map-index.ts";

/** A stop's description in a fixed order. Undefined where its meaning depends on the moment or the speaker. */
export function phraseOf(stop: Stop): string | undefined {
  if (stop.name === undefined || stop.pointers.length > 0 || stop.chosenIds) return undefined;
  const inside = (rooms: string[]): string[] => rooms.map((room) => `in ${room}`);
  return [
    ...(stop.mine ? ["my"] : []),
    ...stop.prop,
    stop.guessedFor ?? stop.name,
    ...inside(stop.in),
    ...stop.near.flatMap((landmark) => [`near ${landmark.name}`, ...inside(landmark.in)]),
    ...stop.not.map((name) => `not ${name}`),
  ].join(" ");
}

/** A phrase that two places claim confirms neither. */
export function confirmedPlace(phrase: string | undefined, index: MapIndex): Place | undefined {
  const places = phrase === undefined ? undefined : index.byPhrase.get(phraseKey(phrase));
  return places?.length === 1 ? places[0] : undefined;
}

export function confirmedText(phrase: string, label: string): string {
  return `An operator has confirmed that "${phrase}" means ${label}.`;
}
