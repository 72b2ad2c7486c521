// The second opinion: words that would change the trip, and that the reading did nothing with.
// A cue only ever turns a trip into a question or a refusal. It never builds a plan.
import type { Finder } from "../grounding/candidates.ts";
import { conceptsOf } from "../grounding/kinds.ts";
import type { Role, Tags } from "../language/evidence.ts";
import { keyOf } from "../language/names.ts";
import { negationIn, prohibitionIn, statementIn } from "../language/prohibitions.ts";
import { DETERMINERS, isOrdered, type Reading } from "../language/readings.ts";
import { descriptionOf, RULES_OUT, SECOND_VISIT } from "../language/restating.ts";
import { timeIn } from "../language/times.ts";

export interface Doubt {
  cue: keyof typeof CUES;
  text: string;
  effect: Cue["effect"];
}

interface Said {
  reading: Reading;
  tags: Tags;
  finder: Finder;
  /** The sentence, with STOP, BAN or ASIDE for the words that the reading used: "go to STOP , not the BAN". */
  outline: string;
}

interface Cue {
  /** The words at fault. */
  find(said: Said): string | undefined;
  text(words: string): string;
  /** Only "offer" puts the plan to the person. One that may lack a stop, or hold a forbidden one, is never offered. */
  effect: "refuse" | "ask" | "offer";
}

const PART_BY_ROLE: Partial<Record<Role, string>> = {
  never: "BAN",
  avoid: "BAN",
  not: "BAN",
  aside: "ASIDE",
};
const LONGEST_SYNONYM_WORDS = 3;
const SURELY = 0.98;
const MAY_FORBID = 0.05;

const TAKEN_BACK = /\b(no|nope|don't|dont|never ?mind|(?:cancel|scratch|forget) (?:it|that))\W*$/;
const AND_BACK =
  /\b((?:come|go|head|and) (?:straight |right )?back|return)\b(?!.*[A-Z])|\b(there and back|round trip)\b/;
const BRINGS_BACK =
  /\b(bring(?: \w+){0,4} back|let me have|to where i am)\b(?!.*STOP)|\b(need|want)(?: \w+)? ASIDE (?:from|off)(?: the)? STOP(?!.*STOP)/;
const SOMEONE_IS_AT = /(?:\bis|'s)(?: \w+ing)? (?:in|at|by|near|next to|outside)(?: the)? ASIDE/;
const GUIDES = /\b(him|her|s?he(?:'s| is))\b/;
const IN_ORDER =
  /\b(in (?:th\w+ |\w+ ){0,3}(?:order(?! to)|sequence|turn)|ordering|(?<=an )ordered|sequentially|(?:one|each) after)\b/;
const ANY_ORDER =
  /\b(any|no|not|what\w*|which\w*|either|random|arbitrary|some|without|regardless|you|your|best|\w+est|\w+n't)\b/;
const EXPLAINS_ORDER =
  /\b(after|before|once|until|when|from|prior|follows|precedes)\b(?! that)(?: [a-z']+){0,5} STOP/;
const TURN = /\b(second|third|last)\b/;
const AFTERWARDS = /STOP (afterwards?|after that|thereafter|later|next|last)[^A-Z]*$/;
const SPEAKER_IS_AT =
  /\b(?:i'?m|i am|i'll be|i've|we're|we are)(?: \w+)? (?:in|at|by|near|next to|outside|moved to)(?: the)? (?:ASIDE|STOP|\d)/;
const LEADS_TO_A_PLACE = /(^|\b(?:in|at|on|by|near|beside|to|is|it's))( ?the)?$/;
const CHOICE = /STOP.* (or) (?!not|off|rather|closed).*STOP/;

const matchOf = (pattern: RegExp, text: string): string | undefined => {
  const [whole, ...groups] = pattern.exec(text) ?? [];
  return groups.find(Boolean) ?? whole;
};
const unused = (words: string): string => `I do not know what you want with "${words}".`;

/** In the order in which they are tried: those that allow no offer come first. */
const CUES = {
  prohibition: {
    find: ({ reading, outline, tags }) =>
      (tags.acts.forbid ?? 0) >= MAY_FORBID ? "forbid" : prohibitionIn(outline, reading),
    text: () => "That may tell me to keep away from a place. Say only where to go.",
    effect: "refuse",
  },
  time: {
    find: ({ reading, outline }) => timeIn(outline, reading),
    text: (words) => `I can only go now and once, and that says "${words}". Ask me when it is due.`,
    effect: "refuse",
  },
  avoidance: {
    find: ({ reading, outline }) =>
      /BAN/.test(outline) || isOrdered(reading.stops) ? undefined : matchOf(/\bavoid\w*/, outline),
    text: (words) => `${unused(words)} Name the place to keep away from.`,
    effect: "ask",
  },
  place: {
    find: (said) => passedOverName(said) ?? runTogether(said),
    text: (words) => `${unused(words)} Say it again, with each stop in its order.`,
    effect: "ask",
  },
  order: {
    find: ({ reading: { stops }, outline }) => {
      const [previous, last] = stops.slice(-2);
      if (!previous || !last) return undefined;
      const reversed = last.rank < previous.rank ? matchOf(AFTERWARDS, outline) : undefined;
      return isOrdered(stops) || ANY_ORDER.test(outline) ? reversed : matchOf(IN_ORDER, outline);
    },
    text: () => 'I am not sure of the order. Put "then" between the stops.',
    effect: "ask",
  },
  restated: {
    find: ({ reading: { stops }, outline }) => {
      const route = stops.toSorted((a, b) => a.rank - b.rank).map(descriptionOf);
      const isTwice = route.some((stop, at) => stop !== route[at - 1] && route.indexOf(stop) < at);
      if (SECOND_VISIT.test(outline)) return undefined;
      if (isTwice)
        return matchOf(EXPLAINS_ORDER, outline) ?? matchOf(RULES_OUT, outline) ?? matchOf(TURN, outline);
      return new Set(route).size < route.length ? matchOf(TURN, outline) : undefined;
    },
    text: () => 'I am not sure of the order. Name each stop once, with "then" between them.',
    effect: "ask",
  },
  speaker: {
    find: (said) =>
      said.reading.stops.some(({ name, pointers }) => !name && pointers.includes("here"))
        ? (matchOf(SPEAKER_IS_AT, said.outline) ?? someonesPlace(said))
        : undefined,
    text: () => 'I am not sure where the trip should end. Name each place, without "here" or "me".',
    effect: "ask",
  },
  person: {
    find: (said) =>
      SOMEONE_IS_AT.test(said.outline) && GUIDES.test(said.outline) ? someonesPlace(said) : undefined,
    text: (words) => `${unused(words)} Say it again, with each stop in its order.`,
    effect: "ask",
  },
  wayBack: {
    find: ({ reading: { stops }, outline }) =>
      matchOf(AND_BACK, outline) ??
      (stops.some(({ pointers }) => pointers.includes("here")) ? undefined : matchOf(BRINGS_BACK, outline)),
    text: (words) => `${unused(words)} Name the place to come back to.`,
    effect: "ask",
  },
  negation: { find: ({ reading, outline }) => negationIn(outline, reading), text: unused, effect: "offer" },
  statement: { find: ({ reading, outline }) => statementIn(outline, reading), text: unused, effect: "offer" },
  retraction: { find: ({ outline }) => matchOf(TAKEN_BACK, outline), text: unused, effect: "offer" },
  choice: {
    find: ({ reading, outline }) =>
      reading.stops.length > 1
        ? matchOf(CHOICE, outline.replace(/or(?: the)? (?:BAN|ASIDE)/g, ""))
        : undefined,
    text: unused,
    effect: "offer",
  },
} satisfies Record<string, Cue>;

/** The first cue that the reading of a trip has left unanswered. */
export function secondOpinion(reading: Reading, tags: Tags, finder: Finder): Doubt | undefined {
  const outline = tags.words
    .map(({ word }, at) => {
      const role = reading.roles[at] ?? "none";
      return role === "none" ? word : (PART_BY_ROLE[role] ?? "STOP");
    })
    .join(" ")
    .replace(/\b([A-Z]+)(?: \1)+\b/g, "$1");
  for (const [cue, { find, text, effect }] of Object.entries<Cue>(CUES)) {
    const words = find({ reading, tags, finder, outline });
    if (words) return { cue: cue as Doubt["cue"], text: text(words), effect };
  }
  return undefined;
}

/** The names from the map that these words begin with, shortest first. */
export function mapNamesAt(words: string[], finder: Finder): string[] {
  const { index } = finder;
  return words
    .slice(0, LONGEST_SYNONYM_WORDS)
    .map((_, last) => words.slice(0, last + 1).join(" "))
    .filter((name) => {
      const terms = finder.terms(name);
      const synonym = conceptsOf(terms, index).some((concept) => index.bySynonym.has(concept));
      return !["", "room"].includes(keyOf(terms)) && (synonym || index.byName.has(keyOf(terms)));
    });
}

/** A name from the map that the reading passed over, without taking it for a passing mention. */
function passedOverName(said: Said): string | undefined {
  const { words } = said.tags;
  for (const [at, { common, roles }] of words.entries()) {
    // Many kinds are everyday verbs too ("stand", "monitor"), which the model is sure are not names.
    const isNoun = DETERMINERS.has(words[at - 1]?.word ?? "") || isInAList(words, at);
    const verbLike = common && (roles.none ?? 0) >= SURELY && !isNoun;
    const end = [...said.reading.roles, "aside"].findIndex((role, next) => next >= at && role !== "none");
    const [name] = mapNamesAt(
      words.slice(at, end).map(({ word }) => word),
      said.finder,
    );
    if (name && !verbLike) return name;
  }
  return undefined;
}

function isInAList(words: Tags["words"], at: number): boolean {
  const joins = (word: string | undefined): boolean => /^(and|or|\W|)$/.test(word ?? "");
  const follows = words[at - 1]?.named ?? (joins(words[at - 1]?.word) && words[at - 2]?.named);
  return Boolean(follows && (words[at + 1]?.named ?? joins(words[at + 1]?.word)));
}

/** A place that was taken for a passing mention, though it may be where the speaker or the recipient is. */
function someonesPlace({ tags: { words }, reading: { roles, stops } }: Said): string | undefined {
  const texts = words.map(({ word }) => word);
  return words.find(
    ({ word, named }, at) =>
      named &&
      roles[at] === "aside" &&
      roles[at + 1] !== "aside" &&
      stops.every(({ name }) => name !== word) &&
      LEADS_TO_A_PLACE.test(texts.slice(0, at).join(" ")),
  )?.word;
}

/** In a list with no commas, two things that were read as one. */
function runTogether({ tags: { words }, reading, finder }: Said): string | undefined {
  if (reading.stops.length < 2) return undefined;
  return words.find(({ word, named }, at) => {
    const pair = `${word} ${words[at + 1]?.word}`;
    const isOneStop = reading.stops.some(({ name }) => name?.includes(pair));
    return (
      named === "thing" &&
      words[at + 1]?.named &&
      isOneStop &&
      !conceptsOf(finder.terms(pair), finder.index)[0]
    );
  })?.word;
}
