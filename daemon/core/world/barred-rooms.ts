import type { SemanticMap } from "./map-schema.ts";
import type { Area } from "./zones.ts";

/** A room that no route may cross on its way to another. */
export interface BarredRoom extends Area {
  name: string;
  why: "private" | "closed";
}

/** A room with no outline has no floor to keep out of. */
export function barredRoomsOf(map: SemanticMap, unavailable: string[]): BarredRoom[] {
  return map.rooms.flatMap(({ id, type: name, outline, private: isPrivate }) => {
    const why = unavailable.includes(id) ? "closed" : isPrivate && "private";
    return outline && why ? { id, name, outline, why } : [];
  });
}
