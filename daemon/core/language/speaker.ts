// The model has no tags for where the speaker is, or for a way back, so these two are read from the words.
import type { Tags } from "./evidence.ts";
import type { Reading } from "./readings.ts";

const I_AM_AT = /(^|[,.] |\band )(i'?m|i am|we're|we are) (in|at)( the)?$/;
const AND_BACK = / (and|then) ((come|head) (straight |right )?back|back|return)( please)?( [.!])?$/;

/** The name from the map that follows "I'm in" and ends its clause, if the reading made nothing else of it. */
export function speakerPlace(words: Tags["words"], { roles }: Reading): string | undefined {
  const texts = words.map(({ word }) => word);
  return words.find(
    ({ named }, at) =>
      named &&
      (roles[at] === "aside" || roles[at] === "none") &&
      I_AM_AT.test(texts.slice(0, at).join(" ")) &&
      /^([,.;!]|come|can|could|please|)$/.test(texts[at + 1] ?? ""),
  )?.word;
}

/** Where the closing "and come back" starts, if the sentence has one that the reading did nothing with. */
export function wayBackAt(words: Tags["words"], { roles }: Reading): number | undefined {
  const ending = AND_BACK.exec(words.map(({ word }) => word).join(" "))?.[0];
  const at = ending && words.length - ending.trim().split(" ").length;
  return at && roles.slice(at).every((role) => role === "none") ? at : undefined;
}
