import type { Place, Places } from "../../core/world/places.ts";
import { bareWords } from "./phrase-match.ts";
import { written } from "./plan-reply.ts";

/** "sofa_1: gray fabric sofa". A number or a flag needs its name to mean anything. */
export function placeText({ id, type, properties, aliases }: Place): string {
  const traits = properties.map(({ name, value }) =>
    typeof value === "string" ? value : `${name}=${value}`,
  );
  const names = [bareWords(type).join(" "), ...aliases].join(" or ");
  return `${written(id)}: ${[...traits, names].join(" ")}`;
}

export function positionText({ position }: Pick<Place, "position">): string {
  return position ? ` at ${position.x.toFixed(1)},${position.y.toFixed(1)}` : "";
}

export function roomsOf(places: Places): Place[] {
  return [...places.values()].filter((place) => place.isRoom);
}

export function objectsOf(places: Places): Place[] {
  return [...places.values()].filter((place) => !place.isRoom);
}

/** Every room, with its objects under it. */
export function mapText(places: Places, { positions }: { positions: boolean }): string {
  const linesIn = (roomId: string | undefined): string[] =>
    objectsOf(places)
      .filter((object) => object.roomId === roomId)
      .map((object) => `- ${placeText(object)}${positions ? positionText(object) : ""}`);
  const inRooms = roomsOf(places).flatMap((room) => [`Room ${placeText(room)}`, ...linesIn(room.id)]);
  return ["Map:", ...linesIn(undefined), ...inRooms].join("\n");
}
