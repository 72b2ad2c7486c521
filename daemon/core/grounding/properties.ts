import type { Concept } from "../language/lexicon.ts";
import { keyOf, termsOf } from "../language/names.ts";
import type { Place } from "../world/places.ts";
import type { MapIndex } from "./map-index.ts";

type Property = Place["properties"][number];

export type PropertyFit = { fit: "has" | "unrecorded" } | { fit: "differs"; recorded: Property };

const OWNER = /owne|user|assign|occupant|patient|belong|person/i;
const OPPOSITE_TRUTH = new Set(["false", "no"]);

/** The property that a value belongs to: colour, for navy. */
function dimensionsOf(value: Concept): Concept[] {
  const roots = [...value.ancestors].filter((ancestor) => ancestor.parents.length === 0);
  const named = [...value.ancestors].filter((ancestor) =>
    roots.some((root) => ancestor.name.endsWith(` ${root.name}`)),
  );
  // A bed size is a size, yet "large" does not contradict "double".
  return named.length > 0 ? named : roots;
}

export function isPropertyValue(terms: readonly string[], index: MapIndex): boolean {
  const key = keyOf(terms);
  return index.lexicon.values.has(key) || index.propertiesByValue.has(key);
}

export function fitProperty(
  place: Place,
  terms: readonly string[],
  index: MapIndex,
  isOwner = false,
): PropertyFit {
  const key = keyOf(terms);
  const valuesOf = (text: string): Concept[] => index.lexicon.values.get(keyOf(termsOf(text))) ?? [];
  const wanted = index.lexicon.values.get(key) ?? [];
  const wantedDimensions = wanted.flatMap(dimensionsOf);
  const related = (value: Concept): boolean =>
    value.parents.length > 0 &&
    wanted.some((other) => other === value || value.ancestors.has(other) || other.ancestors.has(value));

  let differing: Property | undefined;
  for (const property of place.properties) {
    const [name, value] = [termsOf(property.name), termsOf(String(property.value))];
    const values = valuesOf(String(property.value));
    if (keyOf(name) === key) {
      if (!OPPOSITE_TRUTH.has(keyOf(value))) return { fit: "has" };
      differing = property;
    } else if ([value, [...value, ...name], [...name, ...value]].some((said) => keyOf(said) === key)) {
      return { fit: "has" };
    } else if (values.some(related) || terms.every((term) => value.includes(term))) {
      return { fit: "has" };
    } else {
      const dimensions = values.length > 0 ? values.flatMap(dimensionsOf) : valuesOf(property.name);
      const counted = /^\d+$/.test(terms[0] ?? "") && keyOf(terms.slice(1)) === keyOf(name);
      const comparable =
        (isOwner && OWNER.test(property.name)) ||
        dimensions.some((dimension) => wantedDimensions.includes(dimension));
      if (comparable || counted || index.propertiesByValue.get(key)?.includes(property.name))
        differing = property;
    }
  }
  if (differing) return { fit: "differs", recorded: differing };
  const ownTerms = index.termsByPlace.get(place);
  return { fit: terms.every((term) => ownTerms?.has(term)) ? "has" : "unrecorded" };
}
