import type { Act, Link, Role, Tags } from "./evidence.ts";
import { withoutRestated } from "./restating.ts";
import { speakerPlaceAt, wayBackAt } from "./speaker.ts";

export type Pointer = "all" | "nearest" | "farthest" | "other" | "it" | "here" | "inthere" | "nearit";

export interface Landmark {
  name: string;
  in: string[];
}

export interface Stop {
  name?: string;
  in: string[];
  near: Landmark[];
  prop: string[];
  not: string[];
  pointers: Pointer[];
  /** Its place in the visiting order. Stops with the same rank are an unordered group. */
  rank: number;
  /** Its name follows "my". */
  mine?: true;
  /** Its words follow "from" or "off", so a load is fetched there. */
  source?: true;
  /** The person's word, where the name is the model's guess at what it means. */
  guessedFor?: string;
  /** The model left it out of an errand, and a check on the words put it back. */
  restored?: true;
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
  slow: boolean;
  way: boolean;
  /** The part that each word plays. */
  roles: Role[];
}

export interface Weighted<Value> {
  value: Value;
  probability: number;
}

interface Tag {
  role: Role;
  link?: Link;
}

const BEAM_WIDTH = 32;
const SLOW_PROBABILITY = 0.25;
const SLOW_WORDS = new Set(["slowly", "slower", "gently"]);
export const DETERMINERS: ReadonlySet<string> = new Set(["the", "a", "an", "my", "our"]);
const SOURCE_WORDS = new Set(["from", "off"]);
const MOSTLY = 0.7;
const NEGLIGIBLE = 0.002;

/** The likeliest readings. Whatever their probabilities leave to 1 is doubt. */
export function readingsOf(tags: Tags): Weighted<Reading>[] {
  let beam: Weighted<Tag[]>[] = [{ value: [], probability: 1 }];
  for (const word of tags.words) {
    const options = tagOptions(word);
    beam = likeliest(
      beam.flatMap((path) => {
        // The first stop has nothing to be linked to, so its link costs no probability.
        const first = path.value.every((tag) => tag.link === undefined);
        return (first ? withoutLinks(options) : options).map((option) => ({
          value: [...path.value, option.value],
          probability: path.probability * option.probability,
        }));
      }),
    );
  }
  const readings = beam.map(({ value, probability }) => ({
    value: assemble(tags, value),
    probability,
  }));
  // Each word is tagged alone, but a trip has a stop: readings with none give their share to the rest.
  const empty = readings.reduce(
    (sum, { value, probability }) => sum + (value.stops.length > 0 ? 0 : probability),
    0,
  );
  const trips = readings.filter(({ value }) => value.stops.length > 0);
  const act = readings[0]?.value.act;
  if ((act !== "go" && act !== "carry") || empty > MOSTLY || trips.length === 0) return readings;
  return trips.map(({ value, probability }) => ({ value, probability: probability / (1 - empty) }));
}

/** False where the stops are all one unordered group. */
export function isOrdered(stops: Stop[]): boolean {
  return stops.some(({ rank }) => rank !== stops[0]?.rank);
}

export function entriesOf<Key extends string>(shares: Partial<Record<Key, number>>): Weighted<Key>[] {
  return likeliest(
    Object.entries(shares).map(([value, probability]) => ({ value, probability }) as Weighted<Key>),
  );
}

function likeliest<Value>(options: Weighted<Value>[]): Weighted<Value>[] {
  return options
    .toSorted((a, b) => b.probability - a.probability)
    .filter((option, place) => place === 0 || option.probability >= NEGLIGIBLE)
    .slice(0, BEAM_WIDTH);
}

function tagOptions({ roles, links }: Tags["words"][number]): Weighted<Tag>[] {
  const { none = 0, aside = 0, ...active } = roles;
  return entriesOf<Role>({ ...active, none: none + aside }).flatMap(({ value: role, probability }) =>
    role === "none" || role === "never" || role === "avoid"
      ? [{ value: { role } as Tag, probability }]
      : entriesOf(links).map((link) => ({
          value: { role, link: link.value },
          probability: probability * link.probability,
        })),
  );
}

function withoutLinks(options: Weighted<Tag>[]): Weighted<Tag>[] {
  const merged = new Map<Role, Weighted<Tag>>();
  for (const { value, probability } of options) {
    merged.set(value.role, {
      value: value.link ? { role: value.role, link: "end" } : value,
      probability: probability + (merged.get(value.role)?.probability ?? 0),
    });
  }
  return [...merged.values()];
}

function assemble({ words, acts, way, slow: slowProbability }: Tags, tagged: Tag[]): Reading {
  // Where "here" stands for the speaker's place, its name is no stop of its own.
  const speakerAt = speakerPlaceAt(words);
  const saysHere = tagged.some(({ role }) => role === "here");
  const tags = tagged.map((tag, at): Tag => (saysHere && at === speakerAt ? { role: "none" } : tag));
  // Going slowly by mistake costs little, and dropping the request may cost much.
  const slow = slowProbability >= SLOW_PROBABILITY || words.some(({ word }) => SLOW_WORDS.has(word));
  const act = entriesOf(acts)[0]?.value ?? "other";
  const roles = tags.map(({ role }, at) =>
    role === "none" && (at === speakerAt || (words[at]?.roles.none ?? 0) <= 0.5) ? "aside" : role,
  );
  const reading: Reading = { act, stops: [], never: [], avoid: [], slow, way: way > 0.5, roles };
  const links: Link[] = [];
  for (let start = 0, end = 1; start < tags.length; start = end++) {
    const { role, link } = tags[start] as Tag;
    if (role === "none") continue;
    while (tags[end]?.role === role && (tags[end]?.link ?? "same") === "same") end++;
    const text = words
      .slice(start, end)
      .map(({ word }) => word)
      .join(" ");
    if (role === "never" || role === "avoid") {
      reading[role].push(text);
      continue;
    }
    const current = reading.stops.at(-1);
    // A stop has one name, so a second one starts a stop even where the model linked it as the same.
    const goesOn = current && link === "same" && !(role === "name" && current.name !== undefined);
    const stop = goesOn ? current : addStop(reading.stops, link ?? "and");
    if (!goesOn) links.push(link ?? "and");
    describe(stop, role, text);
    const before = words.slice(0, start).map(({ word }) => word);
    if (role === "name" && before.at(-1) === "my") stop.mine = true;
    if (!goesOn && SOURCE_WORDS.has(before.findLast((word) => !DETERMINERS.has(word)) ?? ""))
      stop.source = true;
    // "Avoid B, go to A, then go to B" asks for B after it rules B out, so that only sets the order.
    if (role === "name" && stop.rank > (reading.stops[0] as Stop).rank) {
      reading.never = reading.never.filter((name) => name !== text);
      reading.avoid = reading.avoid.filter((name) => name !== text);
    }
  }
  if (act === "go")
    reading.stops = withoutRestated(reading.stops, links, words.map(({ word }) => word).join(" "));
  // "Fetch the post from reception" names no destination, so it is for the speaker.
  if (act === "carry" && reading.stops.length > 0 && reading.stops.every(({ source }) => source)) {
    addStop(reading.stops, "end").pointers.push("here");
  }
  const backAt = reading.stops.length > 0 ? wayBackAt(words, reading) : undefined;
  if (backAt) {
    addStop(reading.stops, "end").pointers.push("here");
    roles.fill("here", backAt);
  }
  const name = roles[speakerAt] === "aside" ? words[speakerAt]?.word : undefined;
  for (const stop of reading.stops) {
    if (name && stop.name === undefined && stop.pointers.includes("here")) stop.name = name;
  }
  return reading;
}

/** A trip to whichever of these places the person then picks, or to the only one. */
export function tripToOneOf(chosenIds: string[], reading: Reading): Reading {
  const stops: Stop[] = [];
  addStop(stops, "end").chosenIds = chosenIds;
  return { ...reading, stops };
}

export function addStop(stops: Stop[], link: Link): Stop {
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

function describe(stop: Stop, role: Exclude<Role, "none" | "never" | "avoid">, text: string): void {
  if (role === "name") stop.name = text;
  else if (role === "near") stop.near.push({ name: text, in: [] });
  else if (role === "in") (stop.near.at(-1) ?? stop).in.push(text);
  else if (role === "prop" || role === "not") stop[role].push(text);
  else if (role !== "aside") stop.pointers.push(role);
}
