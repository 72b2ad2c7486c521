// What the journal says about earlier trips, for a restart, `resume` and a repeated request.
import type { Stop } from "../core/control/stop.ts";
import type { Proposal } from "../core/gate/proposal.ts";
import { type Row, rowsOfType } from "../journal/entries.ts";
import type { JournalReader } from "../journal/reader.ts";
import type { Ending } from "./replies.ts";

export interface TripRecord {
  instructionId: string;
  text: string;
  proposal: Proposal;
  legsDone: number;
}

export function stopsLeft({ proposal, legsDone }: TripRecord): string[] {
  return proposal.legs.slice(legsDone).map((leg) => leg.stopId);
}

function stopOf({ cause, detail, remedy }: Stop): Stop {
  return { cause, detail, remedy };
}

/** The newest trip that was given a permit, and how it ended if the journal knows. */
export function lastTrip(journal: JournalReader): { trip: TripRecord; end?: Row<"trip-ended"> } | undefined {
  const permit = journal.newest("permit");
  if (!permit?.id) return undefined;
  const rows = [...journal.rows({ id: permit.id })];
  const proposed = rowsOfType(rows, "proposal").find((row) => row.trip?.id === permit.permit.id);
  if (!proposed?.trip) return undefined;
  const legsDone = rowsOfType(rows, "arrival").length;
  const trip = { instructionId: permit.id, text: proposed.text, proposal: proposed.trip, legsDone };
  return { trip, end: rowsOfType(rows, "trip-ended")[0] };
}

/** The first stop since the robot was last armed; "armed" if none followed the arming. */
export function lastLatch(journal: JournalReader): Stop | "armed" | undefined {
  const armedSeq = journal.newest("armed")?.seq;
  const stops = rowsOfType([...journal.rows({ type: "stop", last: 100 })], "stop");
  const first = stops.find((stop) => stop.seq > (armedSeq ?? 0));
  if (first) return stopOf(first);
  return armedSeq === undefined ? undefined : "armed";
}

export function recordedEnding(journal: JournalReader, id: string): Ending {
  const rows = [...journal.rows({ id })];
  const [end] = rowsOfType(rows, "trip-ended");
  const [stop] = rowsOfType(rows, "stop");
  const reached = rowsOfType(rows, "arrival").map((arrival) => arrival.stopId);
  if (end) return { id, outcome: end.outcome, reached, remaining: end.remaining, stop: stop && stopOf(stop) };
  const last = rows.findLast((row) => row.type === "refusal" || row.type === "withdrawn");
  return { id, outcome: "not-driven", reached, remaining: [], reason: last?.reason ?? "no trip was started" };
}
