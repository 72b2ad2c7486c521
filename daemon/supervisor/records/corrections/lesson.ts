// What to save on the map so that an instruction goes to the right place from now on.

import { confirmedPlace, phraseOf } from "../../../core/grounding/confirmed.ts";
import { emptyNotes } from "../../../core/grounding/findings.ts";
import { evidenceSchema, type Tags } from "../../../core/language/evidence.ts";
import { readingsOf, type Stop } from "../../../core/language/readings.ts";
import type { Place } from "../../../core/world/places.ts";
import { InputError } from "../../../platform/input-error.ts";
import type { AssessRequest } from "../../../reader/assessor.ts";
import { indexInTurns, reassess, worldOf } from "../../../reader/reassess.ts";

export interface Lesson {
  kind: "alias" | "phrase";
  words: string;
}

/** An instruction as it would be decided now, with what the model said of it then. */
export interface Mistake {
  request: AssessRequest;
  evidence: unknown;
  right: Place;
  /** The stop to replace, in a plan with several. */
  wrongId: string | undefined;
}

/** The narrowest first. An alias is only for a name that means nothing yet, since it would hide other places. */
function lessonsFor(stops: Stop[], tags: Tags, { request }: Mistake): Lesson[] {
  const { finder } = worldOf(request, tags);
  const isNew = (name: string): boolean =>
    !finder.isVague(name) && finder.find(name, emptyNotes()).length === 0;
  const aliases = stops.flatMap(({ name }) => (name !== undefined && isNew(name) ? name : []));
  const isFixed = stops.length <= 1 && stops.every((stop) => stop.pointers.length === 0);
  const phrases = [
    ...stops.flatMap((stop) => phraseOf(stop) ?? []),
    ...(isFixed ? [request.text.trim()] : []),
  ];
  for (const phrase of phrases) {
    const holder = confirmedPlace(phrase, finder.index);
    if (holder && stops.length <= 1) {
      throw new InputError(
        `"${phrase}" is confirmed to mean ${finder.label(holder)}. Remove that correction first.`,
      );
    }
  }
  return [
    ...aliases.map((words): Lesson => ({ kind: "alias", words })),
    ...phrases.map((words): Lesson => ({ kind: "phrase", words })),
  ];
}

async function planWith({ kind, words }: Lesson, { request, evidence, right }: Mistake): Promise<string[]> {
  const list = kind === "alias" ? "aliases" : "phrases";
  const places = new Map(request.places).set(right.id, { ...right, [list]: [...right[list], words] });
  await indexInTurns(places);
  return reassess({ ...request, places }, evidence).plan;
}

/** The stops that the plan should have, in any order. Unknown where the instruction gave no plan. */
function rightStops(plan: string[], { right, wrongId = plan[0] }: Mistake): string[] | undefined {
  if (plan.length === 0) return undefined;
  if (!plan.includes(wrongId as string))
    throw new InputError(`"${wrongId}" is not among the stops: ${plan.join(", ")}.`);
  return plan.map((id) => (id === wrongId ? right.id : id)).sort();
}

/** Each lesson is tried on the recorded reading, and only one that mends it is given. */
export async function learnFrom(mistake: Mistake): Promise<Lesson & { plan: string[] }> {
  const { request, evidence, right, wrongId } = mistake;
  const { tags } = evidenceSchema.parse(evidence);
  const { plan: before, halt } = reassess(request, evidence);
  if (!tags || halt)
    throw new InputError(`"${request.text}" was not read as a trip, and cannot be made into one.`);
  if (before.includes(right.id)) throw new InputError(`"${request.text}" already goes to ${right.id}.`);
  if (before.length > 1 && wrongId === undefined) {
    throw new InputError(`Say which stop was wrong: ${before.join(", ")}.`);
  }
  const expected = rightStops(before, mistake);
  for (const lesson of lessonsFor(readingsOf(tags)[0]?.value.stops ?? [], tags, mistake)) {
    const plan = await planWith(lesson, mistake);
    if (expected ? plan.toSorted().join() === expected.join() : plan.includes(right.id))
      return { ...lesson, plan };
  }
  throw new InputError(
    `No alias or phrase would send "${request.text}" to ${right.id}: its meaning depends on the other stops, ` +
      "or on where the robot or the speaker is. Give the place an alias of its own, and say that.",
  );
}
