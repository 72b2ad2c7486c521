import type { Concept } from "../language/lexicon.ts";
import { anyOrderKey, editDistance, keyOf, termsOf } from "../language/names.ts";
import type { Place } from "../world/places.ts";
import { type MapIndex, ROOM_WORDS } from "./map-index.ts";

export function conceptsOf(terms: readonly string[], { lexicon }: MapIndex): Concept[] {
  const key = keyOf(terms);
  return [...(lexicon.things.get(key) ?? []), ...(lexicon.rooms.get(key) ?? [])];
}

const TITLES = new Set(
  ["doctor", "professor", "mr", "mrs", "ms", "miss", "nurse", "sister"].flatMap(termsOf),
);

/** The places with this very name, in any spelling or order. A lamp table is still no table lamp. */
export function placesNamed(terms: readonly string[], index: MapIndex): Place[] {
  const named = index.byName.get(keyOf(terms));
  if (named) return named;
  const reordered = index.byAnyOrder.get(anyOrderKey(terms)) ?? [];
  const isOtherKind = (place: Place): boolean =>
    !place.isRoom && [terms, termsOf(place.type)].every((name) => conceptsOf(name, index).length > 0);
  return reordered.filter((place) => !isOtherKind(place));
}

/** The places whose names hold all of these terms. */
export function placesBearing(terms: readonly string[], { byTerm, termsByPlace }: MapIndex): Place[] {
  return (byTerm.get(terms[0] ?? "") ?? []).filter((place) =>
    terms.every((term) => termsByPlace.get(place)?.has(term)),
  );
}

/** The places that bear a person's name. A title counts only where it is all that is said, or tells two apart. */
export function placesOfPerson(terms: readonly string[], index: MapIndex): Place[] {
  const whole = placesBearing(terms, index);
  return whole.length > 0
    ? whole
    : placesBearing(
        terms.filter((term) => !TITLES.has(term)),
        index,
      );
}

/** The places of the kind that the terms name, by the closest reading that finds any. */
export function placesOfKind(terms: readonly string[], index: MapIndex): Place[] {
  const key = keyOf(terms);
  const concepts = conceptsOf(terms, index);
  const named = placesNamed(terms, index);
  const synonyms = concepts.flatMap((concept) => index.bySynonym.get(concept) ?? []);
  const readings = [
    named,
    index.byId.get(key) ?? [],
    key === "room" ? index.rooms : [],
    synonyms,
    [
      ...concepts.flatMap((concept) => index.byWiderConcept.get(concept) ?? []),
      ...(index.byHead.get(key) ?? []),
    ],
    index.byNickname.get(key) ?? [],
    concepts.flatMap((concept) => index.byLooseConcept.get(concept) ?? []),
  ];
  const found = readings.find((places) => places.length > 0) ?? [];
  // A word that fits an object and the room that holds it means the object.
  const objects = [...found, ...(named.some((place) => !place.isRoom) ? [] : synonyms)].filter(
    (place) => !place.isRoom,
  );
  const meant = found.flatMap((place) => {
    const held = place.isRoom ? objects.filter((object) => object.roomId === place.id) : [];
    return held.length > 0 ? held : [place];
  });
  return [...new Set(meant)];
}

/** The rooms that the terms name, even where an object has the same name. */
export function roomsOfKind(terms: readonly string[], index: MapIndex): Place[] {
  const key = keyOf(terms);
  const concepts = index.lexicon.rooms.get(key) ?? [];
  const readings = [
    placesNamed(terms, index),
    index.byId.get(key),
    concepts.flatMap((concept) => index.bySynonym.get(concept) ?? []),
    index.byNickname.get(key),
    concepts.flatMap((concept) => index.byWiderConcept.get(concept) ?? []),
    ROOM_WORDS.has(key) ? index.rooms : index.byHead.get(key),
    concepts.flatMap((concept) => index.byLooseConcept.get(concept) ?? []),
  ];
  return (
    readings.map((places = []) => places.filter((place) => place.isRoom)).find((rooms) => rooms.length > 0) ??
    []
  );
}

/** The one known term that a misspelt one is nearest to. The map's own terms come first. */
export function respell(term: string, index: MapIndex): string {
  const known = index.terms.has(term) || index.lexicon.terms.has(term) || index.byName.has(term);
  if (known || term.length < 3 || /\d/.test(term) || conceptsOf([term], index).length > 0) return term;
  const allowedEdits = term.length >= 7 ? 2 : 1;
  for (let edits = 1; edits <= allowedEdits; edits++) {
    for (const spellings of [index.terms, index.byName.keys(), index.lexicon.terms]) {
      const near = [...spellings].filter(
        (other) =>
          other.length >= 3 &&
          Math.abs(other.length - term.length) <= edits &&
          (other[0] === term[0] || (other[0] === term[1] && term.length >= 4)) &&
          editDistance(term, other) <= edits,
      );
      if (near.length > 0) return near.length === 1 ? (near[0] as string) : term;
    }
  }
  return term;
}
