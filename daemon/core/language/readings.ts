import type { Timing } from "../contract/timing.ts";
import type { Act, Link, Role, Tags } from "./evidence.ts";
import { withoutRestated } from "./restating.ts";
import {
  entriesOf,
  isIdle,
  isInStop,
  likeliest,
  type StopRole,
  type Tag,
  taggingsOf,
  type Weighted,
} from "./taggings.ts";

export type Pointer =
  "all" | "nearest" | "farthest" | "other" | "it" | "here" | "inthere" | "nearit" | "back";

export interface Landmark {
  name: string;
  in: string[];
}

/** What the robot is to do at a stop. */
export interface Visit {
  /** It collects where it comes back from a delivery, with or without a load. */
  tray?: "load" | "unload" | "collect";
  waitS?: number;
  message?: string;
  /** The speaker has called it to them. */
  isCall?: true;
  /** It is asked in, even if the room is private. */
  goesIn?: true;
}

export interface Stop {
  /** Which of the sentence's words begins it. */
  at?: number;
  visit?: Visit;
  name?: string;
  in: string[];
  near: Landmark[];
  prop: string[];
  not: string[];
  pointers: Pointer[];
  /** Its place in the visiting order. Stops with the same rank are an unordered group. */
  rank: number;
  /** Its name is a person's. */
  person?: true;
  /** Its name follows "my". */
  mine?: true;
  /** Its words follow "from" or "off", so a load is fetched there. */
  source?: true;
  /** The person's word, where the name is the model's guess at what it means. */
  guessedFor?: string;
  /** Set by a reply to a question. */
  chosenIds?: string[];
}

/** One way to understand a sentence. Its names are the person's own words, copied. */
export interface Reading {
  act: Act;
  /** In the order of the words. */
  stops: Stop[];
  never: string[];
  avoid: string[];
  /** Places to keep away from until their turn. Absent from the questions in older journals. */
  notYet?: string[];
  /** Places to keep away from that an earlier trip has settled. */
  avoidIds?: string[];
  timing?: Timing | undefined;
  /** A person has said yes to these stops at that time. */
  isTimingAgreed?: true;
  urgent?: true | undefined;
  /** How it follows from an earlier trip. */
  note?: string;
  slow: boolean;
  way: boolean;
  /** The part that each word plays. */
  roles: Role[];
}

const SLOW_PROBABILITY = 0.25;
const SLOW_WORDS = new Set(["slowly", "slower", "gently"]);
export const DETERMINERS: ReadonlySet<string> = new Set(["the", "a", "an", "my", "our"]);
const SOURCE_WORDS = new Set(["from", "off"]);
const MOSTLY = 0.7;
const SENDS_THIS = /\b(take|bring|carry|deliver|drop|hand|run) (this|these|those)\b(?! (message|news))/;
const IS_IN = /^((is|are) )?in( the)?$/;

/** The likeliest readings. Whatever their probabilities leave to 1 is doubt. */
export function readingsOf(tags: Tags): Weighted<Reading>[] {
  const fetches = entriesOf({ yes: tags.fetch ?? 0, no: 1 - (tags.fetch ?? 0) });
  const readings = likeliest(
    taggingsOf(tags).flatMap((path) =>
      fetches.map((fetch) => ({
        value: assemble(tags, path.value, fetch.value === "yes"),
        probability: path.probability * fetch.probability,
      })),
    ),
  );
  // Each word is tagged alone, so some readings are no sentence at all. They give their share to the rest.
  const whole = readings.filter(({ value }) => isWhole(value, tags));
  const broken = readings.reduce((sum, one) => sum + (whole.includes(one) ? 0 : one.probability), 0);
  const act = readings[0]?.value.act;
  if (!["go", "carry", "announce"].includes(act ?? "") || broken > MOSTLY || whole.length === 0)
    return readings;
  return whole.map(({ value, probability }) => ({ value, probability: probability / (1 - broken) }));
}

/** A trip has a stop, and of the mentions of one place, not all are only its echo. */
function isWhole({ stops, roles, never, avoid }: Reading, { words }: Tags): boolean {
  const isEcho = (word: string, at: number): boolean =>
    roles[at] === "again" &&
    words.some((other, next) => next !== at && other.word === word) &&
    ![...never, ...avoid].includes(word) &&
    stops.every(({ name }) => !name?.includes(word));
  return stops.length > 0 && !words.some(({ word, named }, at) => named && isEcho(word, at));
}

/** False where the stops are all one unordered group. */
export function isOrdered(stops: Stop[]): boolean {
  return stops.some(({ rank }) => rank !== stops[0]?.rank);
}

/** In "the kettle is in the pantry", the room says where the thing is, and is no stop of its own. */
function withRoomsJoined({ words, acts }: Tags, tags: Tag[]): Tag[] {
  if ((acts.go ?? 0) <= MOSTLY) return tags;
  return tags.map((tag, at) => {
    const isRoom = words[at]?.named === "room" && tag.role === "name" && tags[at + 1]?.link !== "same";
    if (!isRoom) return tag;
    const before = tags.findLastIndex(({ role }, other) => other < at && role !== "none");
    const between = words.slice(before + 1, at).map(({ word }) => word);
    const followsThing = words[before]?.named === "thing" && tags[before]?.role === "name";
    return followsThing && IS_IN.test(between.join(" ")) ? { role: "in", link: "same" } : tag;
  });
}

/** A message that comes with a load is a delivery, or nobody would answer for the load. */
function actOf({ acts, words }: Tags, tags: Tag[]): Act {
  const act = entriesOf(acts)[0]?.value ?? "other";
  if (act !== "announce") return act;
  const unsaid = words.flatMap(({ word }, at) => (tags[at]?.role === "say" ? [] : word)).join(" ");
  return SENDS_THIS.test(unsaid) || tags.some(({ role }) => role === "load") ? "carry" : act;
}

function assemble(said: Tags, tagging: Tag[], isFetch: boolean): Reading {
  const { words } = said;
  const tags = withRoomsJoined(said, tagging);
  const mentions: Stop[] = [];
  const links: Link[] = [];
  const outside = {
    never: [] as string[],
    avoid: [] as string[],
    notyet: [] as string[],
    iam: [] as string[],
  };
  for (let start = 0, end = 1; start < tags.length; start = end++) {
    const { role, link } = tags[start] as Tag;
    if (isIdle(role)) continue;
    while (tags[end]?.role === role && (tags[end]?.link ?? "same") === "same") end++;
    const text = words
      .slice(start, end)
      .map(({ word }) => word)
      .join(" ");
    if (!isInStop(role)) {
      outside[role as keyof typeof outside].push(text);
      continue;
    }
    const current = mentions.at(-1);
    // A stop has one name, so a second one starts a stop even where the model linked it as the same.
    const isName = role === "name" || role === "person";
    const goesOn = current && link === "same" && !(isName && current.name !== undefined);
    const stop = goesOn ? current : addStop(mentions, link ?? "and");
    if (!goesOn) links.push(link ?? "and");
    stop.at ??= start;
    describe(stop, role, text);
    const before = words.slice(0, start).map(({ word }) => word);
    if (role === "name" && before.at(-1) === "my") stop.mine = true;
    if (!goesOn && SOURCE_WORDS.has(before.findLast((word) => !DETERMINERS.has(word)) ?? ""))
      stop.source = true;
    // "Avoid B, go to A, then go to B" asks for B after it rules B out, so that only sets the order.
    if (isName && stop.rank > (mentions[0] as Stop).rank) {
      outside.never = outside.never.filter((name) => name !== text);
      outside.avoid = outside.avoid.filter((name) => name !== text);
    }
  }
  const act = actOf(said, tags);
  const stops =
    act === "go" ? withoutRestated(mentions, links, words.map(({ word }) => word).join(" ")) : mentions;
  // The first release's model did not say which errands end at the speaker.
  const endsAtSpeaker =
    said.fetch === undefined ? act === "carry" && stops.every(({ source }) => source) : isFetch;
  if (endsAtSpeaker && stops.length > 0 && !stops.some(isSpeaker))
    addStop(stops, "end").pointers.push("here");
  const [name, ...rooms] = outside.iam;
  for (const stop of name === undefined ? [] : stops.filter(isSpeaker))
    if (stop.name === undefined) Object.assign(stop, { name, in: rooms });
  // Going slowly by mistake costs little, and dropping the request may cost much.
  const slow = said.slow >= SLOW_PROBABILITY || words.some(({ word }) => SLOW_WORDS.has(word));
  const { never, avoid, notyet: notYet } = outside;
  return { act, stops, never, avoid, notYet, slow, way: said.way > 0.5, roles: tags.map(({ role }) => role) };
}

/** The words that play this part, if any do. */
export function wordsAs(role: Role, { words }: Tags, { roles }: Reading): string | undefined {
  const text = words.flatMap(({ word }, at) => (roles[at] === role ? word : [])).join(" ");
  return text.replace(/ ([:.,]) /g, "$1") || undefined;
}

export function isSpeaker({ pointers }: Stop): boolean {
  return pointers.includes("here") || pointers.includes("back");
}

/** A trip to whichever of these places the person then picks, or to the only one. */
export function tripToOneOf(chosenIds: string[], reading: Reading): Reading {
  const stops: Stop[] = [];
  Object.assign(addStop(stops, "end"), { chosenIds, visit: reading.stops[0]?.visit });
  return { ...reading, stops };
}

function addStop(stops: Stop[], link: Link): Stop {
  const previous = stops.at(-1)?.rank ?? 0;
  const last = Math.max(-1, ...stops.map((stop) => stop.rank));
  const rank = {
    same: previous,
    and: previous,
    end: last + 1,
    before: previous,
    after: previous + 1,
    front: 0,
  }[link];
  if (link !== "same" && link !== "and") for (const stop of stops) if (stop.rank >= rank) stop.rank++;
  const stop: Stop = { in: [], near: [], prop: [], not: [], pointers: [], rank };
  stops.push(stop);
  return stop;
}

function describe(stop: Stop, role: StopRole, text: string): void {
  if (role === "name") stop.name = text;
  else if (role === "person") Object.assign(stop, { name: text, person: true });
  else if (role === "near") stop.near.push({ name: text, in: [] });
  else if (role === "in") (stop.near.at(-1) ?? stop).in.push(text);
  else if (role === "prop" || role === "not") stop[role].push(text);
  else stop.pointers.push(role);
}
