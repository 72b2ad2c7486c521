// Places, rooms, zones and walls, seen alike.

import { encloses, type Point } from "../../core/geometry/geometry.ts";
import type { Among } from "../../core/world/edits.ts";
import type { MapObject, MapRoom, SemanticMap, Wall, Zone } from "../../core/world/map-schema.ts";

export type Item = { among: Among; id: string; name: string; points: Point[] } & (
  | { kind: "place"; part: MapObject }
  | { kind: "room"; part: MapRoom }
  | { kind: "keepout" | "speed"; part: Zone }
  | { kind: "wall"; part: Wall }
);

export const KIND_NAMES: Record<Item["kind"], string> = {
  place: "place",
  room: "room",
  keepout: "keep-out zone",
  speed: "slow zone",
  wall: "wall",
};

/** Smaller kinds first, which is also the order in which a tap looks for them. */
export function itemsIn({ objects, rooms, zones = [], walls = [] }: SemanticMap): Item[] {
  const asPlace = ({ id, type }: MapObject | MapRoom) => ({ among: "places", id, name: type }) as const;
  return [
    ...objects.map((part): Item => ({ ...asPlace(part), kind: "place", part, points: [part.position] })),
    ...walls.map(
      (part): Item => ({
        among: "walls",
        id: part.id,
        name: part.id,
        kind: "wall",
        part,
        points: part.points,
      }),
    ),
    ...zones.map(
      (part): Item => ({
        among: "zones",
        id: part.id,
        name: part.id,
        kind: part.kind,
        part,
        points: part.outline,
      }),
    ),
    ...rooms.map((part): Item => {
      return {
        ...asPlace(part),
        kind: "room",
        part,
        points: part.outline ?? (part.position ? [part.position] : []),
      };
    }),
  ];
}

export function isArea({ kind, points }: Pick<Item, "kind" | "points">): boolean {
  return kind !== "wall" && points.length > 2;
}

export function withFields<Part extends Item["part"]>(
  map: SemanticMap,
  part: Part,
  fields: Partial<Part>,
): SemanticMap {
  const swap = <Other>(other: Other): Other =>
    (other as unknown) === part ? { ...other, ...fields } : other;
  const { rooms, objects, zones, walls } = map;
  return {
    rooms: rooms.map(swap),
    objects: objects.map(swap),
    zones: zones?.map(swap),
    walls: walls?.map(swap),
  };
}

/** The room gains the homeless places that its new outline takes in, and loses those that it leaves out. */
export function withOutline(map: SemanticMap, room: MapRoom, outline: Point[]): SemanticMap {
  const housed = new Set(map.rooms.flatMap((other) => other.objects));
  const belongs = ({ id, position }: MapObject): boolean =>
    room.objects.includes(id)
      ? encloses(outline, position) || !encloses(room.outline ?? [], position)
      : encloses(outline, position) && !housed.has(id);
  return withFields(map, room, { outline, objects: map.objects.filter(belongs).map(({ id }) => id) });
}
