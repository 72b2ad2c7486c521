import type { Point } from "../../core/geometry/geometry.ts";
import type { Origin } from "../../core/planner/distance-table.ts";
import { nearestFirst } from "../../core/planner/visiting-order.ts";
import type { Place } from "../../core/world/places.ts";
import type { LoadedMap } from "../../site/map-file.ts";
import { objectsOf, placeText, positionText, roomsOf } from "./map-text.ts";
import { bareWords, isFormOf } from "./phrase-match.ts";
import { idsIn, written } from "./plan-reply.ts";

export type ToolName = "find" | "distance" | "order";

/** How each tool is told to the model, and the GBNF of its arguments. */
export const TOOLS: Record<ToolName, { help: string; argumentRule: string }> = {
  find: {
    help: "find(words): the objects with that kind, property and room",
    argumentRule: String.raw`[^()\n ] [^()\n]{0,39}`,
  },
  distance: {
    help: "distance(ID, ID): metres between two places; the first may be robot",
    argumentRule: '("robot" | id) ", " id',
  },
  order: { help: "order(ID, ID, ...): those stops, nearest first", argumentRule: "ids" },
};

const MAX_OBJECTS_LISTED = 12;
const FILLER = new Set(["a", "an", "the", "in", "of", "with"]);

/** Answers one instruction's tool calls, and remembers which ids the model has been shown. */
export class MapTools {
  readonly #map: LoadedMap;
  readonly #start: Point;
  readonly #shown: Set<string>;

  constructor(map: LoadedMap, start: Point) {
    this.#map = map;
    this.#start = start;
    this.#shown = new Set(roomsOf(map.places).map((room) => room.id));
  }

  shownIds(): string[] {
    return [...this.#shown];
  }

  /** Undefined where the text is not a call. */
  run(call: string): string | undefined {
    const [, tool, argument = ""] = /^(\w+)\((.*)\)$/s.exec(call) ?? [];
    if (tool === "find") return this.#find(argument);
    if (tool === "distance") return this.#distance(idsIn(argument));
    if (tool === "order") return this.#order(idsIn(argument));
    return undefined;
  }

  #find(text: string): string {
    const wanted = bareWords(text).filter((word) => !FILLER.has(word));
    const found = objectsOf(this.#map.places).filter((object) => {
      const known = this.#wordsFor(object);
      return wanted.length > 0 && wanted.every((said) => known.some((word) => isFormOf(said, word)));
    });
    const lines = found.slice(0, MAX_OBJECTS_LISTED).map((object) => {
      this.#shown.add(object.id);
      return `${placeText(object)}${object.roomId ? ` in ${written(object.roomId)}` : ""}${positionText(object)}`;
    });
    if (found.length > lines.length) lines.push(`and ${found.length - lines.length} more`);
    return lines.join("\n") || "nothing found";
  }

  #wordsFor(object: Place): string[] {
    const room = this.#map.places.get(object.roomId ?? "");
    const roomNames = room ? [room.id, room.type, ...room.aliases] : [];
    const traits = object.properties.flatMap(({ name, value }) => [name, String(value)]);
    // The number in an id is no description: "bedroom 1" must not find Bedroom 2's bed_1.
    const idWords = bareWords(object.id).filter((word) => !/^\d+$/.test(word));
    return [...idWords, ...[object.type, ...object.aliases, ...traits, ...roomNames].flatMap(bareWords)];
  }

  #distance([fromId = "", toId = ""]: string[]): string {
    const from: Origin = fromId === "robot" ? this.#start : fromId;
    const distanceM = this.#map.distances.distanceM(from, toId);
    return Number.isFinite(distanceM) ? `${distanceM.toFixed(1)} m` : "unknown";
  }

  #order(ids: string[]): string {
    const members = ids.map((id) => () => id);
    return nearestFirst(members, this.#start, this.#map.distances).map(written).join(", ");
  }
}
