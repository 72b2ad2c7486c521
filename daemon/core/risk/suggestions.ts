import { conceptsOf } from "./kinds.ts";
import { kindLabel } from "./labels.ts";
import type { MapIndex } from "./map-index.ts";
import { editDistance, keyOf, termsOf } from "./names.ts";

const MOST_SUGGESTIONS = 3;

/** The map's kinds that are nearest to a name that it lacks: by meaning, then by a shared word, then by spelling. */
export function nearestKinds(terms: string[], guessed: string[], index: MapIndex): string[] {
  const concepts = terms.flatMap((_, start) => conceptsOf(terms.slice(start), index));
  const wider = [...new Set(concepts.flatMap((concept) => [concept, ...concept.ancestors]))];
  const related = wider.flatMap((concept) => [
    ...(index.bySynonym.get(concept) ?? []),
    ...(index.byWiderConcept.get(concept) ?? []),
  ]);
  const rooms = concepts.some((concept) =>
    index.lexicon.rooms.get(keyOf(termsOf(concept.name)))?.includes(concept),
  );
  const sharing = terms.flatMap((term) => [
    ...(index.byName.get(term) ?? []),
    ...(index.byHead.get(term) ?? []),
  ]);
  const key = keyOf(terms);
  const spelt = [...index.byName]
    .filter(([name]) => Math.abs(name.length - key.length) <= 2 && editDistance(key, name) <= key.length / 3)
    .flatMap(([, places]) => places);
  const near = [...related, ...sharing, ...spelt, ...(rooms || terms[0] === "room" ? index.rooms : [])];
  const names = [...near.map(kindLabel), ...guessed];
  return names
    .filter((name, at) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) === at)
    .slice(0, MOST_SUGGESTIONS);
}
