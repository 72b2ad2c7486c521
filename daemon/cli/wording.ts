// What the terminal says about proposals, trips and the daemon's state.
import type { Effect, Ending, Reply } from "../core/messages/replies.ts";
import type { BatteryView, ErrandView, ScheduleView, Status } from "../core/messages/status.ts";
import { describePose } from "../journal/describe.ts";
import type { ProposalView } from "../planning/drafting.ts";
import { sentence } from "../supervisor/dialogue/replies.ts";
import type { MapUpdate } from "../supervisor/robot/map-update.ts";

const QUEUED = "It is in the queue.";
export const CLOCK_IN_DOUBT: string =
  "Schedules wait until the time is confirmed: open the console, or check `date` and run `surefoot confirm-time`.";

function field(name: string, values: string[]): string[] {
  return values.map((value, index) => `  ${(index === 0 ? name : "").padEnd(10)} ${value}`);
}

export function proposalLines(view: ProposalView & { atStops?: string[] }): string[] {
  const { lengthM, durationS, maxSpeedMps } = view;
  return [
    `Proposal ${view.id}`,
    ...field(
      "Stops",
      view.stops.map((stop, index) => `${index + 1}. ${stop.label} [${stop.id}]`),
    ),
    ...field("Route", [
      `${lengthM.toFixed(1)} m, about ${Math.ceil(durationS)} s, at up to ${maxSpeedMps.toFixed(2)} m/s`,
    ]),
    ...field("At stops", view.atStops ?? []),
    ...field("Avoiding", view.avoiding),
    ...field("Chosen", view.choices),
    ...field("Unchecked", view.unchecked),
  ];
}

export function replyLines(reply: Reply): string[] {
  return [
    ...(reply.duplicate
      ? ["This request was received before, and nothing new was done. Its reply was:"]
      : []),
    reply.answer,
    ...(reply.proposal ? proposalLines(reply.proposal) : []),
    ...(reply.outcome === "queued" ? [QUEUED] : []),
  ];
}

/** The reply to the approval of a proposal that has just been shown. */
export function approvedLines(reply: Reply): string[] {
  if (reply.outcome === "queued") return [QUEUED];
  return reply.outcome === "started" ? ["On its way."] : replyLines(reply);
}

export function endingLine({ outcome, reached, remaining, stop, reason }: Ending): string {
  if (outcome === "completed") return `Arrived at ${reached.join(", then ")}.`;
  if (outcome === "not-driven") return `Not driven: ${reason?.replace(/\.$/, "")}.`;
  const left = remaining.length > 0 ? ` before reaching ${remaining.join(", ")}` : "";
  if (outcome === "gave-up") return `Gave up${left}: ${reason}.`;
  if (outcome === "cancelled") return `Cancelled${left}.`;
  return stop
    ? `Stopped${left} (${stop.cause}). ${sentence({ reason: stop.detail, remedy: stop.remedy })}`
    : `Stopped${left}.`;
}

export function effectLines({ trip, refusal }: Effect): string[] {
  if (refusal) return [`The trip was stopped. ${sentence(refusal)}`];
  return trip === "carries-on" ? ["The trip was validated again, and carries on."] : [];
}

function modelText({ model }: Status): string {
  return model.state === "ready" ? `${model.file} on ${model.backend}` : model.state;
}

function mapUpdateText({ stage, detail }: MapUpdate): string {
  return stage === "failed" ? "the saved map failed to load" : `new trips wait, since ${detail}`;
}

function batteryText({ volts, share, state }: BatteryView): string {
  const charge = [volts?.toFixed(1).concat(" V"), share !== null && `${Math.round(share * 100)}%`];
  return [...charge, state !== "ok" && state].filter(Boolean).join(", ");
}

function errandText({ id, stops, requester }: ErrandView): string {
  return [id, stops.length > 0 && `to ${stops.map((stop) => stop.id).join(", ")}`, `for ${requester}`]
    .filter(Boolean)
    .join(", ");
}

export function scheduleText({ id, owner, stops, when, repeats, next }: ScheduleView): string {
  return `${errandText({ id, stops, requester: owner, text: null })}, ${when}${repeats ? `; next on ${next}` : ""}`;
}

function stateLine({ state, trip, paused, recovering }: Status): string {
  if (recovering) return "The robot is disarmed, and recovering from a fault.";
  if (paused && state !== "disarmed") return "The robot is paused.";
  if (!trip?.waiting) return `The robot is ${state}${trip?.holding ? ", and holding for an obstacle" : ""}.`;
  const { stop, leftS, purpose } = trip.waiting;
  const what = purpose === "time" ? "" : purpose === "call" ? " for an errand" : " for `surefoot done`";
  return `The robot is at ${stop.label}, and waits ${Math.ceil(leftS)} s more${what}.`;
}

export function statusLines(status: Status): string[] {
  const { stop, trip, board, battery, dock, lidar, resumable, unavailable } = status;
  const optional = (value: string | null | undefined): string[] => (value ? [value] : []);
  return [
    stateLine(status),
    ...field("Pose", [status.poseTrusted ? describePose(status.pose) : "not known"]),
    ...field("Trip", optional(trip && errandText(trip))),
    ...field(
      "Queue",
      status.queue.map((entry, index) => `${index + 1}. ${errandText(entry)}; ${entry.state}`),
    ),
    ...field("Message", optional(trip?.waiting?.message)),
    ...field("Scheduled", status.schedules.map(scheduleText)),
    ...field("Clock", status.schedules.length > 0 && !status.clock.trusted ? [CLOCK_IN_DOUBT] : []),
    ...field("Paused", optional(status.pausedBy && `by ${status.pausedBy}`)),
    ...field("Stopped", optional(stop && `${stop.cause}: ${stop.detail}`)),
    ...field("Unfinished", optional(resumable.join(", "))),
    ...field("Map", optional(status.mapUpdate && mapUpdateText(status.mapUpdate))),
    ...field(
      "Mapping",
      optional(status.mapping && (status.mapping.exploration?.text ?? "A map is being made.")),
    ),
    ...field("Warning", status.mapWarnings),
    ...field("Board", [board.detail]),
    ...field("Battery", optional(battery && batteryText(battery))),
    ...field("Dock", optional(dock && `${describePose(dock.pose)}${dock.docked ? "; charging there" : ""}`)),
    ...field("Lidar", optional(lidar && `${lidar.state}: ${lidar.detail}`)),
    ...field("Model", [modelText(status)]),
    ...field(
      "Inputs",
      status.inputs.map(({ source, problem }) => `${source}: ${problem ?? "usable"}`),
    ),
    ...field("Closed", optional(unavailable.join(", "))),
    ...field("Last news", optional(status.notices.at(-1)?.text)),
    ...field("Question", optional(status.question)),
    ...field(
      "To go on",
      status.recovery.map((step, index) => `${index + 1}. ${step}`),
    ),
    ...status.proposals.flatMap((offer) => [
      ...proposalLines(offer),
      ...field("Asked", offer.requester === status.you.name ? [] : [`${offer.requester}: ${offer.text}`]),
    ]),
  ];
}
