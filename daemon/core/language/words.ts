export const MAX_CHARACTERS = 1000;
export const MAX_STOPS = 20;

const WORD = /[\p{L}\p{N}]+(?:['_-][\p{L}\p{N}]+)*|\S/gu;

/** The words and marks that the model reads, as models/training/words.py splits them. */
export function splitWords(text: string): string[] {
  const visible = text
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[\p{Cf}\p{Variation_Selector}]/gu, "")
    .replace(/[\p{Cc}\p{Cs}]/gu, " ");
  return visible.toLowerCase().match(WORD) ?? [];
}

/** Why the text is refused without being read, if it is. */
export function whyUnreadable(text: string): string | undefined {
  if (text.length > 2 * MAX_CHARACTERS || [...text].length > MAX_CHARACTERS) {
    return `That is longer than ${MAX_CHARACTERS} characters. Give a shorter instruction.`;
  }
  return /[\p{L}\p{N}]/u.test(text) ? undefined : "There are no words in that. Tell me where to go.";
}
