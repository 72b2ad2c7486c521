import type { Tags } from "./evidence.ts";
import { conceptsOf } from "./kinds.ts";
import type { MapIndex } from "./map-index.ts";
import { keyOf, termsOf } from "./names.ts";
import type { Reading } from "./readings.ts";

const LONGEST_NAME_WORDS = 3;
const BEFORE_A_NOUN = new Set(["the", "a", "an", "my", "our"]);

/** A name from the map that the reading passed over, without taking it for a passing mention. */
export function unaccountedName(reading: Reading, { words }: Tags, index: MapIndex): string | undefined {
  for (const start of reading.unclaimed) {
    // Many kinds are verbs too ("stand", "monitor"), which the model is sure are not names.
    const nounLike = BEFORE_A_NOUN.has(words[start - 1]?.word ?? "") || (words[start]?.roles.none ?? 0) < 0.9;
    for (let length = 1; nounLike && length <= LONGEST_NAME_WORDS; length++) {
      if (!reading.unclaimed.includes(start + length - 1)) break;
      const name = words
        .slice(start, start + length)
        .map(({ word }) => word)
        .join(" ");
      const terms = termsOf(name);
      const synonym = conceptsOf(terms, index).some((concept) => index.bySynonym.has(concept));
      if (keyOf(terms) !== "room" && (synonym || index.byName.has(keyOf(terms)))) return name;
    }
  }
  return undefined;
}
