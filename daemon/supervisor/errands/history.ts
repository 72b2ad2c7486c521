// What the journal says about earlier errands, for a restart, `resume` and a repeated request.

import { LOCAL_OPERATOR } from "../../core/contract/caller.ts";
import type { Stop } from "../../core/contract/stop.ts";
import type { Consent } from "../../core/gate/proposal.ts";
import type { Pose } from "../../core/geometry/geometry.ts";
import { type Row, rowsOfType } from "../../journal/entries.ts";
import type { JournalReader } from "../../journal/reader.ts";
import { intentOfProposal } from "../../planning/drafting.ts";
import type { Ending } from "../dialogue/replies.ts";
import type { Errand } from "./errand.ts";

export interface ApprovedErrand {
  errand: Errand;
  consent: Consent;
}

export interface TripRecord {
  errand: Errand;
  stopsDone: number;
}

/** Twice the longest queue that a policy may ask for. */
const QUEUED_ROWS_SEARCHED = 200;

export function stopsLeft({ errand, stopsDone }: TripRecord): string[] {
  return errand.intent.stops.slice(stopsDone);
}

function stopOf({ cause, detail, remedy }: Stop): Stop {
  return { cause, detail, remedy };
}

export function requesterOf(instruction: Row<"instruction"> | undefined): string {
  return instruction?.requester ?? instruction?.by ?? LOCAL_OPERATOR.name;
}

/** An errand as it was last approved, from its entries. */
function approvedErrand(id: string, rows: Row[]): ApprovedErrand | undefined {
  const [instruction] = rowsOfType(rows, "instruction");
  const proposals = rowsOfType(rows, "proposal");
  const last = rowsOfType(rows, "approval").at(-1)?.approval;
  const approval = last?.earlier?.approval ?? last;
  const approved = proposals.find((row) => row.trip?.id === approval?.proposalId);
  if (!instruction || !approval || !approved?.trip) return undefined;
  const { text, start, here, question, chosen, resumes } = instruction;
  const assessment = proposals[0]?.assessment;
  const errand = {
    instructionId: id,
    text,
    requester: requesterOf(instruction),
    intent: intentOfProposal(approved.trip),
    stopPositions: approved.stopPositions,
    carrying: approved.carrying ?? false,
    proposals: proposals.length,
    resumes,
    reading: assessment && { utterance: { text, start, here, question, chosen }, assessment },
  };
  return { errand, consent: { proposal: approved.trip, approval, armId: null } };
}

/** The newest trip that was given a permit, and how it ended if the journal knows. */
export function lastTrip(journal: JournalReader): { trip: TripRecord; end?: Row<"trip-ended"> } | undefined {
  const id = journal.newest("permit")?.id;
  if (!id) return undefined;
  const rows = [...journal.rows({ id })];
  const errand = approvedErrand(id, rows)?.errand;
  const stopsDone = rowsOfType(rows, "arrival").length;
  return errand && { trip: { errand, stopsDone }, end: rowsOfType(rows, "trip-ended")[0] };
}

/** The errands that were still in the queue when the journal ends, in order. */
export function leftInQueue(journal: JournalReader): ApprovedErrand[] {
  const queued = [...journal.rows({ type: "queued", last: QUEUED_ROWS_SEARCHED })];
  return queued.flatMap(({ id, seq }) => {
    const [last] = id ? journal.rows({ id, types: ["queued", "permit", "withdrawn"], last: 1 }) : [];
    return (id && last?.seq === seq && approvedErrand(id, [...journal.rows({ id })])) || [];
  });
}

/** The first stop since the robot was last armed; "armed" if none followed the arming. */
export function lastLatch(journal: JournalReader): Stop | "armed" | undefined {
  const armedSeq = journal.newest("armed")?.seq;
  const stops = rowsOfType([...journal.rows({ type: "stop", last: 100 })], "stop");
  const first = stops.find((stop) => stop.seq > (armedSeq ?? 0));
  if (first) return stopOf(first);
  return armedSeq === undefined ? undefined : "armed";
}

/** Where the robot last was while it was armed. A later stop may come from a motion that knew no pose. */
export function lastPose(journal: JournalReader): Pose | undefined {
  const [row] = journal.rows({ types: ["armed", "progress", "arrival"], last: 1 });
  return row && "pose" in row ? row.pose : undefined;
}

export function lastPoseAt(journal: JournalReader, placeId: string): Pose | undefined {
  const arrivals = rowsOfType([...journal.rows({ type: "arrival", last: 1000 })], "arrival");
  return arrivals.findLast((arrival) => arrival.stopId === placeId)?.pose;
}

export function recordedEnding(journal: JournalReader, id: string): Ending {
  const rows = [...journal.rows({ id })];
  const [end] = rowsOfType(rows, "trip-ended");
  const [stop] = rowsOfType(rows, "stop");
  const reached = rowsOfType(rows, "arrival").map((arrival) => arrival.stopId);
  if (end) {
    const { outcome, remaining, reason } = end;
    return { id, outcome, reached, remaining, stop: stop && stopOf(stop), reason };
  }
  const last = rows.findLast((row) => row.type === "refusal" || row.type === "withdrawn");
  return { id, outcome: "not-driven", reached, remaining: [], reason: last?.reason ?? "no trip was started" };
}
