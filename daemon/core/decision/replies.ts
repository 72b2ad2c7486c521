import type { Finder } from "../grounding/candidates.ts";
import { emptyNotes } from "../grounding/findings.ts";
import type { Tags } from "../language/evidence.ts";
import type { Reading, Stop } from "../language/readings.ts";
import { entriesOf, type Weighted } from "../language/taggings.ts";
import type { Question } from "./assessment.ts";
import { namedOption, optionNumber, PADDING } from "./named-option.ts";

export type Reply =
  | { kind: "settled"; reading: Reading; confidence: number }
  | { kind: "unclear" }
  /** A refusal, or a new instruction: either way the question lapses. */
  | { kind: "moved on" };

const ORDERING = new Set("go to into visit enter find search check inspect look".split(" "));
const SURE_ENOUGH = 0.6;

function settledBy(change: Partial<Stop>, pending: NonNullable<Question["pending"]>): Reply {
  const stops = pending.reading.stops.map((stop, at) =>
    at === pending.stop ? { ...stop, in: [], near: [], prop: [], not: [], pointers: [], ...change } : stop,
  );
  return { kind: "settled", confidence: pending.confidence, reading: { ...pending.reading, stops } };
}

/** What an option's id, or `true` for a yes, does to the open question. */
export function readChoice({ options, pending }: Question, chosen: string | true): Reply {
  if (!pending) return { kind: "unclear" };
  if (chosen === true && options.length === 0) {
    const stops = pending.reading.stops.map(({ guessedFor: _guess, ...stop }) => stop);
    return { kind: "settled", reading: { ...pending.reading, stops }, confidence: 1 };
  }
  const option = options.find(({ id }) => id === chosen || (chosen === true && options.length === 1));
  return option ? settledBy({ chosenIds: [option.id] }, pending) : { kind: "unclear" };
}

/** What a text does to the open question. The same model reads replies and instructions. */
export function readReply(
  question: Question,
  tags: Tags,
  readings: Weighted<Reading>[],
  finder: Finder,
): Reply {
  const { options, pending } = question;
  const [act, said] = [entriesOf(tags.acts)[0], readings[0]];
  if (!pending || !act || !said) return { kind: "moved on" };
  const settled = (change: Partial<Stop>): Reply => settledBy(change, pending);
  const ids = options.map(({ id }) => id);

  const words = tags.words.flatMap(({ word }) => word.split(" "));
  const number = optionNumber(words, options.length);
  if (number !== undefined)
    return ids[number - 1] ? settled({ chosenIds: ids.slice(number - 1, number) }) : { kind: "unclear" };
  const namedId = namedOption(words, options);
  if (namedId !== undefined) return settled({ chosenIds: [namedId] });
  if (act.value === "yes" || act.value === "resume") {
    if (options.length > 1 || (tags.acts.yes ?? 0) + (tags.acts.resume ?? 0) < SURE_ENOUGH)
      return { kind: "unclear" };
    return readChoice(question, true);
  }

  const [stop, ...moreStops] = said.value.stops;
  if (act.value === "forbid" && options.length > 1) {
    const not = [...said.value.never, ...said.value.stops.flatMap((part) => [...part.not, ...part.prop])];
    return not.length > 0 ? settled({ not, chosenIds: ids }) : { kind: "moved on" };
  }
  const constrained = said.value.slow || said.value.avoid.length > 0 || (tags.when?.now ?? 1) < SURE_ENOUGH;
  if (act.value !== "go" || !stop || moreStops.length > 0 || constrained || options.length === 0)
    return { kind: "moved on" };
  const { name, rank: _, ...description } = stop;
  if (name === undefined) {
    const narrows = options.length > 1 && said.probability >= SURE_ENOUGH;
    const not = [...stop.not, ...said.value.never];
    return narrows ? settled({ ...description, not, chosenIds: ids }) : { kind: "unclear" };
  }

  const places = ids.flatMap((id) => finder.index.places.get(id) ?? []);
  const named = stop.person ? finder.findPerson(name, emptyNotes()) : finder.find(name, emptyNotes());
  const fitting = places.filter((place) => named.some(({ id }) => id === place.id || id === place.roomId));
  const having = finder.narrow(places, finder.terms(name), emptyNotes());
  const chosen = fitting.length > 0 ? fitting : having.length < places.length ? having : [];
  // "Kitchen, I suppose" answers the question, "go to the kitchen" is a new instruction, and between them is doubt.
  const opening = tags.words
    .map(({ word }) => word)
    .slice(
      0,
      said.value.roles.findIndex((role) => role !== "none"),
    )
    .filter((word) => /\p{L}/u.test(word) && !PADDING.has(word));
  if (chosen.length === 0 || opening.some((word) => ORDERING.has(word))) return { kind: "moved on" };
  if (opening.length > 0) return { kind: "unclear" };
  return settled({ ...description, chosenIds: chosen.map(({ id }) => id) });
}
