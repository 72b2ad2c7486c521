import type { Finder } from "../grounding/candidates.ts";
import type { Link, Tags } from "../language/evidence.ts";
import { addStop, DETERMINERS, type Reading, type Stop } from "../language/readings.ts";
import { mapNamesAt } from "./cues.ts";

/** Every preposition of place, but for those that lead to a destination or along the way. */
const WHERE_IT_IS =
  /\b(from|off?|on|at|atop|by|in|inside|outside|near|beside|under\w*|beneath|below|above|behind|opposite|against|(next|close) to)$/;
const COME_FOR_IT = /\bcome (and )?(pick|get|fetch|grab|take|collect)\b/;
const FOR_THE_SPEAKER = /\b(bring|fetch|get|grab) (me|us)\b/;

/**
 * The errand with the pick-up or the delivery that the sentence names and the reading lost, if it lost one.
 * The model often takes where a load lies for a passing mention. This is only ever offered as a question.
 */
export function wholeErrand(reading: Reading, tags: Tags, finder: Finder): Reading | undefined {
  if (reading.act !== "carry") return undefined;
  const words = tags.words.map(({ word }) => word);
  const text = words.join(" ");
  const stops = structuredClone(reading.stops);
  const visitsSpeaker = stops.some(({ pointers }) => pointers.includes("here"));
  const isForSpeaker = !visitsSpeaker && FOR_THE_SPEAKER.test(text) && !words.includes("to");
  const hasPickUp = stops.some(({ source }) => source);
  const name = hasPickUp ? undefined : unusedPlace(reading, words, finder);

  const restore = (link: Link, stop: Partial<Stop>): Stop =>
    Object.assign(addStop(stops, link), stop, { restored: true });
  if (isForSpeaker) restore("end", { pointers: ["here"] });
  if (name) restore("front", { name });
  else if (!visitsSpeaker && COME_FOR_IT.test(text)) restore("front", { pointers: ["here"] });
  return stops.length > reading.stops.length ? { ...reading, stops } : undefined;
}

/** A name from the map, said as where something is, that plays no part in the reading. */
function unusedPlace({ stops, never, avoid }: Reading, words: string[], finder: Finder): string | undefined {
  const used = stops
    .flatMap((stop) => [
      stop.name ?? "",
      ...stop.in,
      ...stop.not,
      ...stop.prop,
      ...stop.near.flatMap((landmark) => [landmark.name, ...landmark.in]),
    ])
    .concat(never, avoid)
    .flatMap((phrase) => finder.terms(phrase));
  return words
    .flatMap((word, at) => {
      const before = words
        .slice(0, at)
        .filter((other) => !DETERMINERS.has(other))
        .join(" ");
      const isStart = WHERE_IT_IS.test(before) && !DETERMINERS.has(word);
      return isStart ? mapNamesAt(words.slice(at), finder).slice(-1) : [];
    })
    .find((name) => finder.terms(name).some((term) => !used.includes(term)));
}
