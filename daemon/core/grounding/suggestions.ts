import { editDistance, keyOf, numbersOf, termsOf, withoutNumbers } from "../language/names.ts";
import type { Place } from "../world/places.ts";
import { conceptsOf } from "./kinds.ts";
import { kindLabel } from "./labels.ts";
import { type MapIndex, ROOM_WORDS } from "./map-index.ts";

const MOST_SUGGESTIONS = 3;

/** The map's names that are nearest to one that it lacks: by number, by meaning, by a shared word, then by spelling. */
export function nearestKinds(terms: string[], guessed: string[], index: MapIndex): string[] {
  const concepts =
    terms.map((_, start) => conceptsOf(terms.slice(start), index)).find(({ length }) => length > 0) ?? [];
  // The broadest families, such as machines, hold things that have nothing to do with each other.
  const families = concepts.flatMap(({ parents }) => parents);
  const related = [...concepts, ...families]
    .filter(({ parents }) => parents.length > 0)
    .flatMap((concept) => [
      ...(index.bySynonym.get(concept) ?? []),
      ...(index.byWiderConcept.get(concept) ?? []),
    ]);
  const sharing = withoutNumbers(terms)
    .filter((term) => !ROOM_WORDS.has(term))
    .flatMap((term) => [...(index.byName.get(term) ?? []), ...(index.byHead.get(term) ?? [])]);
  const key = keyOf(terms);
  const spelt = [...index.byName]
    .filter(([name]) => Math.abs(name.length - key.length) <= 2 && editDistance(key, name) <= key.length / 3)
    .flatMap(([, places]) => places);
  const near = [...byNumber(terms, index), ...related, ...sharing, ...spelt];
  const names = [...near.map(kindLabel), ...guessed];
  return names
    .filter((name, at) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) === at)
    .slice(0, MOST_SUGGESTIONS);
}

/** The numbered places of the same kind, the nearest number first. */
function byNumber(terms: string[], index: MapIndex): Place[] {
  const [wanted] = numbersOf(terms);
  if (wanted === undefined) return [];
  const kind = keyOf(withoutNumbers(terms));
  const alike = [...(index.byName.get(kind) ?? []), ...(index.byHead.get(kind) ?? [])];
  return (alike.length === 0 && ["", "room"].includes(kind) ? index.rooms : alike)
    .map((place) => ({ place, gap: Math.abs(Number(numbersOf(termsOf(place.type))[0]) - Number(wanted)) }))
    .filter(({ gap }) => !Number.isNaN(gap))
    .sort((a, b) => a.gap - b.gap)
    .map(({ place }) => place);
}
