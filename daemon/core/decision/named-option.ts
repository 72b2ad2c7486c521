// Reads a reply that only repeats an option's number or words. The model has met too few of those to be sure of them.

import { plainWords, termsOf } from "../language/names.ts";
import { ordinalOf } from "../language/numbers.ts";
import type { Question } from "./assessment.ts";

type Options = Question["options"];

export const PADDING: ReadonlySet<string> = new Set(
  "no yes the that in of option choice please pls thanks ok okay oh um sorry i mean meant want it is would be"
    .concat(" think guess probably maybe definitely obviously just hmm er uh well")
    .split(" "),
);
const RULING_OUT = /^(not|except|anything but) /;
/** Only before a pronoun or a number: "go to the kitchen" is a new instruction. */
const GOING = /^go to (?=.*\bone\b|\d+$)/;

/** "2", "the second", "the last one": the options are numbered, so these pick from the list. */
export function optionNumber(words: string[], count: number): number | undefined {
  const said = words.filter((word) => !PADDING.has(word));
  const [term, ...rest] = termsOf(said.join(" "));
  // "One" is a pronoun after the number, as in "the second one", and no number in "the one in the kitchen".
  const counted = rest.length === 0 || (rest.length === 1 && said.at(-1) === "one");
  if (term === undefined || !counted || count === 0 || (said.join(" ") === "one" && words.length > 1))
    return undefined;
  return term === "last" ? count : /^\d+$/.test(term) ? Number(term) : ordinalOf(term);
}

/** The one option that is left, if every word of the reply is padding, a number, or in an option's label. */
export function namedOption(words: string[], options: Options): string | undefined {
  if (options.length < 2) return undefined;
  const clauses = words
    .join(" ")
    .split(/[,;.!]/)
    .map((clause) => plainWords(clause).join(" "))
    .filter((clause) => clause !== "" && !clause.split(" ").every((word) => PADDING.has(word)));
  let left = options;
  for (const clause of clauses) {
    const fitting = optionsFitting(clause.replace(RULING_OUT, "").replace(GOING, "").split(" "), options);
    // "No kitchen" may pick it or rule it out.
    if (fitting.length === 0 || /^no (?!the )/.test(clause)) return undefined;
    left = left.filter((option) => fitting.includes(option) !== RULING_OUT.test(clause));
  }
  return left.length === 1 ? left[0]?.id : undefined;
}

function optionsFitting(words: string[], options: Options): Options {
  const number = optionNumber(words, options.length);
  if (number !== undefined) return options.filter((_, at) => at === number - 1);
  const labels = options.map(({ label }) => termsOf(label));
  // Among numbered places, "one" may be the number.
  const isNumbered = labels.flat().some((term) => /^\d/.test(term));
  const said = words.filter((word) => !PADDING.has(word) && (isNumbered || word !== "one"));
  const terms = termsOf(said.join(" "));
  return options.filter((_, at) => terms.length > 0 && hasRun(labels[at] ?? [], terms));
}

/** In a row, so that "bed 2" does not fit "bed 1 in Ward 2". */
function hasRun(label: string[], terms: string[]): boolean {
  const kept = label.filter((term) => !PADDING.has(term));
  return ` ${kept.join(" ")} `.includes(` ${terms.join(" ")} `);
}
