import { minuteOfDay, type SpeechConfig } from "../config/speech.ts";
import { RESERVED_NAMES } from "../core/contract/caller.ts";
import { isFault } from "../core/contract/stop.ts";
import type { Status, TripView } from "../core/messages/status.ts";

export interface Phrase {
  /** What it is about. The same words for a new occasion are said again. */
  occasion: unknown;
  text: string;
}

export const BLOCKED: Phrase = { occasion: "blocked", text: "Excuse me, please." };

/** These requesters are no person's name. */
const NAMELESS = [...RESERVED_NAMES, "owner", "mqtt"];

const REQUEST_BY_PURPOSE: Record<string, string> = {
  load: "Please load my tray, and then press Done.",
  unload: "Please take it from my tray, and then press Done.",
  call: "Please tell me where to go.",
  message: "Please press Done when you have it.",
  time: "",
};

function waitingText(
  requester: string,
  waiting: NonNullable<TripView["waiting"]>,
  saysNames: boolean,
): string {
  const { purpose, recipients, message } = waiting;
  const named = (word: string, names: string[]): string => {
    const said = saysNames ? names.filter((name) => !NAMELESS.includes(name)) : [];
    return said.length > 0 ? ` ${word} ${said.join(" or ")}` : "";
  };
  const parties = named("for", recipients) + named("from", [requester]);
  const opening =
    purpose === "unload" || purpose === "message"
      ? `I have a ${purpose === "unload" ? "delivery" : "message"}${parties}.`
      : `I am waiting here${named("on an errand for", [requester])}.`;
  const request = REQUEST_BY_PURPOSE[purpose ?? ""] ?? "Please load or unload my tray, and then press Done.";
  return [opening, saysNames && message?.replace(/[^.!?]$/, "$&."), request].filter(Boolean).join(" ");
}

/** What the people near the robot need to hear now, if anything. Of an instruction, it quotes only a message. */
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
  return {
    occasion: `${trip.id} ${trip.stops.length}`,
    text: waitingText(trip.requester, trip.waiting, saysNames),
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
