import type { Approval } from "../core/gate/proposal.ts";
import { type Pose, pathLengthM } from "../core/geometry/geometry.ts";
import type { Entry } from "./entries.ts";

export function describePose({ x, y, heading }: Pose): string {
  return `${x.toFixed(2)},${y.toFixed(2)},${heading.toFixed(2)}`;
}

function describeProposal({
  decision,
  plan,
  assessment,
  trip,
}: Extract<Entry, { type: "proposal" }>): string {
  const parts = [[decision, plan.join(", ")].join(" ").trim()];
  if (trip) {
    const lengthM = pathLengthM(trip.legs.flatMap((leg) => leg.points));
    parts.push(`${trip.id}, ${lengthM.toFixed(1)} m at up to ${trip.maxSpeedMps.toFixed(2)} m/s`);
  }
  if (assessment) parts.push(`risk ${assessment.risk.overall.toFixed(2)}`, assessment.answer);
  return parts.join("; ");
}

/** On whose word a permit was asked for. */
export function describeAuthority({ by, name, earlier }: Approval): string {
  if (earlier)
    return `${describeAuthority(earlier.approval)} for ${earlier.proposal.id}, with the same stops`;
  if (by === "home") return "the policy's rule for going home";
  if (by === "dock") return "the rule for going to the marked dock";
  if (by === "schedule") return "the approval of its schedule";
  if (by === "return") return "the rule for taking a load back";
  return by === "policy" ? "the policy's waiver" : `the approval of ${name ?? "an operator"}`;
}

function describeEnd({
  outcome,
  remaining,
  distanceM,
  reason,
}: Extract<Entry, { type: "trip-ended" }>): string {
  return [
    distanceM === undefined ? outcome : `${outcome} after ${distanceM.toFixed(1)} m`,
    ...(reason ? [reason] : []),
    ...(remaining.length > 0 ? [`not reached: ${remaining.join(", ")}`] : []),
  ].join("; ");
}

/** One line for a person. It may hold a user's text as it was typed. */
export function summarise(entry: Entry): string {
  return "by" in entry && entry.by ? `${describe(entry)} (${entry.by})` : describe(entry);
}

function describe(entry: Entry): string {
  switch (entry.type) {
    case "started":
      return `Surefoot ${entry.version}`;
    case "reloaded":
      return [`changed: ${entry.changed.join(", ") || "nothing"}`, ...(entry.edits ?? [])].join("; ");
    case "model":
      return `${entry.state}: ${entry.reason ?? `${entry.file} on ${entry.backend}`}`;
    case "armed":
      return `at ${describePose(entry.pose)}`;
    case "availability":
      return `${entry.placeId} is ${entry.available ? "available" : "unavailable"}`;
    case "instruction":
      return entry.resumes ? `resume ${entry.resumes}: ${entry.text}` : entry.text;
    case "proposal":
      return describeProposal(entry);
    case "approval":
      return `${entry.approval.proposalId}, on ${describeAuthority(entry.approval)}`;
    case "refusal":
      return `${entry.check}: ${entry.reason}`;
    case "withdrawn":
      return `${entry.proposalId}: ${entry.reason}`;
    case "permit":
      return `${entry.permit.id}, to ${entry.permit.legs.map((leg) => leg.stopId).join(", ")}`;
    case "revalidated":
      return `carries on at up to ${entry.added.maxSpeedMps.toFixed(2)} m/s`;
    case "progress":
      return `at ${describePose(entry.pose)}, ${entry.speedMps.toFixed(2)} m/s`;
    case "unreadable":
      return `an entry of the type "${entry.was}" is damaged, and cannot be read`;
    case "damage":
    case "hold":
    case "stop-unconfirmed":
      return entry.detail;
    case "hold-ended":
      return "the way is clear";
    case "arrival":
      return `${entry.stopId}, at ${describePose(entry.pose)}`;
    case "trip-ended":
      return describeEnd(entry);
    case "queued":
      return `${entry.proposalId}, with ${entry.ahead} ahead of it`;
    case "promoted":
      return "it is loaded, and goes first";
    case "scheduled":
      return "approved for later";
    case "schedules":
    case "mapping":
      return entry.change;
    case "mapping-move":
      return `${entry.permit.legs[0]?.stopId}, at up to ${entry.permit.maxSpeedMps.toFixed(2)} m/s`;
    case "clock":
      return `the time is confirmed, at ${entry.aheadS} s from this computer's`;
    case "dropped":
      return entry.reason;
    case "unconfirmed":
      return `the robot was ${entry.cause}, so it waits to be confirmed`;
    case "turn":
      return "its turn has come";
    case "confirmed":
      return "still wanted";
    case "detour":
      return `number ${entry.count}, round what is in the way`;
    case "waiting":
      return `at ${entry.stopId}, ${entry.purpose === "time" ? "as it was asked to" : 'for "Done"'}`;
    case "wait-ended":
      return `at ${entry.stopId}: ${entry.by ? "done" : "the time ran out"}`;
    case "notice":
      return `to ${entry.to}: ${entry.text}`;
    case "pause":
      return entry.paused ? "paused" : "free to go on";
    case "recovery":
      return `an attempt to go on after the stop for ${entry.cause}`;
    case "recovery-failed":
      return entry.reason;
    case "recovered":
      return "it goes on, with the same approval";
    case "charger":
      return entry.pluggedIn ? "plugged in" : "unplugged";
    case "dock":
      return entry.dock
        ? `at ${describePose(entry.dock.pose)}, contacts ${entry.dock.contacts}`
        : "forgotten";
    case "docking":
      return `${entry.permit.id}, ${entry.way === "in" ? "onto" : "off"} the dock`;
    case "docked":
      return "the charger has answered";
    case "charging":
      return entry.share === null ? "from an unknown charge" : `from ${Math.round(100 * entry.share)}%`;
    case "stop":
      return `${entry.cause}: ${entry.detail}`;
    case "manoeuvre":
      return `${entry.permit.manoeuvre?.move}, at up to ${entry.permit.maxSpeedMps.toFixed(2)} m/s`;
    case "manoeuvre-ended":
      return `counted ${entry.leftM.toFixed(3)} m left, ${entry.rightM.toFixed(3)} m right`;
    case "reply":
      return "kept in case the request is sent again";
    case "gap":
      return `${entry.lost} entries were lost while the journal could not be written`;
  }
}
