// The model has no tags for where the speaker is, or for a way back, so these two are read from the words.
import type { Tags } from "./evidence.ts";
import type { Reading } from "./readings.ts";

const I_AM_AT = /(^|[,.] |\band )(i'?m|i am|we're|we are) (over )?(in|at|by)( the)?$/;
const AND_BACK = / (and|then) ((come|head) (straight |right )?back|back|return)( please)?( [.!])?$/;

/** Where a name from the map follows "I'm in" and ends its clause, or -1. */
export function speakerPlaceAt(words: Tags["words"]): number {
  const texts = words.map(({ word }) => word);
  return words.findIndex(
    ({ named }, at) =>
      named &&
      I_AM_AT.test(texts.slice(0, at).join(" ")) &&
      /^([,.;!]|come|can|could|please|)$/.test(texts[at + 1] ?? ""),
  );
}

/** Where the closing "and come back" starts, if the sentence has one that the reading did nothing with. */
export function wayBackAt(words: Tags["words"], { roles }: Reading): number | undefined {
  const ending = AND_BACK.exec(words.map(({ word }) => word).join(" "))?.[0];
  const at = ending && words.length - ending.trim().split(" ").length;
  return at && roles.slice(at).every((role) => role === "none") ? at : undefined;
}
