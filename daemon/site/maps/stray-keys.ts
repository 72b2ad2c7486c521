// A map may hold a site's own notes. Keys that were probably meant for Surefoot are warned of by name.
import { editDistance } from "../../core/language/names.ts";
import { MAP_KEYS, objectSchema, roomSchema } from "../../core/world/map-schema.ts";

type Fields = Record<string, unknown>;
type Level = "map" | "rooms" | "objects";

const KNOWN: Record<Level, string[]> = {
  map: MAP_KEYS,
  rooms: Object.keys(roomSchema.shape),
  objects: Object.keys(objectSchema.shape),
};

/** Zones and walls inside a place are read, and have warnings of their own. */
export const NESTED_LISTS = ["zones", "walls"] as const;

const ZONE_HINT = 'a keep-out or speed zone goes under "zones" at the top of the map';
const FORBIDDING = /^nogo|keepout|forbid|restrict|avoid|offlimit|noentry|exclusion/;
/** These are ordinary words in a note, unless they hold a list or an object. */
const BARRIER = /zone|wall|mask|obstacle|barrier|hazard|blocked/;

/** Other words for what a map has, in any place, and where it is read. */
const HINTS: [RegExp, string][] = [
  [/^(max)?speed(limit)?(mps)?$/, ZONE_HINT],
  [/^(outline|polygon|boundary|corners|vertices)s?$/, 'only a room or a zone has an "outline"'],
  [
    /^(alias(es)?|synonyms?|nicknames?|othernames)$/,
    'other names go in the "aliases" of a room or an object',
  ],
  [/^phrases?$/, 'phrases go in the "phrases" of a room or an object'],
  [/^(room(id)?|objects?)$/, 'a room lists the ids of its "objects"'],
  [/^(rooms|floorplan|speedmask(scale)?)$/, "it goes at the top of the map"],
];

function plain(key: string): string {
  return key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function isMisspelling(key: string, known: string): boolean {
  const [typed, meant] = [plain(key), plain(known)];
  const slips = meant.length < 5 ? 0 : meant.length < 9 ? 1 : 2;
  return Math.abs(typed.length - meant.length) <= slips && editDistance(typed, meant) <= slips;
}

function holdsOutline(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  const isPoint = (item: unknown): boolean => item instanceof Object && "x" in item && "y" in item;
  const isOutline = Array.isArray(value) && value.length >= 3 && value.every(isPoint);
  return isOutline || Object.values(value).some(holdsOutline);
}

function hintFor(key: string, value: unknown, level: Level): string | undefined {
  const meant = KNOWN[level].find((known) => isMisspelling(key, known));
  if (meant) return `did you mean "${meant}"?`;
  const word = plain(key);
  const hint = HINTS.find(([sign]) => sign.test(word))?.[1];
  const isBarrier = FORBIDDING.test(word) || (BARRIER.test(word) && value instanceof Object);
  return hint ?? (isBarrier || holdsOutline(value) ? ZONE_HINT : undefined);
}

function strayIn(fields: Fields, level: Level, where: string): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const isNested = NESTED_LISTS.some((list) => list === key) && Array.isArray(value);
    const hint = KNOWN[level].includes(key) || isNested ? undefined : hintFor(key, value, level);
    return hint ? `the key "${key}" ${where} is ignored (${hint})` : [];
  });
}

/** A valid map as its file has it, with the keys that its schema drops. */
export type RawMap = Fields & Record<"rooms" | "objects", (Fields & { id: string })[]>;

export function strayKeyWarnings(map: RawMap): string[] {
  return [
    ...strayIn(map, "map", "at the top of the map"),
    ...map.rooms.flatMap((room) => strayIn(room, "rooms", `in the room "${room.id}"`)),
    ...map.objects.flatMap((object) => strayIn(object, "objects", `in the object "${object.id}"`)),
  ];
}
