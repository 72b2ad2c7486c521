// The second opinion: words that would change the trip, and that the reading did nothing with.
// A cue only ever turns a trip into a question or a refusal. It never builds a plan.
import type { Finder } from "../grounding/candidates.ts";
import { conceptsOf } from "../grounding/kinds.ts";
import type { Role, Tags } from "../language/evidence.ts";
import { keyOf } from "../language/names.ts";
import { contraryOrderIn, lostOrderIn, needlessVisitIn } from "../language/ordering.ts";
import { negationIn, prohibitionIn, statementIn } from "../language/prohibitions.ts";
import { DETERMINERS, isOrdered, isSpeaker, type Reading, wordsAs } from "../language/readings.ts";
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
  /** The sentence, with a word in capitals for each part that the reading used. */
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
  notyet: "LATER",
  ...Object.fromEntries(["aside", "again", "load", "who", "iam"].map((role) => [role, "ASIDE"])),
};
/** These words are the trip's details, where it has them. Otherwise the cues must see them. */
const IS_USED_BY_ROLE: Partial<Record<Role, (reading: Reading) => boolean>> = {
  none: () => false,
  time: ({ timing }) => timing !== undefined,
  wait: ({ stops }) => stops.some(({ visit }) => visit?.waitS),
  say: ({ stops }) => stops.some(({ visit }) => visit?.message),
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
const SPEAKER_IS_AT =
  /\b(?:i'?m|i am|i'll be|i've|we're|we are)(?: \w+)? (?:in|at|by|near|next to|outside|moved to)(?: the)? (?:ASIDE|STOP|\d)/;
const LEADS_TO_A_PLACE = /(^|\b(?:in|at|on|by|near|beside|to|is|it's))( ?the)?$/;
const CHOICE = /STOP.* (or) (?!not|off|rather|closed).*STOP/;
/** Every preposition of place, but for those that lead to a destination or along the way. */
const WHERE_IT_IS =
  /\b(from|off?|on|at|atop|by|in|inside|outside|near|beside|under\w*|beneath|below|above|behind|opposite|against|(next|close) to)$/;
const COME_FOR_IT = /\bcome (and )?(pick|get|fetch|grab|take|collect)\b/;
const GETS_IT_THERE = /STOP[^A-Z]* (get|fetch|collect|grab|pick up|retrieve)(?: \w+){0,2} ASIDE[^A-Z]*$/;
const FOR_THE_SPEAKER = /\b(bring|fetch|get|grab) (me|us)\b(?!.* to )/;

const matchOf = (pattern: RegExp, text: string): string | undefined => {
  const [whole, ...groups] = pattern.exec(text) ?? [];
  return groups.find(Boolean) ?? whole;
};
const unused = (words: string): string => `I do not know what you want with "${words}".`;

/** In the order in which they are tried: those that allow no offer come first. */
const CUES = {
  prohibition: {
    find: (said) => (mayForbid(said) ? "forbid" : prohibitionIn(said.outline, said.reading)),
    text: () => "That may tell me to keep away from a place. Say only where to go.",
    effect: "refuse",
  },
  time: {
    find: ({ reading, outline, tags }) =>
      timeIn(outline, reading) ?? (reading.timing ? undefined : wordsAs("time", tags, reading)),
    text: (words) =>
      `I am not sure what "${words}" means for when to go. Leave it out, or give a clock time.`,
    effect: "refuse",
  },
  avoidance: {
    find: ({ reading, outline }) =>
      /BAN|LATER/.test(outline) || isOrdered(reading.stops) ? undefined : matchOf(/\bavoid\w*/, outline),
    text: (words) => `${unused(words)} Name the place to keep away from.`,
    effect: "ask",
  },
  place: {
    find: (said) => passedOverName(said) ?? restatedOnly(said) ?? runTogether(said),
    text: (words) => `${unused(words)} Say it again, with each stop in its order.`,
    effect: "ask",
  },
  pickUp: {
    find: (said) => (said.reading.act === "carry" ? lostEnd(said) : undefined),
    text: () => 'I am not sure where to fetch it, and where to take it. Try "take it from PLACE to PLACE".',
    effect: "ask",
  },
  order: {
    find: ({ reading, outline, tags }) => lostOrderIn(outline, reading) ?? contraryOrderIn(tags, reading),
    text: () => 'I am not sure of the order. Put "then" between the stops.',
    effect: "ask",
  },
  restated: {
    find: ({ reading, outline }) => needlessVisitIn(outline, reading),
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
      matchOf(AND_BACK, outline) ?? (stops.some(isSpeaker) ? undefined : matchOf(BRINGS_BACK, outline)),
    text: (words) => `${unused(words)} Name the place to come back to.`,
    effect: "ask",
  },
  negation: { find: ({ reading, outline }) => negationIn(outline, reading), text: unused, effect: "offer" },
  statement: { find: ({ reading, outline }) => statementIn(outline, reading), text: unused, effect: "offer" },
  retraction: { find: ({ outline }) => matchOf(TAKEN_BACK, outline), text: unused, effect: "offer" },
  choice: {
    find: ({ reading, outline }) =>
      reading.stops.length > 1
        ? matchOf(CHOICE, outline.replace(/or(?: the)? (?:BAN|LATER|ASIDE)/g, ""))
        : undefined,
    text: unused,
    effect: "offer",
  },
} satisfies Record<string, Cue>;

/** The first cue that the reading of a trip has left unanswered. */
export function secondOpinion(reading: Reading, tags: Tags, finder: Finder): Doubt | undefined {
  const outline = tags.words
    .flatMap(({ word }, at) => {
      const role = reading.roles[at] ?? "none";
      const isUsed = IS_USED_BY_ROLE[role]?.(reading);
      return isUsed === undefined ? (PART_BY_ROLE[role] ?? "STOP") : isUsed ? [] : word;
    })
    .join(" ")
    .replace(/\b([A-Z]+)(?: \1)+\b/g, "$1");
  for (const [cue, { find, text, effect }] of Object.entries<Cue>(CUES)) {
    const words = find({ reading, tags, finder, outline });
    if (words) return { cue: cue as Doubt["cue"], text: text(words), effect };
  }
  return undefined;
}

/** A small chance that the sentence forbids, or that it forbids one of the stops, outweighs the likelier reading. */
function mayForbid({ reading, tags: { acts, words } }: Said): boolean {
  const names = words.filter((_, at) => reading.roles[at] === "name");
  const chances = names.map(({ roles }) => (roles.never ?? 0) + (roles.avoid ?? 0));
  return Math.max(acts.forbid ?? 0, ...chances) >= MAY_FORBID;
}

/** The name of a place on the map that begins at this word, among words that all have one role. */
function nameAt(start: number, { reading, tags, finder }: Said): string | undefined {
  const { index } = finder;
  const words = tags.words.map(({ word }) => word);
  for (let end = start + 1; end <= start + LONGEST_SYNONYM_WORDS; end++) {
    if (reading.roles[end - 1] !== reading.roles[start] || DETERMINERS.has(words[start] ?? "")) break;
    const name = words.slice(start, end).join(" ");
    const terms = finder.terms(name);
    const isSynonym = conceptsOf(terms, index).some((concept) => index.bySynonym.has(concept));
    const isName = tags.words[start]?.named ?? index.byName.has(keyOf(terms));
    if (!["", "room"].includes(keyOf(terms)) && (isSynonym || isName)) return name;
  }
  return undefined;
}

/** A name from the map that the reading passed over, without taking it for a passing mention. */
function passedOverName(said: Said): string | undefined {
  const { words } = said.tags;
  for (const [at, { common, roles }] of words.entries()) {
    // Many kinds are everyday verbs too ("stand", "monitor"), which the model is sure are not names.
    const isNoun = DETERMINERS.has(words[at - 1]?.word ?? "") || isInAList(words, at);
    const verbLike = common && (roles.none ?? 0) >= SURELY && !isNoun;
    const name = said.reading.roles[at] === "none" && !verbLike ? nameAt(at, said) : undefined;
    if (name) return name;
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

function isInAStop(name: string, { reading, finder }: Said): boolean {
  const used = reading.stops
    .flatMap((stop) => [
      ...[stop.name ?? [], stop.in, stop.not, stop.prop].flat(),
      ...stop.near.flatMap((landmark) => [landmark.name, ...landmark.in]),
    ])
    .flatMap((phrase) => finder.terms(phrase));
  return finder.terms(name).every((term) => used.includes(term));
}

/** A place that the reading takes to be named again, though it is no stop. */
function restatedOnly(said: Said): string | undefined {
  const { tags, reading } = said;
  return tags.words.find(
    ({ word, named }, at) => named && reading.roles[at] === "again" && !isInAStop(word, said),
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

/** An errand that ends where its load is fetched, misses the speaker, or passes by where the load is said to be. */
function lostEnd(said: Said): string | undefined {
  const { reading, tags, outline } = said;
  const { stops, roles } = reading;
  const lastRank = Math.max(...stops.map(({ rank }) => rank));
  if (stops.some(({ source, rank }) => source && rank === lastRank)) return "from";
  const speaker =
    matchOf(FOR_THE_SPEAKER, outline) ?? matchOf(COME_FOR_IT, outline) ?? matchOf(GETS_IT_THERE, outline);
  if (speaker && !stops.some(isSpeaker) && !isOrdered(stops)) return speaker;
  if (stops.some(({ source }) => source)) return undefined;
  const words = tags.words.map(({ word }) => word);
  for (const [at, role] of roles.entries()) {
    const before = words.slice(0, at).filter((word) => !DETERMINERS.has(word));
    const mayBePickUp = role === "aside" || (role === "load" && !isOrdered(stops));
    const name = mayBePickUp && WHERE_IT_IS.test(before.join(" ")) && nameAt(at, said);
    if (name && !isInAStop(name, said)) return name;
  }
  return undefined;
}
