/** Lower-case words with no punctuation, so that "TV-stand." and `tv_stand` are the same two words. */
export function bareWords(text: string): string[] {
  return (
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The word itself or its regular plural. */
export function isFormOf(said: string | undefined, word: string): boolean {
  return [word, `${word}s`, `${word}es`, word.replace(/y$/, "ies"), word.replace(/fe?$/, "ves")].some(
    (form) => form === said,
  );
}

/** Where the phrase first occurs among the words, or -1. */
export function indexOfPhrase(words: string[], phrase: string): number {
  const wanted = bareWords(phrase);
  if (wanted.length === 0) return -1;
  return words.findIndex((_, at) => wanted.every((word, offset) => isFormOf(words[at + offset], word)));
}
