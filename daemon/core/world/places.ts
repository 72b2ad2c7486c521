import type { Point } from "./geometry.ts";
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
}

export type Places = ReadonlyMap<string, Place>;

export function placesOf(map: SemanticMap): Places {
  const roomIds = new Map(map.rooms.flatMap((room) => room.objects.map((id) => [id, room.id])));
  const places = new Map<string, Place>();
  for (const object of map.objects) {
    places.set(object.id, { ...object, isRoom: false, roomId: roomIds.get(object.id) });
  }
  for (const room of map.rooms) {
    const { id, type, aliases } = room;
    const position = roomPosition(room, places);
    places.set(id, { id, type, aliases, position, isRoom: true, roomId: id, properties: [] });
  }
  return places;
}

function roomPosition(room: MapRoom, objects: Places): Point | undefined {
  if (room.position) return room.position;
  const points = room.outline ?? room.objects.flatMap((id) => objects.get(id)?.position ?? []);
  if (points.length === 0) return undefined;
  return {
    x: points.reduce((sum, point) => sum + point.x, 0) / points.length,
    y: points.reduce((sum, point) => sum + point.y, 0) / points.length,
  };
}
