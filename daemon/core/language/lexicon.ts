import { keyOf, termsOf } from "./names.ts";

export interface Concept {
  name: string;
  parents: Concept[];
  /** Every more general concept. */
  ancestors: Set<Concept>;
  /** Neighbouring concepts whose names people use for this one. */
  looselyCalled: Concept[];
}

/** The concepts that each name, by its key, stands for. */
export type Concepts = ReadonlyMap<string, Concept[]>;

export interface Lexicon {
  things: Concepts;
  rooms: Concepts;
  values: Concepts;
  /** Every term of every name: the spellings that a typo may be mended to. */
  terms: ReadonlySet<string>;
}

export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [value]);
  else if (!list.includes(value)) list.push(value);
}

/** Takes the text of the files that models/lexicon/README.md describes. */
export function parseLexicon(texts: { things: string; rooms: string; values: string }): Lexicon {
  const terms = new Set<string>();
  const parse = (text: string): Concepts => parseConcepts(text, terms);
  return { things: parse(texts.things), rooms: parse(texts.rooms), values: parse(texts.values), terms };
}

function parseConcepts(text: string, allTerms: Set<string>): Concepts {
  const split = (list = ""): string[] => list.split(",").flatMap((name) => name.trim() || []);
  const lines = text
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith("#"))
    .map((line) => {
      const [strict = "", loose] = line.split("~");
      const [names = [], parents = []] = strict.split("<").map(split);
      const concept: Concept = { name: names[0] ?? "", parents: [], ancestors: new Set(), looselyCalled: [] };
      return { names, parents, loose: split(loose), concept };
    });
  const byFirstName = new Map(lines.map(({ concept }) => [concept.name, concept]));
  const byKey = new Map<string, Concept[]>();
  const lineOf = (name: string): Concept => {
    const concept = byFirstName.get(name);
    if (!concept) throw new Error(`The lexicon refers to "${name}", which has no line.`);
    return concept;
  };
  for (const { names, parents, loose, concept } of lines) {
    concept.parents = parents.map(lineOf);
    concept.looselyCalled = loose.map(lineOf);
    for (const terms of names.map(termsOf)) {
      addTo(byKey, keyOf(terms), concept);
      for (const term of terms) allTerms.add(term);
    }
  }
  for (const { concept } of lines) {
    concept.ancestors = new Set(concept.parents);
    for (const ancestor of concept.ancestors)
      for (const parent of ancestor.parents) concept.ancestors.add(parent);
  }
  return byKey;
}
