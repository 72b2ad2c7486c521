// Makes a draft's changes again on a map that someone else has saved. In doubt both are kept, and it says so.
import type { Renaming } from "../../core/world/edit-schema.ts";
import { roomsAround, takenPlaceIds, unusedId } from "../../core/world/edits.ts";
import type { MapObject, MapRoom, SemanticMap, Wall, Zone } from "../../core/world/map-schema.ts";
import { type Item, KIND_NAMES } from "./items.ts";
import {
  type Edited,
  fieldsOf,
  isSame,
  isUnchanged,
  keyOf,
  type Lineage,
  lineagesOf,
  type Version,
} from "./lineage.ts";

export interface Merged extends Required<Edited> {
  /** What the person must be told. */
  clashes: string[];
  /** By `keyOf` an item of the draft, the id that it now has. */
  newIds: Map<string, string>;
}

type Fields = Record<string, unknown>;

/** An item of the merged map, and where it came from. */
interface Survivor extends Lineage {
  fields: Fields;
}

function titleOf({ kind, name }: Item): string {
  return `the ${KIND_NAMES[kind]} "${name}"`;
}

function mergeWords(old: string[] = [], mine: string[] = [], theirs: string[] = []): string[] {
  const kept = theirs.filter((word) => mine.includes(word) || !old.includes(word));
  return [...new Set([...kept, ...mine.filter((word) => !old.includes(word))])];
}

/** Where both changed a field, mine stands. */
function mergeFields(old: Fields, mine: Fields, theirs: Fields): { fields: Fields; contested: string[] } {
  const [fields, contested] = [{ ...theirs }, [] as string[]];
  for (const key of Object.keys({ ...theirs, ...mine })) {
    if (isSame(mine[key], old[key]) || isSame(mine[key], theirs[key])) continue;
    if (key === "aliases" || key === "phrases") {
      fields[key] = mergeWords(...[old, mine, theirs].map((side) => side[key] as string[] | undefined));
      continue;
    }
    if (!isSame(theirs[key], old[key])) contested.push(key);
    fields[key] = mine[key];
  }
  return { fields, contested };
}

function survivorsOf(lineage: Lineage, tell: (clash: string) => void): Survivor[] {
  const { old, mine, theirs, isEcho } = lineage;
  if (old && mine && theirs) {
    const { fields, contested } = mergeFields(fieldsOf(old), fieldsOf(mine), fieldsOf(theirs));
    const isOtherKind = mine.kind !== theirs.kind && !isUnchanged(old, mine) && !isUnchanged(old, theirs);
    // Either outline or limit may be the one that keeps the robot safe.
    if (isOtherKind || (mine.among !== "places" && contested.some((key) => key !== "id"))) {
      tell(`Someone else also changed ${titleOf(mine)}. Both versions are kept.`);
      return [
        { theirs, fields: fieldsOf(theirs) },
        { old, mine, fields: fieldsOf(mine) },
      ];
    }
    if (contested.length > 0)
      tell(`Someone else also changed ${titleOf(mine)}. Where the two differ, your change stands.`);
    return [{ ...lineage, fields }];
  }
  const left = mine ?? theirs;
  if (!left) return [];
  const isOwnRemoval = isEcho && left === mine;
  if (old && !isOwnRemoval) {
    if (isUnchanged(old, left)) return [];
    const [who, what] = left === mine ? ["removed", "changed"] : ["changed", "removed"];
    tell(`Someone else ${who} ${titleOf(left)}, which you ${what}. It is kept.`);
  }
  return [{ ...lineage, fields: fieldsOf(left) }];
}

function versionOf({ mine, theirs }: Lineage): Version {
  return (mine ?? theirs) as Version;
}

/** What is saved keeps its id, since others may hold it by now. */
function settleIds(
  survivors: Survivor[],
  base: SemanticMap,
  saved: SemanticMap,
  tell: (clash: string) => void,
): void {
  const idOf = ({ fields }: Survivor): string => fields.id as string;
  const isSaved = (survivor: Survivor): boolean => survivor.theirs?.id === idOf(survivor);
  for (const among of ["places", "zones", "walls"] as const) {
    const alike = survivors.filter((survivor) => versionOf(survivor).among === among);
    const inUse = new Set(alike.filter(isSaved).map(idOf));
    const past = among === "places" ? takenPlaceIds(saved) : [];
    for (const survivor of alike.filter((other) => !isSaved(other))) {
      const [id, item] = [idOf(survivor), versionOf(survivor)];
      if (among === "places" && inUse.has(id) && survivor.old?.id !== id)
        tell(`Someone else also used the name of ${titleOf(item)}. Both are kept.`);
      // One whose id was retired before is not new: an earlier merge kept it from being removed.
      const isNew = !survivor.old && !base.retired_ids?.includes(id);
      if (inUse.has(id) || (isNew && past.some((other) => other.id === id))) {
        const taken = [...past, ...alike.map((other) => ({ id: idOf(other) }))];
        survivor.fields.id = unusedId(among === "places" ? item.name : id.replace(/_\d+$/, ""), taken);
      }
      inUse.add(idOf(survivor));
    }
  }
}

function assemble(survivors: Survivor[]): SemanticMap {
  const ofKind = (...kinds: Item["kind"][]): Survivor[] =>
    survivors.filter((survivor) => kinds.includes(versionOf(survivor).kind));
  const partsOf = <Part>(some: Survivor[]): Part[] => some.map(({ fields }) => fields as Part);
  const [rooms, places] = [ofKind("room"), ofKind("place")];
  const map: SemanticMap = {
    rooms: partsOf<MapRoom>(rooms).map((room) => ({ ...room, objects: [] })),
    objects: partsOf<MapObject>(places),
    zones: partsOf<Zone>(ofKind("keepout", "speed")),
    walls: partsOf<Wall>(ofKind("wall")),
  };
  const roomOf = (place: Survivor, side: "old" | "mine" | "theirs"): MapRoom | undefined => {
    const id = place[side]?.roomId;
    return id === undefined ? undefined : map.rooms[rooms.findIndex((room) => room[side]?.id === id)];
  };
  for (const [index, place] of places.entries()) {
    const { id, position } = map.objects[index] as MapObject;
    const isMine = place.mine && (!place.theirs || roomOf(place, "mine") !== roomOf(place, "old"));
    const side = isMine ? "mine" : "theirs";
    // Whoever put it here could not see a room that the other was drawing round it.
    const isPutHere = !isSame(place.old?.points, [position]);
    const unseen = isPutHere
      ? roomsAround(map, position).find((room) => {
          const seen =
            rooms[map.rooms.indexOf(room)]?.[isSame(place.mine?.points, [position]) ? "mine" : "theirs"];
          return !isSame(seen?.points, room.outline);
        })
      : undefined;
    (roomOf(place, side) ?? unseen)?.objects.push(id);
  }
  // The file's own order, so that an untouched room is not written again.
  for (const [index, room] of map.rooms.entries()) {
    const { theirs } = rooms[index] as Survivor;
    const listed = theirs?.kind === "room" ? theirs.part.objects : [];
    room.objects = [...new Set([...listed.filter((id) => room.objects.includes(id)), ...room.objects])];
  }
  return map;
}

/** `sent` are the drafts whose saves have had no answer. */
export function merge(base: SemanticMap, draft: Edited, saved: SemanticMap, sent: Edited[] = []): Merged {
  const clashes: string[] = [];
  const tell = (clash: string): void => void clashes.push(clash);
  const survivors = lineagesOf(base, draft, saved, sent).flatMap((lineage) => survivorsOf(lineage, tell));
  settleIds(survivors, base, saved, tell);
  const renamed = survivors.flatMap(({ theirs, fields }): Renaming[] =>
    theirs && theirs.id !== fields.id
      ? [{ among: theirs.among, from: theirs.id, to: fields.id as string }]
      : [],
  );
  const newIds = new Map(
    survivors.flatMap(({ mine, fields }) => (mine ? [[keyOf(mine), fields.id as string]] : [])),
  );
  return { document: assemble(survivors), renamed, clashes, newIds };
}
