import { minuteOfDay, type SpeechConfig } from "../config/speech.ts";
import { RESERVED_NAMES } from "../core/contract/caller.ts";
import { isFault } from "../core/contract/stop.ts";
import type { Status } from "../core/messages/status.ts";

export interface Phrase {
  /** What it is about. The same words for a new occasion are said again. */
  occasion: unknown;
  text: string;
}

export const BLOCKED: Phrase = { occasion: "blocked", text: "Excuse me, please." };

/** These requesters are no person's name. */
const NAMELESS = [...RESERVED_NAMES, "owner", "mqtt"];

/** What the people near the robot need to hear now, if anything. It never quotes an instruction. */
export function phraseFor(
  { stop, stopUnconfirmed, recovering, paused, trip }: Status,
  saysNames: boolean,
): Phrase | undefined {
  if (stopUnconfirmed) return { occasion: "unconfirmed", text: "Keep clear. I may not have stopped." };
  if (recovering) return { occasion: "recovering", text: "I have stopped, and may move again by myself." };
  if (stop)
    return { occasion: stop, text: isFault(stop) ? "I have stopped, and I need help." : "I have stopped." };
  if (paused) return { occasion: "paused", text: "I am paused." };
  if (!trip?.waiting) return trip?.holding ? BLOCKED : undefined;
  const whose = saysNames && !NAMELESS.includes(trip.requester) ? ` on an errand for ${trip.requester}` : "";
  return {
    occasion: `${trip.id} ${trip.stops.length}`,
    text: `I am waiting here${whose}. Please load or unload my tray, and then press Done.`,
  };
}

export function isQuiet({ quiet_hours: hours }: SpeechConfig, now: Date): boolean {
  if (!hours) return false;
  const [from, to, minute] = [
    minuteOfDay(hours.from),
    minuteOfDay(hours.to),
    now.getHours() * 60 + now.getMinutes(),
  ];
  return from < to ? minute >= from && minute < to : minute >= from || minute < to;
}
