// What the broker is told. A text that may quote an instruction is used only where the config shares words.

import { isFault, type Stop } from "../../core/contract/stop.ts";
import type { Labelled, Reply } from "../../core/messages/replies.ts";
import type { Notice, Status, TripView } from "../../core/messages/status.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import { roomAt } from "../../core/world/places.ts";
import { plainSentence } from "../../supervisor/dialogue/replies.ts";

export const EVENT_TYPES = [
  "proposed",
  "queued",
  "scheduled",
  "question",
  "refused",
  "started",
  "waiting",
  "delivery",
  "arrived",
  "cancelled",
  "paused",
  "continued",
  "stopped",
  "help",
] as const;

export interface MqttEvent {
  event_type: (typeof EVENT_TYPES)[number];
  text: string;
  /** The instruction's id, or with `proposed` the id to approve. */
  id?: string | null | undefined;
  requester?: string | undefined;
  /** The id of the place that it has reached. */
  place?: string | undefined;
}

const rounded = (value: number): number => Math.round(value * 100) / 100;
const labelsOf = (places: Labelled[]): string => places.map(({ label }) => label).join(", ");

function stopText({ cause, detail }: Stop, sharesWords: boolean): string {
  if (cause === "operator" && !sharesWords) return "Someone stopped it.";
  return plainSentence({ reason: detail, remedy: "" });
}

/** Why a person must come, if one must. */
export function helpNeeded({ stopUnconfirmed, stop, recovering, model }: Status): string | null {
  if (stopUnconfirmed) return "The stop is not confirmed. Cut the motor power.";
  if (stop && isFault(stop) && !recovering) return stopText(stop, false);
  return model.state === "failed" ? "Its model has failed, so it cannot read instructions." : null;
}

export function statusMessage(status: Status, { rooms }: SemanticMap): object {
  const { state, paused, recovering, pose, poseTrusted, trip, battery, queue, stop } = status;
  const room = poseTrusted ? roomAt(rooms, pose) : undefined;
  const share = battery?.share ?? null;
  return {
    state,
    paused,
    recovering,
    pose: { x: rounded(pose.x), y: rounded(pose.y), heading: rounded(pose.heading) },
    room: room?.type ?? null,
    destination: trip?.stops[0]?.label ?? null,
    blocked: trip?.holding ?? false,
    waiting_at: trip?.waiting?.stop.label ?? null,
    queue: queue.length,
    battery: battery?.state ?? null,
    battery_percent: share === null ? null : Math.round(share * 100),
    stop_cause: stop?.cause ?? null,
    help: helpNeeded(status),
  };
}

export function stopEvent(stop: Stop, sharesWords: boolean): MqttEvent {
  return { event_type: "stopped", text: stopText(stop, sharesWords) };
}

export function pauseEvent({ paused, pausedBy }: Status): MqttEvent {
  return paused
    ? { event_type: "paused", text: `Paused by ${pausedBy}.` }
    : { event_type: "continued", text: "The pause is over." };
}

export function startEvent({ id, requester, stops }: TripView): MqttEvent {
  return { event_type: "started", text: `On its way to ${labelsOf(stops)}.`, id, requester };
}

/** `reached` is the errand's latest stop. Starts, pauses and stops are told from the status, since not all have a notice. */
export function noticeEvent(
  { kind, id, to, plainText }: Notice,
  reached: { id: string; label: string } | undefined,
  sharesWords: boolean,
): MqttEvent | undefined {
  const event = (type: MqttEvent["event_type"], text: string, place?: string): MqttEvent => ({
    event_type: type,
    text: sharesWords ? plainText : text,
    id,
    requester: to,
    place,
  });
  const there = reached?.label ?? "its stop";
  switch (kind) {
    case "waiting":
      return event("waiting", `Waiting at ${there} for "Done".`, reached?.id);
    case "delivery":
      return event("delivery", `It waits for ${to} at ${there}.`, reached?.id);
    case "missed":
      return event("refused", "A scheduled trip was not made.");
    case "arrived":
      return event("arrived", `Arrived at ${there}.`, reached?.id);
    case "cancelled":
      return event("cancelled", "The trip was cancelled.");
    case "not-driven":
      return event("refused", "A trip that was asked for will not be driven.");
    case "question":
      return event("question", `It has a question for ${to}.`);
    case "approve":
    case "confirm":
      return event("question", `A queued trip waits for ${to} to ${kind} it.`);
    case "gave-up":
      return event("help", "It gave up on a trip.");
    case "help":
      return event("help", "It cannot go on until a person sees to it.");
    case "battery":
      return event("help", "Its battery needs attention.");
    default:
      return undefined;
  }
}

function questionText({ options }: Reply): string {
  if (options?.length === 0) return "It asks whether it has understood. Say yes or no.";
  if (!options) return "It is not sure what was meant. Say it another way.";
  if (options.length === 1) return `Do you mean ${options[0]?.label}?`;
  return `Which one: ${options.map(({ label }, index) => `(${index + 1}) ${label}`).join(" or ")}?`;
}

/** For the broker's own request. A trip that starts, and a stop, are told of like anyone's. */
export function replyEvent(reply: Reply, sharesWords: boolean): MqttEvent | undefined {
  const { outcome, id, answer, proposal, refusal } = reply;
  const event = (type: MqttEvent["event_type"], text: string): MqttEvent => ({
    event_type: type,
    text: sharesWords ? answer : text,
    id,
  });
  switch (outcome) {
    case "proposed": {
      const text = `A trip to ${labelsOf(proposal?.stops ?? [])} waits for an operator's approval.`;
      return { event_type: "proposed", text, id: proposal?.id };
    }
    case "scheduled":
      return event("scheduled", "The trip is scheduled.");
    case "queued":
      return event("queued", "The trip waits its turn.");
    case "question":
      return event("question", questionText(reply));
    case "cancelled":
      return event("cancelled", "It was cancelled.");
    case "rejected":
      return event("refused", "It could not make a trip of that. Its journal says why.");
    case "refused":
      return { event_type: "refused", text: refusal ? plainSentence(refusal) : "It was refused.", id };
    case "failed":
      return event("refused", `Its ${refusal?.check ?? "daemon"} does not work.`);
    default:
      return undefined;
  }
}
