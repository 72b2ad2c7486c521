import type { DockingTerms, TaughtDock } from "../core/contract/dock.ts";
import type { Permit } from "../core/contract/permit.ts";
import type { Action } from "../core/contract/remedy.ts";
import type { ErrandEvent } from "../core/errands/events.ts";
import type { Schedule } from "../core/errands/schedule.ts";
import type { CheckVerdicts, TripLimits } from "../core/gate/gate.ts";
import type { Moment } from "../core/gate/snapshot.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { Notice } from "../core/messages/status.ts";

export type NoticeKind = Notice["kind"];

/** What the journal can hold. A change that old rows do not fit needs a migration. `by` is a caller's name. */
export type Entry =
  | ErrandEvent
  /** `open` has the errands that the last run left. */
  | { type: "started"; version: string; open?: string[] }
  | { type: "reloaded"; changed: string[]; edits?: string[] | undefined; by?: string | undefined }
  | { type: "model"; state: string; file?: string; sha256?: string; backend?: string; reason?: string }
  | { type: "armed"; armId: string; pose: Pose; by?: string }
  | { type: "availability"; placeId: string; available: boolean }
  | { type: "charger"; pluggedIn: boolean; by: string }
  | { type: "dock"; dock: TaughtDock | null; by: string }
  /** The permit is without the dock's outline. */
  | { type: "docking"; way: DockingTerms["way"]; permit: Permit; checks: CheckVerdicts; moment: Moment }
  /** A step in the making of a map, in words. */
  | { type: "mapping"; change: string; by?: string }
  | { type: "mapping-move"; permit: Permit; checks: CheckVerdicts; moment: Moment }
  /** The charge at which charging began, if it was known. */
  | { type: "charging"; share: number | null }
  | { type: "pause"; paused: boolean; by: string }
  /** All that are in force after the change. */
  | { type: "schedules"; schedules: Schedule[]; change: string; by?: string }
  /** A person's word for the time, which holds for one boot. `aheadS` is how far it is from the computer's. */
  | { type: "clock"; originMs: number; aheadS: number; bootId: string; by: string }
  | { type: "recovery"; cause: string }
  | { type: "recovery-failed"; reason: string }
  | { type: "revalidated"; added: TripLimits; checks: CheckVerdicts }
  | { type: "progress"; pose: Pose; speedMps: number }
  | { type: "hold"; detail: string }
  | { type: "hold-ended" }
  | { type: "detour"; count: number }
  /** Only a notice that a trip is not driven can hold a remedy, so only that has `plainText`. */
  | { type: "notice"; to: string; kind: NoticeKind; text: string; plainText?: string; action?: Action }
  /** One move of `jog` or `calibrate-wheels`, and what the encoders counted in it. */
  | { type: "manoeuvre"; permit: Permit }
  | { type: "manoeuvre-ended"; leftM: number; rightM: number }
  | { type: "stop-unconfirmed"; detail: string }
  /** Kept for requests that carry an id, so that a repeat gets the same answer. */
  | { type: "reply"; reply: unknown }
  /** What became of a damaged state file. */
  | { type: "damage"; detail: string }
  /** Never stored: it stands for an entry that cannot be read. */
  | { type: "unreadable"; was: string; stored: string }
  /** Entries that were lost while the journal could not be written. */
  | { type: "gap"; lost: number };

export type EntryType = Entry["type"];

/** When an entry happened, what it belongs to, and what was in force. */
export interface Stamp {
  /** The wall clock, for people. It can step, so the order of entries is `seq`. */
  at: string;
  monotonicS: number;
  /** The instruction that the entry belongs to. */
  id: string | null;
  requestId: string | null;
  mapId: string;
  configId: string;
  modelId: string | null;
}

export type Stamped = Entry & Stamp;
export type Row<Type extends EntryType = EntryType> = Extract<Entry, { type: Type }> &
  Stamp & { seq: number };

export function rowsOfType<Type extends EntryType>(rows: Row[], type: Type): Row<Type>[] {
  return rows.filter((row) => row.type === type) as Row<Type>[];
}

/** A notice in words that name no command. An old entry has only the terminal's words. */
export function plainTextOf({ kind, text, plainText }: Extract<Entry, { type: "notice" }>): string {
  return plainText ?? (kind === "not-driven" ? "A trip was not driven." : text);
}
