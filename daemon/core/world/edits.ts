// Imports no zod at run time, so that a web page can bundle it.

import { encloses, type Point } from "../geometry/geometry.ts";
import type { MapEdit } from "./edit-schema.ts";
import type { MapObject, MapRoom, SemanticMap } from "./map-schema.ts";
import { type FlatOutline, flatOutlinesOf, flatProblem, LEAST_WIDTH_M } from "./outlines.ts";

/** An edit that does not fit the map that it was given. */
export class EditError extends Error {}

type Edit<Op extends MapEdit["op"]> = MapEdit & { op: Op };
export type Among = Edit<"remove">["among"];

const NOUNS = { places: "room or object", zones: "zone", walls: "wall" } as const;

export function itemsOf(map: SemanticMap, among: Among): { id: string }[] {
  return among === "places" ? [...map.rooms, ...map.objects] : (map[among] ?? []);
}

/** Without regard to case, spacing or the way an accent was typed. */
export function sameName(a: string, b: string): boolean {
  const plain = (text: string): string =>
    text
      .normalize("NFC")
      .toLowerCase()
      .replace(/[\s_]+/g, " ")
      .trim();
  return plain(a) === plain(b);
}

/** "Dining Table" gives dining_table, or dining_table_2 if that is taken. */
export function unusedId(name: string, taken: readonly { id: string }[]): string {
  const words = name
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  const stem = words?.join("_") ?? "place";
  const ids = new Set(taken.map((item) => item.id));
  let id = stem;
  for (let number = 2; ids.has(id); number++) id = `${stem}_${number}`;
  return id;
}

/** Those that a new place may not have. */
export function takenPlaceIds(map: SemanticMap): { id: string }[] {
  return [...itemsOf(map, "places"), ...(map.retired_ids ?? []).map((id) => ({ id }))];
}

export function roomsAround(map: SemanticMap, point: Point): MapRoom[] {
  return map.rooms.filter((room) => room.outline && encloses(room.outline, point));
}

function find<Item extends { id: string }>(items: Item[], id: string, noun: string): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (item) return item;
  throw new EditError(`The map has no ${noun} with the id "${id}".`);
}

function placeIn(map: SemanticMap, id: string): MapRoom | MapObject {
  return find([...map.rooms, ...map.objects], id, NOUNS.places);
}

function leaveRooms(map: SemanticMap, objectId: string): void {
  for (const room of map.rooms) room.objects = room.objects.filter((id) => id !== objectId);
}

/** An object stays in its room while it is inside the outline, or where no outline says otherwise. */
function house(map: SemanticMap, object: MapObject, roomId: string | undefined): void {
  const present = map.rooms.find((room) => room.objects.includes(object.id));
  const around = roomsAround(map, object.position);
  const stays = present && (present.outline ? around.includes(present) : around.length === 0);
  const room = roomId === undefined ? (stays ? present : around[0]) : find(map.rooms, roomId, "room");
  if (room === present) return;
  leaveRooms(map, object.id);
  room?.objects.push(object.id);
}

function addObject(map: SemanticMap, { name, position, properties, roomId }: Edit<"add-object">): string {
  const object = {
    id: unusedId(name, takenPlaceIds(map)),
    type: name,
    position,
    properties,
    aliases: [],
  };
  map.objects.push(object);
  house(map, object, roomId);
  return object.id;
}

/** It takes in the objects inside its outline that have no room yet. */
function addRoom(map: SemanticMap, { name, position, outline }: Edit<"add-room">): string {
  const housed = new Set(map.rooms.flatMap((room) => room.objects));
  const objects = map.objects
    .filter((object) => !housed.has(object.id) && outline && encloses(outline, object.position))
    .map((object) => object.id);
  const id = unusedId(name, takenPlaceIds(map));
  map.rooms.push({ id, type: name, objects, position, outline, aliases: [] });
  return id;
}

function checkUnused(map: SemanticMap, among: Among, id: string): void {
  if (itemsOf(map, among).some((item) => item.id === id)) {
    throw new EditError(`The map already has a ${NOUNS[among]} "${id}".`);
  }
}

function move(map: SemanticMap, { id, position, roomId }: Edit<"move">): string {
  const place = placeIn(map, id);
  const { stop_pose: pose, position: from = position } = place;
  if (pose) place.stop_pose = { ...pose, x: pose.x + position.x - from.x, y: pose.y + position.y - from.y };
  place.position = position;
  if ("properties" in place) house(map, place, roomId);
  return id;
}

function setManners(map: SemanticMap, { id, private: isPrivate, stopPose }: Edit<"set">): string {
  if (stopPose !== undefined) placeIn(map, id).stop_pose = stopPose ?? undefined;
  if (isPrivate === undefined) return id;
  const room = find(map.rooms, id, "room");
  if (isPrivate && !room.outline) throw new EditError(`"${id}" needs an outline before it can be private.`);
  room.private = isPrivate || undefined;
  return id;
}

/** A sentence can name a place by its id's words too, so the id follows the name unless it is to be kept. */
function rename(map: SemanticMap, { among, id, name, keepId }: Edit<"rename">): string {
  if (among !== "places") {
    if (name !== id) checkUnused(map, among, name);
    find(itemsOf(map, among), id, NOUNS[among]).id = name;
    return name;
  }
  const place = placeIn(map, id);
  const others = itemsOf(map, among).filter((other) => other !== place);
  place.type = name;
  place.id = keepId ? id : unusedId(name, others);
  for (const room of map.rooms) room.objects = room.objects.map((held) => (held === id ? place.id : held));
  return place.id;
}

/** A room's objects stay on the map. */
function remove(map: SemanticMap, { among, id }: Edit<"remove">): string {
  const item = find(itemsOf(map, among), id, NOUNS[among]);
  const lists: { id: string }[][] = [map.rooms, map.objects, map.zones ?? [], map.walls ?? []];
  for (const list of lists) if (list.includes(item)) list.splice(list.indexOf(item), 1);
  if (among === "places") leaveRooms(map, id);
  return id;
}

type WordingEdit = Edit<`${"add" | "remove"}-${"alias" | "phrase"}`>;

function reword(map: SemanticMap, { op, id, text }: WordingEdit): string {
  const place = placeIn(map, id);
  const [verb, noun] = op.split("-");
  const texts = noun === "alias" ? place.aliases : (place.phrases ?? []);
  const others = texts.filter((other) => !sameName(other, text));
  const isKnown = others.length < texts.length;
  if (verb === "remove" && !isKnown) throw new EditError(`"${id}" has no ${noun} "${text}".`);
  const next = verb === "remove" ? others : isKnown ? texts : [...texts, text];
  if (noun === "alias") place.aliases = next;
  else place.phrases = next.length > 0 ? next : undefined;
  return id;
}

function change(map: SemanticMap, edit: Exclude<MapEdit, { op: "replace" }>): string {
  switch (edit.op) {
    case "add-object":
      return addObject(map, edit);
    case "add-room":
      return addRoom(map, edit);
    case "add-zone":
      checkUnused(map, "zones", edit.zone.id);
      map.zones = [...(map.zones ?? []), edit.zone];
      return edit.zone.id;
    case "add-wall":
      checkUnused(map, "walls", edit.wall.id);
      map.walls = [...(map.walls ?? []), edit.wall];
      return edit.wall.id;
    case "move":
      return move(map, edit);
    case "set":
      return setManners(map, edit);
    case "rename":
      return rename(map, edit);
    case "remove":
      return remove(map, edit);
    default:
      return reword(map, edit);
  }
}

/** One that the map already had may stay, so that it does not stand in the way of other edits. */
function checkAreas(before: SemanticMap, after: SemanticMap): void {
  const keyOf = ({ noun, outline }: FlatOutline): string =>
    [noun, ...outline.flatMap(({ x, y }) => [x, y])].join();
  const old = new Set(flatOutlinesOf(before).map(keyOf));
  const flat = flatOutlinesOf(after).find((found) => !old.has(keyOf(found)));
  if (!flat) return;
  throw new EditError(
    `The edit is refused: ${flatProblem(flat)}. Make it over ${LEAST_WIDTH_M * 100} cm wide, or draw a wall.`,
  );
}

function withRetiredIds(before: SemanticMap, { retired_ids: _given, ...after }: SemanticMap): SemanticMap {
  const inUse = new Set(itemsOf(after, "places").map(({ id }) => id));
  const retired = [...new Set(takenPlaceIds(before).map(({ id }) => id))].filter((id) => !inUse.has(id));
  return retired.length > 0 ? { ...after, retired_ids: retired.sort() } : after;
}

/** Gives a new map, and the id that the edited thing has in it. */
export function applyEdit(before: SemanticMap, edit: MapEdit): { map: SemanticMap; id: string | undefined } {
  const map = edit.op === "replace" ? edit.document : structuredClone(before);
  const id = edit.op === "replace" ? undefined : change(map, edit);
  checkAreas(before, map);
  return { map: withRetiredIds(before, map), id };
}
