// What the journal says of the robot itself, for a restart.
import { causesOf, type Stop, stopOf } from "../core/contract/stop.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import { rowsOfType } from "./entries.ts";
import type { JournalReader } from "./reader.ts";

/** The first stop since the robot was last armed; "armed" if none followed the arming. */
export function lastLatch(journal: JournalReader): Stop | "armed" | undefined {
  const armedSeq = journal.newest("armed")?.seq;
  const stops = rowsOfType([...journal.rows({ type: "stop", last: 100 })], "stop");
  const first = stops.find((stop) => stop.seq > (armedSeq ?? 0));
  if (first) return stopOf(first);
  return armedSeq === undefined ? undefined : "armed";
}

/** Every cause of a stop since the last arming, and whatever else casts doubt on the robot, by the entry's type. */
export function causesSinceArming(journal: JournalReader): string[] {
  const fromSeq = journal.newest("armed")?.seq;
  if (fromSeq === undefined) return ["never-armed"];
  const types = ["stop", "manoeuvre", "damage", "gap", "recovery-failed"];
  const causes = new Set<string>();
  for (const row of journal.rows({ types, fromSeq }))
    for (const cause of row.type === "stop" ? causesOf(row, row.checks) : [row.type]) causes.add(cause);
  return [...causes];
}

/** Who paused the robot, if it is still paused. An entry that cannot be read counts as a pause. */
export function lastPauser(journal: JournalReader): string | undefined {
  const [row] = journal.rows({ type: "pause", last: 1 });
  if (row?.type !== "pause") return row && "someone";
  return row.paused ? row.by : undefined;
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
