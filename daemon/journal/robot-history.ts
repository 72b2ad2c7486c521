// What the journal says of the robot itself, for a restart.
import { type Stop, stopOf } from "../core/contract/stop.ts";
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

/** Where the robot last was while it was armed. A later stop may come from a motion that knew no pose. */
export function lastPose(journal: JournalReader): Pose | undefined {
  const [row] = journal.rows({ types: ["armed", "progress", "arrival"], last: 1 });
  return row && "pose" in row ? row.pose : undefined;
}

export function lastPoseAt(journal: JournalReader, placeId: string): Pose | undefined {
  const arrivals = rowsOfType([...journal.rows({ type: "arrival", last: 1000 })], "arrival");
  return arrivals.findLast((arrival) => arrival.stopId === placeId)?.pose;
}
