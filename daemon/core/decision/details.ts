// All that a trip's sentence says beyond its stops: when, how urgently, what to do there, and what it follows.
import type { World } from "../grounding/world.ts";
import type { Evidence, Tags } from "../language/evidence.ts";
import { type Reading, wordsAs } from "../language/readings.ts";
import { entriesOf } from "../language/taggings.ts";
import { withVisits } from "../language/visits.ts";
import { withEarlierTrip } from "./follow-ups.ts";
import { type Outcome, outcomesOf } from "./outcomes.ts";

function timingOf(reading: Reading, tags: Tags, { calendar }: World): Reading["timing"] | string {
  const when = entriesOf(tags.when ?? {})[0]?.value ?? "now";
  if (when === "now") return undefined;
  const words = wordsAs("time", tags, reading);
  const quoted = words ? ` ("${words}")` : "";
  if (when === "if") return `I cannot wait for something to happen${quoted}. Ask me when it has.`;
  if (!calendar) return `I cannot go at a set time${quoted} until my clock has been confirmed.`;
  const example = when === "later" ? '"at 3 pm" or "in 20 minutes"' : '"every hour" or "weekdays at 9"';
  return (
    (words && calendar(words, when === "repeat")) ||
    `I cannot put a clock time to that${quoted}. Try ${example}, or ask me when it is due.`
  );
}

/**
 * The outcomes with their details, or why the trip cannot be made. `said` is the likeliest reading
 * before any earlier trip was joined to it.
 */
export function withDetails(
  outcomes: Outcome[],
  { tags, guesses }: Evidence & { tags: Tags },
  text: string,
  world: World,
): { said: Reading; outcomes: Outcome[] } | string {
  const likeliest = outcomes[0] as Outcome;
  const timing = timingOf(likeliest.reading, tags, world);
  if (typeof timing === "string") return timing;
  const urgent = (tags.urgent ?? 0) > 0.5 || undefined;
  const detailed = (reading: Reading): Reading | string =>
    withVisits({ ...reading, timing, urgent }, tags, text);
  const said = detailed(likeliest.reading);
  if (typeof said === "string") return said;
  const whole = withEarlierTrip(said, tags, world);
  if (typeof whole === "string") return whole;
  if (whole !== said)
    return {
      said,
      outcomes: outcomesOf([{ value: whole, probability: likeliest.probability }], guesses, world),
    };
  return {
    said,
    outcomes: outcomes.flatMap((outcome) => {
      const reading = detailed(outcome.reading);
      return typeof reading === "string" ? [] : { ...outcome, reading };
    }),
  };
}
