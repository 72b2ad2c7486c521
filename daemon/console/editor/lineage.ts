// Which item of one map is which item of another, though ids may have changed or been used twice.
import type { Renaming } from "../../core/world/edit-schema.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import { type Item, itemsIn } from "./items.ts";

/** A place's room is held with the place, so that filling a room does not count as changing it. */
export type Version = Item & { roomId: string | undefined };

/** A map as it was edited, with the ids that were changed on the way. */
export interface Edited {
  document: SemanticMap;
  /** Saved with the document, so that a renamed item keeps its comments and unknown keys in the file. */
  renamed?: Renaming[];
}

/** One item: as the edits began, in this draft, and in the map that has been saved since. */
export interface Lineage {
  old?: Version | undefined;
  mine?: Version | undefined;
  theirs?: Version | undefined;
  /** What was saved is this draft's own doing. */
  isEcho?: boolean;
}

export function withRenaming(renamed: Renaming[], { among, from, to }: Renaming): Renaming[] {
  const alike = renamed.filter((other) => other.among === among);
  const earlier = alike.find((other) => other.to === from);
  if (earlier) return renamed.map((other) => (other === earlier ? { ...other, to } : other));
  // The saved item of that id has gone by another since, so this one is new.
  return alike.some((other) => other.from === from) ? renamed : [...renamed, { among, from, to }];
}

/** The same for equal values, whatever the order of their keys. */
function textOf(value: unknown): string {
  return JSON.stringify(value, (_, field) =>
    field?.constructor === Object
      ? Object.fromEntries(Object.entries(field).sort(([a], [b]) => (a < b ? -1 : 1)))
      : field,
  );
}

export function isSame(one: unknown, other: unknown): boolean {
  return one === other || textOf(one) === textOf(other);
}

export function fieldsOf({ part }: Item): Record<string, unknown> {
  const { objects: _held, ...fields }: Record<string, unknown> = part;
  return fields;
}

export function versionsIn(map: SemanticMap): Version[] {
  const roomIds = new Map(map.rooms.flatMap((room) => room.objects.map((id) => [id, room.id])));
  return itemsIn(map).map((item) => ({
    ...item,
    roomId: item.kind === "place" ? roomIds.get(item.id) : undefined,
  }));
}

export function keyOf({ among, id }: Pick<Item, "among" | "id">): string {
  return `${among} ${id}`;
}

/** Two items with the same sign are one. An item with none is not matched by it. */
type Sign = (item: Version) => string | undefined;

const byId: Sign = ({ among, kind, id }) => `${among === "places" ? kind : among} ${id}`;
const byShape: Sign = ({ kind, points, part }) => {
  const shape = points.length === 0 && "objects" in part ? part.objects : points;
  return shape.length > 0 ? `${kind} ${textOf(shape)}` : undefined;
};
const byBoth: Sign = (item) => `${byId(item)} ${byShape(item)}`;
const byPlaceId: Sign = (item) => (item.among === "places" ? byId(item) : undefined);

/** Gives each earlier item its later self, trying the surest sign first. */
function paired(earlier: Version[], later: Version[], signs: Sign[]): Map<Version, Version> {
  const [pairs, free] = [new Map<Version, Version>(), new Set(later)];
  for (const sign of signs) {
    const bySign = new Map([...free].map((item) => [sign(item), item]));
    bySign.delete(undefined);
    for (const item of earlier) {
      const match = pairs.has(item) ? undefined : bySign.get(sign(item));
      if (match && free.delete(match)) pairs.set(item, match);
    }
  }
  return pairs;
}

/** Their renamings are not known. A place's id is never used again, but a zone's is only its name. */
const THEIR_SIGNS = [byBoth, byPlaceId, byShape, byId];

function pairedByRenamings(olds: Version[], { document, renamed = [] }: Edited): Lineage[] {
  const free = new Map(versionsIn(document).map((item) => [keyOf(item), item]));
  const take = (key: string): Version | undefined => {
    const item = free.get(key);
    free.delete(key);
    return item;
  };
  const renaming = new Map(renamed.map(({ among, from, to }) => [keyOf({ among, id: from }), to]));
  const moved = olds.map((old) => {
    const id = renaming.get(keyOf(old));
    return id === undefined ? undefined : take(keyOf({ ...old, id }));
  });
  const known = olds.map((old, index) => ({
    old,
    mine: renaming.has(keyOf(old)) ? moved[index] : take(keyOf(old)),
  }));
  return [...known, ...[...free.values()].map((mine) => ({ mine }))];
}

export function isUnchanged(one: Version, other: Version): boolean {
  return isSame(fieldsOf(one), fieldsOf(other));
}

/** A save may have gone through though its answer was lost. What it wrote is nobody else's change. */
function withEchoes(lineages: Lineage[], olds: Version[], sent: Edited[]): Lineage[] {
  const sentLineages = sent.flatMap((edited) => pairedByRenamings(olds, edited));
  const sentByOld = new Map<Version | undefined, (Version | undefined)[]>();
  for (const { old, mine } of sentLineages) sentByOld.set(old, [...(sentByOld.get(old) ?? []), mine]);
  return lineages.map((lineage) => {
    const { old, theirs } = lineage;
    const versions = sentByOld.get(old) ?? [];
    if (!theirs) return { ...lineage, isEcho: old !== undefined && versions.includes(undefined) };
    // Someone may have renamed it since, and a new item is known by where it was drawn.
    const echo = versions.find(
      (version) => version && (old ? isUnchanged(version, theirs) : byShape(version) === byShape(theirs)),
    );
    return echo ? { ...lineage, old: echo, isEcho: true } : lineage;
  });
}

/** In the saved map's order, and then the draft's. `sent` are the saves that have had no answer. */
export function lineagesOf(base: SemanticMap, draft: Edited, saved: SemanticMap, sent: Edited[]): Lineage[] {
  const [olds, others] = [versionsIn(base), versionsIn(saved)];
  const own = pairedByRenamings(olds, draft);
  const ownByOld = new Map(own.map(({ old, mine }) => [old, mine]));
  const pairs = paired(olds, others, THEIR_SIGNS);
  const oldByTheirs = new Map([...pairs].map(([old, theirs]) => [theirs, old]));
  const kept = others.map((theirs) => {
    const old = oldByTheirs.get(theirs);
    return { old, mine: old && ownByOld.get(old), theirs };
  });
  const gone = own.filter(({ old }) => old && !pairs.has(old));
  const lineages = withEchoes([...kept, ...gone], olds, sent);

  const added = own.flatMap(({ old, mine }) => (!old && mine ? mine : []));
  const echoed = lineages.flatMap(({ old, theirs }) =>
    old && theirs && !oldByTheirs.has(theirs) ? old : [],
  );
  const sinceSent = paired(echoed, added, THEIR_SIGNS);
  const claimed = new Set(sinceSent.values());
  return [
    ...lineages.map((lineage) => ({
      ...lineage,
      mine: lineage.mine ?? (lineage.old && sinceSent.get(lineage.old)),
    })),
    ...added.filter((mine) => !claimed.has(mine)).map((mine) => ({ mine })),
  ];
}
