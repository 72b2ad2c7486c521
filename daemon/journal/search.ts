// Entries as people read them: each place under the name that it had at the time.
import type { SemanticMap } from "../core/world/map-schema.ts";
import { type Places, placeLabel, placesOf } from "../core/world/places.ts";
import { summarise } from "./describe.ts";
import type { Row } from "./entries.ts";
import { plainWordsOf, type Shown } from "./plain-words.ts";
import type { Filter, JournalReader } from "./reader.ts";

export type ShownRow = Row & { summary: string; shown: Shown };

export interface Search extends Filter {
  /** Words that must all be in what is shown of an entry, whatever their case and accents. */
  text?: string | undefined;
  last: number;
}

function placesAt(journal: JournalReader, mapId: string): Places {
  try {
    return placesOf(journal.document(mapId) as SemanticMap);
  } catch {
    // The map was lost to damage, so places are shown by their ids.
    return new Map();
  }
}

/** Entries that follow each other mostly share a map, so only the latest is kept. */
export function showerOf(journal: JournalReader): (row: Row) => ShownRow {
  let latest: { mapId: string; places: Places } | undefined;
  return (row) => {
    const labelOf = (placeId: string): string => {
      if (latest?.mapId !== row.mapId) latest = { mapId: row.mapId, places: placesAt(journal, row.mapId) };
      return placeLabel(latest.places, placeId);
    };
    return { ...row, summary: summarise(row), shown: plainWordsOf(row, labelOf) };
  };
}

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();
}

/** The newest entries that match, oldest first. */
export function search(journal: JournalReader, { text = "", last, ...filter }: Search): ShownRow[] {
  const words = folded(text).split(/\s+/).filter(Boolean);
  const show = showerOf(journal);
  const found: ShownRow[] = [];
  for (const stored of journal.rows({ ...filter, isNewestFirst: true })) {
    const row = show(stored);
    const said = folded([row.id, row.shown.title, row.shown.detail, row.summary].join(" "));
    if (words.every((word) => said.includes(word)) && found.push(row) >= last) break;
  }
  return found.reverse();
}
