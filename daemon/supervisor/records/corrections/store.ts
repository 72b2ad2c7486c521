// The corrections file. Each line is also a labelled case, so `eval` and `calibrate` read it as it is.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { pointSchema } from "../../../core/geometry/schemas.ts";
import { circumstancesSchema } from "../../../core/grounding/world.ts";
import type { Places } from "../../../core/world/places.ts";
import { InputError, messageOf, validate } from "../../../platform/input-error.ts";
import { readJsonRows } from "../../../platform/json-rows.ts";

export const MAX_CORRECTIONS: number = 2000;

export const savedSchema = z.object({
  place: z.string(),
  kind: z.enum(["alias", "phrase"]),
  words: z.string(),
});

const caseSchema = z.looseObject({
  /** That of the instruction that was corrected. */
  id: z.string().min(1),
  query: z.string(),
  /** The map's path, from the file. */
  map: z.string(),
  start: pointSchema,
  ...circumstancesSchema.shape,
  category: z.string(),
  decision: z.literal("execute"),
  ground_truth: z.array(z.string()).min(1),
  at: z.string(),
  saved: savedSchema,
});

export type CorrectedCase = z.infer<typeof caseSchema>;

export const correctionSchema = z.object({
  id: z.string(),
  at: z.string(),
  text: z.string(),
  plan: z.array(z.string()),
  placeId: z.string(),
  kind: savedSchema.shape.kind,
  words: z.string(),
});

export type Correction = z.infer<typeof correctionSchema>;

export function correctionOf({ id, at, query, ground_truth, saved }: CorrectedCase): Correction {
  return {
    id,
    at,
    text: query,
    plan: ground_truth,
    placeId: saved.place,
    kind: saved.kind,
    words: saved.words,
  };
}

/** The place that has a correction's words. They go with it when it is renamed. */
export function holderOf({ place, kind, words }: CorrectedCase["saved"], places: Places): string | undefined {
  const holders = [...places.values()].filter((other) =>
    other[kind === "alias" ? "aliases" : "phrases"].includes(words),
  );
  return (holders.find(({ id }) => id === place) ?? (holders.length === 1 ? holders[0] : undefined))?.id;
}

/** Gives the places that a correction's words lead to on today's map. A confirmed phrase goes before any name. */
export function meaningsOn(places: Places): (saved: CorrectedCase["saved"]) => string[] {
  const holders = new Map<string, Set<string>>();
  const hold = (key: string, id: string): unknown =>
    holders.set(key, (holders.get(key) ?? new Set()).add(id));
  for (const { id, type, aliases, phrases } of places.values()) {
    for (const name of [type, ...aliases]) hold(`alias ${name.toLowerCase()}`, id);
    for (const phrase of phrases) hold(`phrase ${phrase.toLowerCase()}`, id);
  }
  return ({ kind, words }) => [...(holders.get(`${kind} ${words.toLowerCase()}`) ?? [])];
}

/** The confirmed plan in today's ids. */
export function planOn(
  { saved, ground_truth }: Pick<CorrectedCase, "saved" | "ground_truth">,
  places: Places,
): string[] {
  return ground_truth.map((id) =>
    id === saved.place && !places.has(id) ? (holderOf(saved, places) ?? id) : id,
  );
}

export function correctionsFile(stateFolder: string): string {
  return join(stateFolder, "corrections.jsonl");
}

export function readCorrections(file: string): CorrectedCase[] {
  if (!existsSync(file)) return [];
  try {
    return readJsonRows(file).rows.map(({ value, line }) =>
      validate(caseSchema, value, `${file}, line ${line},`),
    );
  } catch (error) {
    throw new InputError(
      `${messageOf(error)}\nMend it, or move the file away: the words that were taught stay on the map.`,
    );
  }
}
