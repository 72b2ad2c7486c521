import { isNumber, ordinalOf, withDigits } from "./numbers.ts";
import { splitWords } from "./words.ts";

const IRREGULAR = new Map(
  Object.entries({
    shelves: "shelf",
    knives: "knife",
    loaves: "loaf",
    mice: "mouse",
    scarves: "scarf",
    tvs: "tv",
  }),
);
export const FILLERS: ReadonlySet<string> = new Set(["the", "my", "our", "your", "number", "no"]);
const SAME_WORD = new Map(
  Object.entries({
    dr: "doctor",
    drs: "doctor",
    prof: "professor",
    mister: "mr",
    missus: "mrs",
    saint: "st",
    street: "st",
    rm: "room",
    dept: "department",
  }),
);
/** Letters that Unicode does not take apart into a plain one and an accent. */
const PLAIN_LETTERS = new Map(
  Object.entries({ ß: "ss", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ħ: "h" }),
);

function singular(word: string): string {
  if (word.endsWith("shelves")) return word.replace(/ves$/, "f");
  if (word.length <= 2) return word;
  return (
    IRREGULAR.get(word) ??
    word
      .replace(/ies?$/, "y")
      .replace(/(ch|sh|x|ss|to)es$/, "$1")
      .replace(/(?<![su])s$/, "")
  );
}

/** A name's words as written: no case, accents, underscores or marks. */
export function plainWords(name: string): string[] {
  const spaced = name
    .normalize("NFKD")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/\p{M}|['’]s\b|['’]/giu, "")
    .toLowerCase()
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS.get(letter) ?? letter)
    .replace(/(?<=\d) \. (?=\d)/g, ".");
  return spaced.match(/\d+(?:st|nd|rd|th)\b|\d+(?:\.\d+)+|\p{L}+|\p{N}+/gu) ?? [];
}

/** A name as it is typed, with all its marks. Only case and spacing make no difference. */
export function literalKey(name: string): string {
  return splitWords(name.replaceAll("_", " ")).join(" ");
}

/** Unlike a name's terms, it keeps "no" and "my". */
export function phraseKey(phrase: string): string {
  return plainWords(phrase).join(" ");
}

/** A name's words in the one form that sentences, maps and the lexicon are compared in. */
export function termsOf(name: string): string[] {
  const words = plainWords(name.replaceAll("&", " and "));
  const kept = words.filter((word) => !FILLERS.has(word));
  return withDigits(kept.length > 0 ? kept : words).map((word) => SAME_WORD.get(word) ?? singular(word));
}

/** The ways in which a name on the map may be spelt: "Küche" as "kueche", and "2.14" as "two fourteen". */
export function spellingsOf(name: string): string[][] {
  const spellings = [
    name,
    name.toLowerCase(),
    name.normalize("NFD").replace(/(?<=[aou])\u0308/gi, "e"),
    name.replace(/(?<=\d)[.-](?=\d)/g, ""),
    name.replace(/(?<=\d)\.(?=\d)/g, " "),
  ];
  return [...new Set(spellings)].map(termsOf);
}

/** A name's numbers, ordinal or not. The floor that a place is on is not its number. */
export function numbersOf(terms: readonly string[]): string[] {
  return terms.flatMap((term, at) =>
    isNumber(term) ? term : terms[at + 1] === "floor" ? [] : (ordinalOf(term)?.toString() ?? []),
  );
}

export function withoutNumbers(terms: readonly string[]): string[] {
  return terms.filter((term) => !isLabel(term) && ordinalOf(term) === undefined);
}

/** The same for a name's words in any order, so "Store (cold)" is the cold store and "2nd Bedroom" is bedroom 2. */
export function anyOrderKey(terms: readonly string[]): string {
  const numbers = terms.flatMap((term) => (isNumber(term) ? term : (ordinalOf(term) ?? [])));
  const words = terms.filter((term) => !isNumber(term) && ordinalOf(term) === undefined && term !== "of");
  return [...words.toSorted(), ...numbers].join(" ");
}

/** Spacing makes no difference, but between two numbers: desk 1 2 is not desk 12. */
export function keyOf(terms: readonly string[]): string {
  return terms.join(" ").replace(/(?<!\d) | (?!\d)/g, "");
}

/** A number or a single letter, as in "bay 4" and "ward b". */
export function isLabel(term: string): boolean {
  return isNumber(term) || /^[a-z]$/.test(term);
}

export function withoutLabels(terms: readonly string[]): string[] {
  return terms.slice(0, Math.max(1, terms.findLastIndex((term) => !isLabel(term)) + 1));
}

/** Insertions, deletions, substitutions and swaps of neighbours that turn one word into the other. */
export function editDistance(from: string, to: string): number {
  let [older, old]: [number[], number[]] = [[], Array.from({ length: to.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      const swapped = from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      row[j] = Math.min(
        (old[j] as number) + 1,
        (row[j - 1] as number) + 1,
        (old[j - 1] as number) + Number(from[i - 1] !== to[j - 1]),
        swapped ? (older[j - 2] as number) + 1 : Infinity,
      );
    }
    [older, old] = [old, row];
  }
  return old[to.length] as number;
}
