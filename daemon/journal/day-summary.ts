// What happened in one day, counted from the journal.

import { z } from "zod";
import { ROBOT } from "../core/contract/caller.ts";
import type { Assessment } from "../core/decision/assessment.ts";
import { causeLabel } from "./causes.ts";
import type { Row } from "./entries.ts";
import type { JournalReader } from "./reader.ts";

const MOST_WORDS = 50;
const COUNTED_TYPES = ["instruction", "proposal", "refusal", "trip-ended", "stop"] as const;

export const daySchema = z.iso.date("expected a date, such as 2026-03-31");
const causesSchema = z.array(z.object({ cause: z.string(), label: z.string(), count: z.int() }));

export const summarySchema = z.object({
  day: daySchema,
  instructions: z.int().describe("People's requests, without their answers to questions."),
  /** By outcome. */
  trips: z.record(z.string(), z.int()),
  distanceM: z.number(),
  questions: z.int(),
  refusals: causesSchema,
  stops: causesSchema,
  unknownWords: z.array(z.object({ word: z.string(), count: z.int() })),
});

export type Summary = z.infer<typeof summarySchema>;

class Counts extends Map<string, number> {
  add(key: string): void {
    this.set(key, (this.get(key) ?? 0) + 1);
  }

  commonestFirst(): [string, number][] {
    return [...this].sort((a, b) => b[1] - a[1]);
  }
}

function localDay(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** From one local midnight to the next, which may be 23 or 25 hours. */
function boundsOf(day: string): { since: string; until: string } {
  const [start, end] = [new Date(`${day}T00:00`), new Date(`${day}T00:00`)];
  end.setDate(end.getDate() + 1);
  return { since: start.toISOString(), until: end.toISOString() };
}

function rejectionCause({ risk: { hallucination, conflict } }: Assessment): string {
  if (Math.max(hallucination, conflict) < 0.5) return "not-a-trip";
  return hallucination >= conflict ? "not-on-the-map" : "conflicts-with-the-map";
}

function* rowsOfDay(journal: JournalReader, day: string): Generator<Row> {
  for (const type of COUNTED_TYPES) yield* journal.rows({ type, ...boundsOf(day) });
}

export function summariseDay(journal: JournalReader, day: string = localDay(new Date())): Summary {
  const [trips, refusals, stops, words] = [new Counts(), new Counts(), new Counts(), new Counts()];
  let [instructions, questions, distanceM] = [0, 0, 0];
  for (const row of rowsOfDay(journal, day)) {
    if (row.type === "proposal" && row.assessment?.isAnswer) instructions -= 1;
    if (row.type === "instruction")
      instructions += Number(row.chosen === undefined && row.by !== ROBOT && !row.standing?.terms);
    else if (row.type === "refusal") refusals.add(row.check);
    else if (row.type === "stop") stops.add(row.cause);
    else if (row.type === "trip-ended") {
      trips.add(row.outcome);
      distanceM += row.distanceM ?? 0;
    } else if (row.type === "proposal" && row.assessment && !row.assessment.halt) {
      if (row.decision === "clarify") questions += 1;
      if (row.decision === "reject") refusals.add(rejectionCause(row.assessment));
      for (const word of new Set(row.assessment.unknown)) words.add(word);
    }
  }
  const causes = (of: "refusal" | "stop", counts: Counts): Summary["stops"] =>
    counts.commonestFirst().map(([cause, count]) => ({ cause, label: causeLabel(of, cause), count }));
  return {
    day,
    instructions,
    trips: Object.fromEntries(trips.commonestFirst()),
    distanceM: Number(distanceM.toFixed(1)),
    questions,
    refusals: causes("refusal", refusals),
    stops: causes("stop", stops),
    unknownWords: words
      .commonestFirst()
      .slice(0, MOST_WORDS)
      .map(([word, count]) => ({ word, count })),
  };
}
