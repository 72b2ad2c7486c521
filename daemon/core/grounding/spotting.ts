// Finds the map's own names in a sentence, so that the model can be told where they are.

import type { MarkedWord } from "../language/evidence.ts";
import { FILLERS, literalKey, termsOf } from "../language/names.ts";
import { spokenNumberAt } from "../language/numbers.ts";
import type { Place } from "../world/places.ts";
import { placesBearing, placesNamed } from "./kinds.ts";
import type { MapIndex } from "./map-index.ts";

/** "Room one hundred and twenty one" has four words more than "Room 121". */
const SPOKEN_EXTRA_WORDS = 5;
const WORDLIKE = /[\p{L}\p{N}]/u;
/** A name that is not typed as the map has it holds no break between phrases. */
const BREAK = /[,;:!?]| (the|my|our|your) |(?<!\b(dr|mr|mrs|ms|st|prof|no|rm|dept|\p{L}|\d+)) \. /u;
const TITLED = /^(dr|doctor|mrs?|ms|prof|professor)( \.)? [\p{L}-]+$/u;
const SMALL_WORD = /^(the|an?|to|and|or|of|then|[io]n|at|it|is|you|me|i|not|from|for|with|by|one|go)$/;
const BEFORE_A_PLACE = /^(|to|at|in|from|the|then|and|visit|avoid|,)$/;
const AFTER_A_PLACE = /^(|then|and|or|to|from|please|[,.!?])$/;

/** The sentence's words, with all those of each name joined into one. The longest name wins. */
export function spotNames(words: readonly string[], index: MapIndex): MarkedWord[] {
  const inNumber = insideNumbers(words);
  const marked: MarkedWord[] = [];
  for (let start = 0; start < words.length; ) {
    let end = Math.min(words.length, start + index.longestNameWords + SPOKEN_EXTRA_WORDS);
    let places: Place[] = [];
    for (; end > start && !inNumber.has(start); end--) {
      places = inNumber.has(end) ? [] : placesCalled(words, start, end, index);
      if (places.length > 0) break;
    }
    const said = words.slice(start, places.length > 0 ? end : start + 1);
    const named = places.every(({ isRoom }) => isRoom) ? "room" : "thing";
    marked.push({ word: said.join(" "), ...(places.length > 0 && { named }) });
    start += said.length;
  }
  return marked;
}

/** The words that go on with a number. It is taken whole, so "room one oh five" holds no Room 1. */
function insideNumbers(words: readonly string[]): Set<number> {
  const inside = new Set<number>();
  for (let at = 0; at < words.length; at++) {
    const isDecimal = /\d \. \d/.test(`${words[at]?.at(-1)} ${words[at + 1]} ${words[at + 2]}`);
    const end = isDecimal ? at + 3 : (spokenNumberAt(words, at)?.end ?? at);
    for (let next = at + 1; next < end; next++) inside.add(next);
  }
  return inside;
}

function placesCalled(words: readonly string[], start: number, end: number, index: MapIndex): Place[] {
  const [first = "", last = "", text] = [words[start], words[end - 1], words.slice(start, end).join(" ")];
  // A place may be called "A", and most of the time "a" is not it.
  const standsAlone = BEFORE_A_PLACE.test(words[start - 1] ?? "") && AFTER_A_PLACE.test(words[end] ?? "");
  if (SMALL_WORD.test(text) && !standsAlone) return [];
  const typed = index.byLiteral.get(literalKey(text)) ?? index.byLiteralId.get(text);
  if (typed) return typed;
  const isWhole = [first, last].every((word) => WORDLIKE.test(word) && !FILLERS.has(word));
  // "Go to" sounds like a place called "Goto", and "of" is left out of a name in another order.
  const isLoose = end - start > 1 && (/^(of|and|to|in|on|at)$/.test(first) || /^(of|and|to)$/.test(last));
  if (!isWhole || isLoose || BREAK.test(text)) return [];
  const terms = termsOf(text);
  const named = placesNamed(terms, index);
  return named.length === 0 && isShortName(text, terms, index) ? placesBearing(terms, index) : named;
}

/** "12B" for Room 12B, and "Dr Ito" for the office. */
function isShortName(text: string, terms: string[], { ownerTerms }: MapIndex): boolean {
  return /^\d+[a-z]$/.test(text) || (TITLED.test(text) && terms.every((term) => ownerTerms.has(term)));
}
