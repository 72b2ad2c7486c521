// What a sentence asks the robot to do at each stop. None of it depends on the map.
import { durationS } from "./durations.ts";
import type { Role, Tags } from "./evidence.ts";
import { isOrdered, isSpeaker, type Reading, type Stop, type Visit } from "./readings.ts";
import { wordsAsTyped } from "./words.ts";

interface Span {
  start: number;
  end: number;
}

const LONGEST_WAIT_S = 3600;
const ABOARD = /\b(this|these|those)\b(?! (morning|afternoon|evening))/;
const ABOUT = /^((wait|stay) )?(for )?(about |around |up to )?| or so$/g;
const LEADS_ON = /^(at|in|by|near|outside)( the)?$/;
const AT_EACH = /\b(at|in) (each|every|both)\b|\beach (time|stop)\b/;
const GOES_INTO = /\b(into|inside|in to|enter|(go|come) in)( the| my| our)?$/;
const THEN_GOES_IN =
  /^(, )?(and |then )*(please )?(go|come) (right |straight |on )?(in|inside)( [.,!]| please|$)/;
const SAYS = /\b(tell|say|know|announc|inform|remind|notify|warn|messag|note|ask|shout|call out|mention)/;
const STAYS_OUT = /n't\b|\b(not|dont|never|without|outside|door)\b/;

function spansOf(role: Role, { roles }: Reading): Span[] {
  return roles.flatMap((one, start) => {
    if (one !== role || roles[start - 1] === role) return [];
    const end = roles.findIndex((other, at) => at > start && other !== role);
    return { start, end: end < 0 ? roles.length : end };
  });
}

function textOf({ words }: Tags, start: number, end: number = words.length): string {
  return words
    .slice(start, end)
    .map(({ word }) => word)
    .join(" ");
}

/** The stop that some words go with: the one that they lead up to, or else the last before them. */
function stopBeside({ start, end }: Span, { stops }: Reading, tags: Tags): Stop | undefined {
  const next = stops.find(({ at = -1 }) => at >= end);
  if (next && LEADS_ON.test(textOf(tags, end, next.at))) return next;
  return stops.findLast(({ at = Infinity }) => at < start) ?? next;
}

/** With no pick-up the load is aboard. The way back from a delivery brings whatever was put on there. */
function trayAt(stop: Stop, { stops }: Reading, text: string): Visit["tray"] {
  const ranks = stops.map(({ rank }) => rank);
  const isPickUp = (rank: number): boolean =>
    rank < Math.max(...ranks) &&
    (stops.some((other) => other.source && other.rank === rank) ||
      (rank === Math.min(...ranks) && !ABOARD.test(text)));
  if (isPickUp(stop.rank)) return "load";
  const before = Math.max(...ranks.filter((rank) => rank < stop.rank));
  return isSpeaker(stop) && isOrdered(stops) && before >= 0 && !isPickUp(before) ? "collect" : "unload";
}

function isAskedIn({ at }: Stop, { roles }: Reading, tags: Tags): boolean {
  if (at === undefined || STAYS_OUT.test(textOf(tags, 0))) return false;
  const end = roles.findIndex((role, index) => index > at && role === "none");
  return (
    [at, at + 1].some((upTo) => GOES_INTO.test(textOf(tags, 0, upTo))) ||
    (end > 0 && THEN_GOES_IN.test(textOf(tags, end)))
  );
}

/** All from the first word of the message to its last, as the person typed it. */
function messageIn(reading: Reading, tags: Tags, text: string): (Span & { text: string }) | undefined {
  const spans = spansOf("say", reading);
  const [start, end] = [spans[0]?.start, spans.at(-1)?.end];
  if (start === undefined || end === undefined) return undefined;
  // With no word that asks for one, the words are left for the cues to see.
  if (reading.act !== "announce" && !SAYS.test(`${textOf(tags, 0, start)} ${textOf(tags, end)}`))
    return undefined;
  const wordsBefore = (at: number): number => (at === 0 ? 0 : textOf(tags, 0, at).split(" ").length);
  const typed = wordsAsTyped(text, wordsBefore(start), wordsBefore(end));
  return { start, end, text: typed.replace(/^["“”:,\s]+|["“”,\s]+$/g, "") };
}

/** The reading with a visit at each stop that has one, or why what it asks for there cannot be done. */
export function withVisits(reading: Reading, tags: Tags, text: string): Reading | string {
  const { act, stops } = reading;
  const sentence = textOf(tags, 0);
  const visits = new Map(stops.map((stop): [Stop, Visit] => [stop, {}]));
  const add = (some: (Stop | undefined)[], visit: Visit): void => {
    for (const stop of some) Object.assign((stop && visits.get(stop)) ?? {}, visit);
  };
  const away = stops.filter((stop) => !isSpeaker(stop));

  for (const span of spansOf("wait", reading)) {
    const words = textOf(tags, span.start, span.end);
    const waitS = durationS(words.replace(/ \. /g, ".").replace(ABOUT, ""));
    if (waitS === undefined || waitS > LONGEST_WAIT_S)
      return `I cannot time that wait ("${words}"). Give its length, of up to an hour, as in "wait five minutes".`;
    add(AT_EACH.test(sentence) ? away : [stopBeside(span, reading, tags)], { waitS });
  }

  const message = messageIn(reading, tags, text);
  if (act === "announce" && !message?.text)
    return 'I cannot tell what to say. Try "tell PLACE that lunch is here".';
  if (message?.text) {
    if (stops.some(({ at = -1 }) => at > message.start && at < message.end))
      return "I can pass on only one message at a time.";
    const { rank } = stopBeside(message, { ...reading, stops: away }, tags) ?? stops[0] ?? {};
    add(
      stops.filter((stop) => stop.rank === rank),
      { message: message.text },
    );
  }

  for (const stop of stops) {
    if (act === "carry") add([stop], { tray: trayAt(stop, reading, sentence) });
    if (act === "go" && stops.length === 1 && isSpeaker(stop)) add([stop], { isCall: true });
    if (isAskedIn(stop, reading, tags)) add([stop], { goesIn: true });
  }
  return { ...reading, stops: stops.map((stop) => ({ ...stop, visit: visits.get(stop) as Visit })) };
}
