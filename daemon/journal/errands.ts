// Errands as the journal has them, for a restart and for one that ended long ago.

import { ROBOT } from "../core/contract/caller.ts";
import { ERRAND_EVENT_TYPES, notDriven } from "../core/errands/advance.ts";
import { type Errand, PLAIN_TERMS } from "../core/errands/errand.ts";
import type { TimedEvent } from "../core/errands/events.ts";
import { stepsOf } from "../core/errands/steps.ts";
import { ErrandStore } from "../core/errands/store.ts";
import type { Ending } from "../core/messages/replies.ts";
import type { Row, Stamped } from "./entries.ts";
import type { JournalReader } from "./reader.ts";

type EventRow = Row & TimedEvent & { id: string };

/** Twice the longest queue that a policy may ask for. */
const QUEUED_ROWS_SEARCHED = 200;

export function isErrandEvent<Entry extends Stamped>(
  entry: Entry,
): entry is Entry & TimedEvent & { id: string } {
  return entry.id !== null && ERRAND_EVENT_TYPES.includes(entry.type);
}

/** The oldest entries have no `steps`, `renewed` or `standing`. */
function upgraded(row: EventRow, index: number, rows: EventRow[]): EventRow {
  const proposal = rows.slice(index + 1).find((other) => other.type === "proposal");
  if (row.type === "refusal" || row.type === "withdrawn")
    return { ...row, renewed: row.renewed ?? !!proposal };
  if (row.type === "instruction" && row.by === ROBOT && !row.standing) {
    const goals = (proposal?.plan ?? []).map((id) => ({ id }));
    return { ...row, standing: { rule: "home", steps: stepsOf(goals, false) } };
  }
  // The proposal that follows an approval at once is only the first leg.
  if (row.type !== "proposal" || row.steps || rows[index - 1]?.type === "approval") return row;
  const goals = row.plan.map((id, at) => ({ id, position: row.stopPositions?.[at] }));
  const { constraints, risk, confidence, choices, unchecked } = row.trip ?? PLAIN_TERMS;
  return {
    ...row,
    steps: stepsOf(goals, row.carrying ?? false),
    terms: { constraints, risk, confidence, choices, unchecked },
  };
}

function eventsOf(journal: JournalReader, id: string): EventRow[] {
  const rows = [...journal.rows({ id, types: [...ERRAND_EVENT_TYPES] })].filter(isErrandEvent);
  const isOld = rows[0]?.type === "instruction" && !rows[0].open;
  return isOld ? rows.map(upgraded) : rows;
}

/** Every open errand is named by the newest instruction or start. Without `open`, only the queue and the last trip can be. */
function mayBeOpen(journal: JournalReader): (string | null | undefined)[] {
  const [instruction, start] = [journal.newest("instruction"), journal.newest("started")];
  const newest = (instruction?.seq ?? 0) > (start?.seq ?? 0) ? instruction : start;
  if (newest?.open) return [...newest.open, newest.id];
  const queued = [...journal.rows({ type: "queued", last: QUEUED_ROWS_SEARCHED })];
  const undriven = queued.filter(({ id }) => id && !journal.newest("permit", { id }));
  return [...undriven.map(({ id }) => id), journal.newest("permit")?.id];
}

/** The errands that were open when the journal ends. */
export function rebuildErrands(journal: JournalReader): ErrandStore {
  const store = new ErrandStore();
  const events = [...new Set(mayBeOpen(journal))].flatMap((id) => (id ? eventsOf(journal, id) : []));
  for (const event of events.sort((a, b) => a.seq - b.seq)) store.apply(event.id, event);
  return store;
}

export function recordedEnding(journal: JournalReader, id: string): Ending {
  const store = new ErrandStore();
  let errand: Errand | undefined;
  for (const event of eventsOf(journal, id)) errand = store.apply(id, event) ?? errand;
  return errand && "ending" in errand.stage ? errand.stage.ending : notDriven({ id, steps: [] });
}
