// Opens the journal of a state folder whatever has become of it, and says what was lost.
import { ROBOT } from "../core/contract/caller.ts";
import { messageOf } from "../platform/input-error.ts";
import type { Entry } from "./entries.ts";
import { type FindUnused, type Journal, openJournal } from "./journal.ts";
import { type Restrictions, readRestrictions } from "./restrictions.ts";
import { damageTo, type Salvaged, salvage } from "./salvage.ts";

const CHECK_CLOSED = "The latest closed places may be lost too, so close them again before you arm it.";

function salvageOrExplain(file: string, damage: string): Salvaged {
  try {
    return salvage(file);
  } catch (error) {
    const remedy = "Free as much space as it takes, or move it away, and start again.";
    throw new Error(
      `The journal ${file} is damaged (${damage}), and cannot be copied: ${messageOf(error)}. ${remedy}`,
    );
  }
}

function describeLoss({ keptAs, entries, lastAt }: Salvaged): string {
  const saved =
    entries > 0
      ? `${entries} entries were saved, the newest from ${lastAt}, and the rest are`
      : "Every entry is";
  return `It is kept as ${keptAs}. ${saved} lost, with any queued trips among them.`;
}

function restoring(journal: Journal, { unavailable, pluggedIn }: Restrictions): Entry[] {
  const closed = journal.unavailablePlaces();
  const entries: Entry[] = unavailable
    .filter((placeId) => !closed.includes(placeId))
    .map((placeId) => ({ type: "availability", placeId, available: false }));
  return pluggedIn ? [...entries, { type: "charger", pluggedIn, by: ROBOT }] : entries;
}

export function recoverJournal(file: string, warn: (line: string) => void, findUnused?: FindUnused): Journal {
  const copy = readRestrictions(file);
  const damage = damageTo(file);
  const salvaged = damage === undefined ? undefined : salvageOrExplain(file, damage);
  const journal = openJournal(file, findUnused);
  // It was deleted or replaced, or SQLite has dropped the damaged end of its log without a word.
  const isBehind = copy !== undefined && journal.lastSeq() < copy.seq;
  if (!salvaged && !isBehind) return journal;

  const loss = salvaged
    ? `The journal ${file} was damaged (${damage}). ${describeLoss(salvaged)}`
    : `The journal ${file} has lost its newest entries, with any queued trips among them.`;
  const detail = `${loss} ${copy ? "The places that were closed are still closed." : CHECK_CLOSED}`;
  const stamp = {
    at: new Date().toISOString(),
    monotonicS: 0,
    id: null,
    requestId: null,
    mapId: "",
    configId: "",
    modelId: null,
  };
  const entries: Entry[] = [...(copy ? restoring(journal, copy) : []), { type: "damage", detail }];
  warn(detail);
  try {
    journal.append({ entries: entries.map((entry) => ({ ...entry, ...stamp })), flush: true });
  } catch (error) {
    journal.close();
    throw new Error(
      `Cannot write to the journal ${file}: ${messageOf(error)}. Free some space, and start again.`,
    );
  }
  return journal;
}
