// The words for the cues of order. They are matched on a sentence's outline, which ../decision/cues.ts describes.
import type { Tags } from "./evidence.ts";
import { isOrdered, type Reading } from "./readings.ts";
import { descriptionOf, RULES_OUT, SECOND_VISIT } from "./restating.ts";

const IN_ORDER =
  /\b(in (?:th\w+ |\w+ ){0,3}(?:order(?! to)|sequence|turn)|ordering|(?<=an )ordered|sequentially|(?:one|each) after)\b/;
const ANY_ORDER =
  /\b(any|no|not|what\w*|which\w*|either|random|arbitrary|some|without|regardless|you|your|best|\w+est|\w+n't)\b/;
const EXPLAINS_ORDER =
  /\b(after|before|once|until|when|from|prior|follows|precedes)\b(?! that)(?: [a-z']+){0,5} STOP/;
const TURN = /\b(second|third|last)\b/;
const AFTERWARDS = /STOP (afterwards?|after that|thereafter|later|next|last)[^A-Z]*$/;
const REVERSED = /\b(reverse[d]?|backwards|opposite order)\b/;
/** All the words between two places, where they say which comes first. */
const BETWEEN =
  /^(?:(?:must|should|has to|needs to) (?:be|come) |comes |is )?(?:visited )?(?:only |strictly )?(before|prior to|after)(?: visiting| going to)?(?: the)?$/;
const NEGATIVE = /^(not|never|cannot|dont|cant|avoid\w*|without|away|\w+n't)$/;

/** Words that set an order, where the reading has none or has it the other way round. */
export function lostOrderIn(outline: string, { stops }: Reading): string | undefined {
  const [previous, last] = stops.slice(-2);
  if (!previous || !last) return undefined;
  const contrary = (last.rank < previous.rank ? AFTERWARDS : REVERSED).exec(outline)?.[1];
  return contrary ?? (isOrdered(stops) || ANY_ORDER.test(outline) ? undefined : IN_ORDER.exec(outline)?.[1]);
}

/** "B before A", said of a list that the reading takes in another order. A negative may turn it round. */
export function contraryOrderIn({ words }: Tags, { stops, roles }: Reading): string | undefined {
  const texts = words.map(({ word }) => word);
  const mentions = texts.flatMap((text, at) => {
    const [stop, ...others] = stops.filter(({ name }) => name === text);
    return stop && others.length === 0 ? { at, rank: stop.rank } : [];
  });
  for (const [index, second] of mentions.entries()) {
    const first = mentions[index - 1];
    if (!first || texts[first.at] === texts[second.at]) continue;
    if (texts.slice(0, first.at).some((text) => NEGATIVE.test(text))) break;
    const word = BETWEEN.exec(texts.slice(first.at + 1, second.at).join(" "))?.[1];
    const isRestated = roles[first.at] === "again" && roles[second.at] === "again";
    const holds = word === "after" ? first.rank > second.rank : first.rank < second.rank;
    if (word && isRestated && !holds) return word;
  }
  return undefined;
}

/** Words that explain the order, where the reading visits a place twice and nothing asks for that. */
export function needlessVisitIn(outline: string, { stops }: Reading): string | undefined {
  const route = stops.toSorted((a, b) => a.rank - b.rank).map(descriptionOf);
  if (new Set(route).size === route.length || SECOND_VISIT.test(outline)) return undefined;
  const isTwice = route.some((stop, at) => stop !== route[at - 1] && route.indexOf(stop) < at);
  const patterns = isTwice ? [EXPLAINS_ORDER, RULES_OUT, TURN] : [TURN];
  return patterns.map((pattern) => pattern.exec(outline)?.[1]).find(Boolean);
}
