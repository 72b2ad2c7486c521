import {
  crossingsAtY,
  encloses,
  middleOf,
  type Point,
  type Polygon,
  type Pose,
} from "../geometry/geometry.ts";
import type { MapObject, MapRoom, SemanticMap } from "./map-schema.ts";

/** An object or a room: anything that a plan can name. */
export interface Place {
  id: string;
  type: string;
  isRoom: boolean;
  /** The room that holds it; a room's own id for a room. */
  roomId: string | undefined;
  /** Unknown only for a room with no position, outline or objects. */
  position: Point | undefined;
  properties: MapObject["properties"];
  aliases: string[];
  /** Whole phrases that a person confirmed to mean this place. */
  phrases: string[];
  /** Exactly where the robot stands for it. */
  stop_pose?: Pose | undefined;
  /** Of a room. */
  private?: boolean | undefined;
}

export type Places = ReadonlyMap<string, Place>;

export function placesOf(map: SemanticMap): Places {
  const roomIds = new Map(map.rooms.flatMap((room) => room.objects.map((id) => [id, room.id])));
  const places = new Map<string, Place>();
  for (const object of map.objects) {
    places.set(object.id, { phrases: [], ...object, isRoom: false, roomId: roomIds.get(object.id) });
  }
  for (const room of map.rooms) {
    const { id, type, aliases, phrases = [], stop_pose } = room;
    const manners = { ...(stop_pose && { stop_pose }), ...(room.private && { private: true }) };
    const position = roomPosition(room, places);
    places.set(id, {
      id,
      type,
      aliases,
      phrases,
      position,
      isRoom: true,
      roomId: id,
      properties: [],
      ...manners,
    });
  }
  return places;
}

function roomPosition(room: MapRoom, objects: Places): Point | undefined {
  if (room.position) return room.position;
  const points = room.outline ?? room.objects.flatMap((id) => objects.get(id)?.position ?? []);
  if (points.length === 0) return undefined;
  const middle = middleOf(points);
  return room.outline ? ontoFloor(middle, room.outline) : middle;
}

/** The middle of an L-shaped room's corners can lie outside it, or on its inner wall. */
function ontoFloor(middle: Point, outline: Polygon): Point {
  const xs = crossingsAtY(outline, middle.y).sort((a, b) => a - b);
  let best = { x: middle.x, widthM: 0 };
  for (let index = 0; index + 1 < xs.length; index += 2) {
    const [left, right] = xs.slice(index) as [number, number];
    if (right - left > best.widthM) best = { x: (left + right) / 2, widthM: right - left };
  }
  return { x: best.x, y: middle.y };
}

export function roomAt(rooms: readonly MapRoom[], point: Point): MapRoom | undefined {
  return rooms.find(({ outline }) => outline && encloses(outline, point));
}

export function privateRoomsOf(places: Places, placeIds: string[]): string[] {
  const roomIds = new Set(placeIds.flatMap((id) => places.get(id)?.roomId ?? []));
  return [...roomIds].filter((id) => places.get(id)?.private);
}

/** "sofa (Living Room)": how a place is named to a person. */
export function placeLabel(places: Places, id: string): string {
  const place = places.get(id);
  if (!place) return id;
  const room = place.isRoom ? undefined : places.get(place.roomId ?? "");
  return room ? `${place.type} (${room.type})` : place.type;
}
