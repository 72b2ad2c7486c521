import { addTo, type Concept, type Lexicon } from "../language/lexicon.ts";
import {
  anyOrderKey,
  isLabel,
  keyOf,
  literalKey,
  numbersOf,
  phraseKey,
  plainWords,
  spellingsOf,
  termsOf,
  withoutLabels,
} from "../language/names.ts";
import { splitWords } from "../language/words.ts";
import type { Place, Places } from "../world/places.ts";

/** Look-ups from names to places, built once for a map so that a decision's cost does not grow with it. */
export interface MapIndex {
  places: Places;
  lexicon: Lexicon;
  rooms: Place[];
  /** By type or alias, and a room also without its number. */
  byName: Map<string, Place[]>;
  /** By type or alias, exactly as it is typed. */
  byLiteral: Map<string, Place[]>;
  byAnyOrder: Map<string, Place[]>;
  byId: Map<string, Place[]>;
  /** By an id that is no word, such as `room_2`. */
  byLiteralId: Map<string, Place[]>;
  /** By each term of its type and aliases. */
  byTerm: Map<string, Place[]>;
  /** The terms that say whose a place is: "sam", for Sam's desk. */
  ownerTerms: Set<string>;
  longestNameWords: number;
  byPhrase: Map<string, Place[]>;
  bySynonym: Map<Concept, Place[]>;
  byWiderConcept: Map<Concept, Place[]>;
  byLooseConcept: Map<Concept, Place[]>;
  /** By the last words of a longer type: "rack" for a shoe rack. */
  byHead: Map<string, Place[]>;
  /** By what else it is called: its id without the number, or a part of a room's name. */
  byNickname: Map<string, Place[]>;
  /** The terms of each place's type, aliases and id. */
  termsByPlace: Map<Place, Set<string>>;
  /** The names of the properties that each value is recorded under. */
  propertiesByValue: Map<string, string[]>;
  terms: Set<string>;
  /** Each type on the map, in plain words. */
  kinds: string[];
  byKind: Map<string, Place[]>;
}

export const ROOM_WORDS = new Set(["room", "area", "zone", "space", "section", "department"]);

const PLACES_AT_A_TIME = 100;

export function indexMap(places: Places, lexicon: Lexicon): MapIndex {
  const slices = indexInSlices(places, lexicon);
  for (;;) {
    const { done, value } = slices.next();
    if (done) return value;
  }
}

/** Pauses every few places, so that a daemon can index a large map while it drives. */
export function* indexInSlices(places: Places, lexicon: Lexicon): Generator<undefined, MapIndex> {
  const all = [...places.values()];
  const index: MapIndex = {
    places,
    lexicon,
    rooms: all.filter((place) => place.isRoom),
    byName: new Map(),
    byLiteral: new Map(),
    byAnyOrder: new Map(),
    byId: new Map(),
    byLiteralId: new Map(),
    byTerm: new Map(),
    ownerTerms: new Set(),
    longestNameWords: 1,
    byPhrase: new Map(),
    bySynonym: new Map(),
    byWiderConcept: new Map(),
    byLooseConcept: new Map(),
    byHead: new Map(),
    byNickname: new Map(),
    termsByPlace: new Map(),
    propertiesByValue: new Map(),
    terms: new Set(),
    kinds: [],
    byKind: new Map(),
  };
  for (const [count, place] of all.entries()) {
    if (count > 0 && count % PLACES_AT_A_TIME === 0) yield;
    for (const name of [place.type, ...place.aliases]) addName(index, name, place);
    addPlace(index, place);
  }
  return { ...index, kinds: [...index.byKind.keys()].filter(Boolean) };
}

function addName(index: MapIndex, name: string, place: Place): void {
  const literal = literalKey(name);
  addTo(index.byLiteral, literal, place);
  index.longestNameWords = Math.max(index.longestNameWords, literal.split(" ").length);
  for (const terms of spellingsOf(name).filter(({ length }) => length > 0)) {
    addTo(index.byName, keyOf(terms), place);
    if (terms.length > 1) addTo(index.byAnyOrder, anyOrderKey(terms), place);
    for (const term of terms) addTo(index.byTerm, term, place);
  }
  const owner = /^(.*\p{L})(?:['’]s|(?<=s)['’]) |^((?:dr|mrs?|ms|prof)\b.*)/iu.exec(name);
  for (const term of termsOf(owner?.[1] ?? owner?.[2] ?? "")) index.ownerTerms.add(term);
  const parts = place.isRoom ? name.split(/[,/&]| and | [-–] |\(.*\)/i).map(termsOf) : [];
  for (const part of parts.length > 1 ? parts : []) {
    if (!part.every(isLabel)) addTo(index.byNickname, keyOf(part), place);
  }
}

function addPlace(index: MapIndex, place: Place): void {
  const names = [place.type, ...place.aliases].map(termsOf);
  const [type = [], id] = [names[0], termsOf(place.id)];
  const kind = withoutLabels(type);
  if (kind.length > 0) addTo(index.byName, keyOf(kind), place);
  addTo(index.byKind, plainWords(place.type).join(" "), place);
  for (const phrase of place.phrases) addTo(index.byPhrase, phraseKey(phrase), place);
  // A name's number beats one in an id: room_7 may well be "Bedroom 2".
  const numbers = numbersOf(type);
  const idTerms = numbers.length > 0 || type.some(isLabel) ? id.filter((term) => !isLabel(term)) : id;
  if (numbers.length === 0 || numbersOf(id).every((number) => numbers.includes(number)))
    addTo(index.byId, keyOf(id), place);
  if (/[_.]|\p{L}\d/u.test(place.id)) addTo(index.byLiteralId, splitWords(place.id).join(" "), place);
  addTo(index.byNickname, keyOf(withoutLabels(id)), place);
  if (place.isRoom) {
    const short = type.filter((term) => !ROOM_WORDS.has(term));
    for (const name of [short, withoutLabels(short)]) addTo(index.byNickname, keyOf(name), place);
  }

  const concepts = place.isRoom ? index.lexicon.rooms : index.lexicon.things;
  let placed = false;
  for (let start = 0; start < kind.length; start++) {
    const key = keyOf(kind.slice(start));
    if (start > 0) addTo(index.byHead, key, place);
    // Only the longest known ending says what it is: a "steel tv stand" is a tv stand.
    for (const concept of placed ? [] : (concepts.get(key) ?? [])) {
      addTo(start === 0 ? index.bySynonym : index.byWiderConcept, concept, place);
      for (const ancestor of concept.ancestors) addTo(index.byWiderConcept, ancestor, place);
      for (const loose of start === 0 ? concept.looselyCalled : []) addTo(index.byLooseConcept, loose, place);
    }
    placed ||= concepts.has(key);
  }
  // Where its ending says nothing, its start may: "Bedroom Sam" is a bedroom.
  for (let end = 1; end < kind.length && !placed && place.isRoom; end++) {
    const key = keyOf(kind.slice(0, end));
    if (concepts.has(key)) addTo(index.byHead, key, place);
  }

  index.termsByPlace.set(place, new Set([...names.flat(), ...numbers, ...idTerms]));
  for (const term of [...names.flat(), ...id]) index.terms.add(term);
  for (const { name, value } of place.properties) {
    const terms = termsOf(String(value));
    addTo(index.propertiesByValue, keyOf(terms), name);
    for (const term of terms) index.terms.add(term);
  }
}
