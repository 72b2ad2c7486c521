import type { Finder } from "./candidates.ts";
import type { Tags } from "./evidence.ts";
import { conceptsOf } from "./kinds.ts";
import { keyOf } from "./names.ts";
import type { Reading } from "./readings.ts";

const LONGEST_NAME_WORDS = 3;
const BEFORE_A_NOUN = new Set(["the", "a", "an", "my", "our"]);
const SURELY = 0.98;

/** A name from the map that the reading passed over, without taking it for a passing mention. */
export function unaccountedName(reading: Reading, { words }: Tags, finder: Finder): string | undefined {
  const { index } = finder;
  // "Avoid" with nothing avoided, ruled out or put later would be a constraint dropped.
  const avoiding = reading.unclaimed
    .map((at) => words[at]?.word ?? "")
    .find((word) => word.startsWith("avoid"));
  const used =
    reading.avoid.length + reading.never.length > 0 ||
    reading.stops.some((stop) => stop.rank !== reading.stops[0]?.rank || stop.not.length > 0);
  if (avoiding && !used) return avoiding;

  for (const start of reading.unclaimed) {
    // Many kinds are everyday verbs too ("stand", "monitor"), which the model is sure are not names.
    const verbLike = words[start]?.common && (words[start]?.roles.none ?? 0) >= SURELY;
    if (verbLike && !BEFORE_A_NOUN.has(words[start - 1]?.word ?? "")) continue;
    for (let end = start; end < start + LONGEST_NAME_WORDS && reading.unclaimed.includes(end); end++) {
      const name = words
        .slice(start, end + 1)
        .map(({ word }) => word)
        .join(" ");
      const terms = finder.terms(name);
      const synonym = conceptsOf(terms, index).some((concept) => index.bySynonym.has(concept));
      if (!["", "room"].includes(keyOf(terms)) && (synonym || index.byName.has(keyOf(terms)))) return name;
    }
  }
  return undefined;
}
