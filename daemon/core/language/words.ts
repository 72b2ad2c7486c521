export const MAX_CHARACTERS = 1000;
export const MAX_STOPS = 20;

const WORD = /[\p{L}\p{N}]+(?:['_-][\p{L}\p{N}]+)*|\S/gu;

function visible(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[\p{Cf}\p{Variation_Selector}]/gu, "")
    .replace(/[\p{Cc}\p{Cs}]/gu, " ");
}

/** The words and marks that the model reads, as models/training/words.py splits them. */
export function splitWords(text: string): string[] {
  return visible(text).toLowerCase().match(WORD) ?? [];
}

/** A run of those words, with the capitals and spacing that they were typed in. */
export function wordsAsTyped(text: string, start: number, end: number): string {
  const [shown, lower] = [visible(text), visible(text).toLowerCase()];
  const found = [...lower.matchAll(WORD)].slice(start, end);
  const [first, last] = [found[0], found.at(-1)];
  // A few capitals are longer in lower case, which would shift the run.
  const source = shown.length === lower.length ? shown : lower;
  return first && last ? source.slice(first.index, last.index + last[0].length) : "";
}

/** Why the text is refused without being read, if it is. */
export function whyUnreadable(text: string): string | undefined {
  if (text.length > 2 * MAX_CHARACTERS || [...text].length > MAX_CHARACTERS) {
    return `That is longer than ${MAX_CHARACTERS} characters. Give a shorter instruction.`;
  }
  return /[\p{L}\p{N}]/u.test(text) ? undefined : "There are no words in that. Tell me where to go.";
}
