import { isLabel, keyOf, numbersOf, termsOf, withoutLabels } from "../language/names.ts";
import { ordinalOf } from "../language/numbers.ts";
import type { Place } from "../world/places.ts";
import {
  conceptsOf,
  placesBearing,
  placesNamed,
  placesOfKind,
  placesOfPerson,
  roomsOfKind,
} from "./kinds.ts";
import { type MapIndex, ROOM_WORDS } from "./map-index.ts";
import { isPropertyValue } from "./properties.ts";

/** A noun phrase as the map sees it: the places of its kind, and the words left over to narrow them. */
export interface Phrase {
  places: Place[];
  modifiers: string[];
}

export type Modifier =
  { kind: "room"; terms: string[]; rooms: Place[] } | { kind: "absent room" | "property"; terms: string[] };

const NOTHING: Phrase = { places: [], modifiers: [] };
const IDLE_MODIFIERS = new Set([
  "a",
  "an",
  "and",
  "very",
  "coloured",
  "colored",
  "sized",
  "shaped",
  "made",
  "of",
]);

/** Finds the kind in a phrase such as "big kitchen table 2". `roomsOnly` is for what follows "in". */
export function lookUp(terms: string[], index: MapIndex, roomsOnly = false): Phrase {
  const key = keyOf(terms);
  const ofKind = (kind: string[]): Place[] => (roomsOnly ? roomsOfKind : placesOfKind)(kind, index);
  if (placesNamed(terms, index).length > 0 || index.byId.has(key))
    return { places: ofKind(terms), modifiers: [] };

  const kind = withoutLabels(terms);
  const ordinal = terms.length > 1 ? ordinalOf(terms[0] as string) : undefined;
  if (terms.length > 0 && terms.every(isLabel)) return bearingLabels(terms, index, roomsOnly);
  if (kind.length < terms.length && conceptsOf(terms, index).length === 0) {
    return labelled(lookUp(kind, index, roomsOnly), terms.slice(kind.length), index);
  }
  if (ordinal !== undefined && conceptsOf(terms, index).length === 0) {
    const all = lookUp(terms.slice(1), index, roomsOnly);
    const numbered = labelled(all, [String(ordinal)], index);
    const allHaveNumbers =
      all.places.length > 0 && all.places.every(({ type }) => numbersOf(termsOf(type))[0]);
    if (allHaveNumbers || numbered.places.some((place) => place.isRoom)) return numbered;
  }
  const owned =
    terms.length > 1 && index.ownerTerms.has(terms[0] as string) ? placesBearing(terms, index) : [];
  const partly = [...owned, ...withKindAdded(terms, index)].filter((place) => place.isRoom || !roomsOnly);
  if (partly.length > 0) return { places: partly, modifiers: [] };

  for (let start = 0; start < terms.length; start++) {
    const phrase = endingAt(terms, start, index, ofKind);
    if (phrase) return phrase;
  }
  return reworded(terms, index, roomsOnly);
}

/** "12B" alone is a room, or else a thing with that in its name. */
function bearingLabels(labels: string[], index: MapIndex, roomsOnly: boolean): Phrase {
  const rooms = labelled({ places: index.rooms, modifiers: [] }, labels, index);
  return rooms.places.length > 0 || roomsOnly
    ? rooms
    : { places: placesBearing(labels, index), modifiers: [] };
}

/** "The primary bedroom", for a room that is called "Primary". One that is called "Bedroom" fits as well. */
function withKindAdded(terms: string[], index: MapIndex): Place[] {
  return terms.slice(1).flatMap((_, at) => {
    const [name, kind] = [terms.slice(0, at + 1), keyOf(terms.slice(at + 1))];
    if (conceptsOf(name, index).length > 0 || ROOM_WORDS.has(keyOf(name))) return [];
    const places = (index.byName.get(keyOf(name)) ?? []).filter(
      (place) =>
        keyOf(termsOf(place.type)) === keyOf(name) &&
        (place.isRoom
          ? index.lexicon.rooms.has(kind) && !index.lexicon.things.has(kind)
          : index.lexicon.things.has(kind)),
    );
    if (places.some(({ isRoom }) => !isRoom) && index.byName.has(kind)) return [];
    return places.length > 0 ? [...places, ...(index.byName.get(kind) ?? [])] : [];
  });
}

function labelled(phrase: Phrase, labels: string[], index: MapIndex): Phrase {
  const bears = (place: Place, label: string): boolean =>
    index.termsByPlace.get(place)?.has(label) === true ||
    place.properties.some(
      ({ name, value }) => /number|label|id/i.test(name) && `${value}`.toLowerCase() === label,
    );
  return { ...phrase, places: phrase.places.filter((place) => labels.every((label) => bears(place, label))) };
}

/** Tries the words from `start` on as the kind. Undefined means that a shorter ending should be tried. */
function endingAt(
  terms: string[],
  start: number,
  index: MapIndex,
  ofKind: (kind: string[]) => Place[],
): Phrase | undefined {
  const [modifiers, ending] = [terms.slice(0, start), terms.slice(start)];
  if (modifiers.at(-1) === "of" || (start > 0 && ROOM_WORDS.has(keyOf(ending)))) return undefined;
  const places = ofKind(ending);
  const exact = index.byName.has(keyOf(ending)) || index.byId.has(keyOf(ending));

  // "Kitchen table" is also a kind's name, but where the map has a kitchen it says where the table is.
  for (let cut = ending.length - 1; cut > 0 && !exact; cut--) {
    const [front, rest] = [ending.slice(0, cut), ending.slice(cut)];
    const narrows = roomsOfKind(front, index).length > 0 || index.propertiesByValue.has(keyOf(front));
    const wider = narrows ? ofKind(rest).filter((place) => !place.isRoom) : [];
    const compound = conceptsOf(ending, index).length > 0;
    if (wider.length > 0 && (!compound || places.length > 0 || isKindOf(ending, rest, index))) {
      const placed = roomsOfKind(front, index).some((room) =>
        wider.some((place) => place.roomId === room.id),
      );
      return { places: placed || places.length === 0 ? wider : places, modifiers: [...modifiers, ...front] };
    }
  }

  if (places.length > 0)
    return { places: exact ? places : unlike(places, ending, modifiers, index), modifiers };
  if (ending.length === 1 || conceptsOf(ending, index).length === 0) return undefined;

  // A known kind that the map lacks. A plain "cup" will do for a coffee cup; a dining table will not
  // do for a coffee table.
  for (let cut = 1; cut < ending.length; cut++) {
    const [front, rest] = [ending.slice(0, cut), ending.slice(cut)];
    if (!isKindOf(ending, rest, index)) continue;
    const plain = isPropertyValue(front, index)
      ? ofKind(rest)
      : ofKind(rest).filter((place) => !place.isRoom && isPlainly(place, rest, index));
    if (plain.length > 0) return { places: plain, modifiers: [...modifiers, front.join(" ")] };
  }
  return NOTHING;
}

function isKindOf(compound: string[], head: string[], index: MapIndex): boolean {
  const heads = conceptsOf(head, index);
  return conceptsOf(compound, index).some((concept) =>
    heads.some((other) => other === concept || concept.ancestors.has(other)),
  );
}

function isPlainly(place: Place, kind: string[], index: MapIndex): boolean {
  const synonyms = conceptsOf(kind, index).flatMap((concept) => index.bySynonym.get(concept) ?? []);
  return [...(index.byName.get(keyOf(kind)) ?? []), ...synonyms].includes(place);
}

/** A shared last word is no match: an unknown "zorb table" is not the dining table, nor Ann's office Tom's. */
function unlike(places: Place[], kind: string[], modifiers: string[], index: MapIndex): Place[] {
  const strange = parseModifiers(modifiers, index)
    .filter((modifier) => modifier.kind === "property" && !isPropertyValue(modifier.terms, index))
    .flatMap((modifier) => modifier.terms);
  return places.filter(
    (place) =>
      strange.every((term) => index.termsByPlace.get(place)?.has(term)) || isPlainly(place, kind, index),
  );
}

/** "Bottle of wine", "reception area", "the green room": the kind is not at the end. */
function reworded(terms: string[], index: MapIndex, roomsOnly: boolean): Phrase {
  const of = terms.indexOf("of");
  const [before, after] = [terms.slice(0, of), terms.slice(of + 1)];
  const attempts = of > 0 && after.length > 0 ? [[...after, ...before], before, after] : [];
  if (terms.length > 1 && ROOM_WORDS.has(terms.at(-1) as string)) {
    const found = lookUp(terms.slice(0, -1), index, roomsOnly || terms.at(-1) === "room");
    if (found.places.length > 0) return found;
  }
  if (terms.length > 1 && ROOM_WORDS.has(terms[0] as string)) return lookUp(terms.slice(1), index, true);
  if (terms.some((term) => index.ownerTerms.has(term)) && !index.lexicon.things.has(keyOf(terms))) {
    const owned = placesOfPerson(terms, index).filter((place) => place.isRoom || !roomsOnly);
    if (owned.length > 0) return { places: owned, modifiers: [] };
  }
  return (
    attempts.map((attempt) => lookUp(attempt, index, roomsOnly)).find(({ places }) => places.length > 0) ??
    NOTHING
  );
}

/** Splits leftover words into rooms and properties, the longest known run first. */
export function parseModifiers(terms: string[], index: MapIndex): Modifier[] {
  const modifiers: Modifier[] = [];
  for (let start = 0; start < terms.length; ) {
    let modifier: Modifier | undefined;
    for (let end = terms.length; end > start && !modifier; end--) {
      modifier = knownModifier(terms.slice(start, end), index);
    }
    modifier ??= { kind: "property", terms: [terms[start] as string] };
    start += modifier.terms.length;
    if (!IDLE_MODIFIERS.has(keyOf(modifier.terms))) modifiers.push(modifier);
  }
  return modifiers;
}

function knownModifier(terms: string[], index: MapIndex): Modifier | undefined {
  const kind = withoutLabels(terms);
  if (index.propertiesByValue.has(keyOf(terms))) return { kind: "property", terms };
  if (terms.length === 2 && /^\d+$/.test(terms[0] as string)) return { kind: "property", terms };
  const isValue = isPropertyValue(terms, index);
  const named = isValue ? [] : roomsOfKind(terms, index);
  const numbered = named.length > 0 || isValue ? named : roomsOfKind(kind, index);
  const rooms =
    named.length > 0
      ? named
      : labelled({ places: numbered, modifiers: [] }, terms.slice(kind.length), index).places;
  if (rooms.length > 0) return { kind: "room", terms, rooms };
  if (isValue) return { kind: "property", terms };
  const isRoomName = index.lexicon.rooms.has(keyOf(kind)) && !index.lexicon.things.has(keyOf(kind));
  return isRoomName || numbered.length > 0 ? { kind: "absent room", terms } : undefined;
}
