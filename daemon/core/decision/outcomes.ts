import type { Finding } from "../grounding/findings.ts";
import { type Grounding, ground } from "../grounding/ground.ts";
import { conceptsOf } from "../grounding/kinds.ts";
import type { World } from "../grounding/world.ts";
import type { Evidence } from "../language/evidence.ts";
import { isLabel } from "../language/names.ts";
import type { Reading } from "../language/readings.ts";
import type { Weighted } from "../language/taggings.ts";
import type { RiskScores } from "./decision-layer.ts";

/** The readings that come to the same thing, with their probabilities added up. */
export interface Outcome {
  reading: Reading;
  grounding: Grounding;
  probability: number;
}

const WORTH_GUESSING = 0.05;

/** The names that neither the map nor the lexicon knows. Only for these is the model asked which kind is meant. */
export function unknownNames(readings: Weighted<Reading>[], world: World): string[] {
  const people = readings.flatMap(({ value }) =>
    value.stops.flatMap(({ name, person }) => (person ? name : [])),
  );
  const findings = readings
    .filter(({ probability }) => probability >= WORTH_GUESSING)
    .flatMap(({ value }) => ground(value, world).findings);
  const isUnknown = (terms: string[]): boolean =>
    terms.length > 0 &&
    !terms.some(isLabel) &&
    terms.every((_, start) => conceptsOf(terms.slice(start), world.finder.index).length === 0);
  const names = findings.flatMap((finding) =>
    finding.risk === "hallucination" && isUnknown(finding.terms) && !people.includes(finding.name)
      ? finding.name
      : [],
  );
  return [...new Set(names)];
}

/** Likeliest first. */
export function outcomesOf(
  readings: Weighted<Reading>[],
  guesses: Evidence["guesses"],
  world: World,
): Outcome[] {
  const outcomes = new Map<string, Outcome>();
  for (const { value: reading, probability } of readings.flatMap((one) => withGuesses(one, guesses))) {
    const grounding = ground(reading, world);
    const key = keyOfOutcome(reading, grounding);
    const same = outcomes.get(key);
    if (same) same.probability += probability;
    else outcomes.set(key, { reading, grounding, probability });
  }
  return [...outcomes.values()].sort((a, b) => b.probability - a.probability);
}

/** Each risk is the probability of the readings that run it. */
export function riskScoresOf(outcomes: Outcome[]): RiskScores {
  const massOf = (test: (findings: Finding[], at: number) => boolean): number =>
    outcomes.reduce(
      (sum, { grounding, probability }, at) => sum + (test(grounding.findings, at) ? probability : 0),
      0,
    );
  const running = (risk: Finding["risk"]) => (findings: Finding[]) =>
    findings.some((one) => one.risk === risk);
  const bestPlanAt = outcomes.findIndex(({ grounding }) => grounding.findings.length === 0);
  const otherPlans = massOf((findings, at) => findings.length === 0 && at !== bestPlanAt);
  const unlisted = Math.max(0, 1 - massOf(() => true));
  return {
    ambiguity: rounded(massOf(running("ambiguity")) + otherPlans + unlisted),
    hallucination: rounded(massOf(running("hallucination"))),
    conflict: rounded(massOf(running("conflict"))),
  };
}

export function rounded(probability: number): number {
  return Math.min(1, Math.round(probability * 1000) / 1000);
}

function keyOfOutcome(reading: Reading, { findings, plan, avoid }: Grounding): string {
  if (findings.some(({ risk }) => risk !== "ambiguity")) return "reject";
  const asked = findings.map((finding) =>
    finding.risk === "ambiguity" ? finding.candidates?.map(({ id }) => id) : [],
  );
  // With a question open the plan is partial, so the ranks must tell two orders apart.
  const ranks = findings.length > 0 ? reading.stops.map(({ rank }) => rank) : [];
  return JSON.stringify([plan, asked, ranks, avoid]);
}

/** Splits a reading in two wherever the model has a guess for an unknown name: taken, and not taken. */
function withGuesses(reading: Weighted<Reading>, guesses: Evidence["guesses"]): Weighted<Reading>[] {
  const at = guesses.findIndex(
    ({ name, probability }) =>
      probability >= WORTH_GUESSING && reading.value.stops.some((stop) => stop.name === name),
  );
  const guess = guesses[at];
  if (!guess || reading.probability < WORTH_GUESSING) return [reading];
  const stops = reading.value.stops.map((stop) =>
    stop.name === guess.name ? { ...stop, name: guess.kind, guessedFor: guess.name } : stop,
  );
  const rest = guesses.filter(({ name }) => name !== guess.name);
  return [
    { value: { ...reading.value, stops }, probability: reading.probability * guess.probability },
    { value: reading.value, probability: reading.probability * (1 - guess.probability) },
  ].flatMap((one) => withGuesses(one, rest));
}
