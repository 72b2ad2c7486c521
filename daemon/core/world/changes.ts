import type { SemanticMap } from "./map-schema.ts";

interface Item {
  id: string;
  type?: string;
  kind?: string;
}

interface Version {
  document: SemanticMap;
  /** Of the files of its floor plan and masks. */
  source?: { stamps: Record<string, string> };
}

const MOST_LISTED = 20;
const NOUNS = { rooms: "room", objects: "place", zones: "zone", walls: "wall" } as const;

function changesAmong(noun: string, before: Item[], after: Item[]): string[] {
  const named = ({ id, type, kind }: Item): string =>
    `the ${kind === "keepout" ? "keep-out " : ""}${noun} "${type ?? id}"`;
  const left = new Map(before.map((item) => [item.id, item]));
  const changes = after.flatMap((item) => {
    const old = left.get(item.id);
    left.delete(item.id);
    if (!old) return `added ${named(item)}`;
    if (old.type !== item.type) return `renamed ${named(old)} to "${item.type}"`;
    return JSON.stringify(old) === JSON.stringify(item) ? [] : `changed ${named(item)}`;
  });
  return [...[...left.values()].map((item) => `removed ${named(item)}`), ...changes];
}

/** What an edit did, in words. Zones and walls come first, since they are what keeps the robot out. */
export function describeChanges(before: Version, after: Version): string[] {
  const changes = (["zones", "walls", "rooms", "objects"] as const).flatMap((list) =>
    changesAmong(NOUNS[list], before.document[list] ?? [], after.document[list] ?? []),
  );
  if (JSON.stringify(before.source?.stamps) !== JSON.stringify(after.source?.stamps))
    changes.unshift("changed the floor plan or a mask");
  if (changes.length === 0) return ["changed nothing that is drawn"];
  const more = changes.length - MOST_LISTED;
  return more > 0 ? [...changes.slice(0, MOST_LISTED), `and made ${more} more changes`] : changes;
}
