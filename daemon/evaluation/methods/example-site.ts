import type { MapObject } from "../../core/world/map-schema.ts";
import { prepareMap } from "../../site/map-file.ts";

function thing(id: string, x: number, y: number, color: string): Omit<MapObject, "aliases"> {
  const type = id.replace(/_\d$/, "");
  return { id, type, position: { x, y }, properties: [{ name: "color", value: color }] };
}

/** The site of the prompts' worked examples. A small model cannot follow a format that it is only told of. */
export const EXAMPLE_MAP = prepareMap({
  rooms: [
    { id: "barn", type: "Barn", objects: ["tractor_1", "barrel_1"] },
    { id: "yard", type: "Yard", objects: ["pump_1", "barrel_2"] },
  ],
  objects: [
    thing("tractor_1", 1, 2, "green"),
    thing("barrel_1", 2, 1, "red"),
    thing("pump_1", 6, 3, "black"),
    thing("barrel_2", 8, 1, "blue"),
  ],
});

export const EXAMPLE_START = { x: 0, y: 0 };

export const EXAMPLES = {
  oneStop: "Drive over to the tractor.",
  ambiguous: "Wait by the barrel.",
  absent: "Look for the canoe.",
  conflicting: "Roll up to the pump in the barn.",
  twoStops: "Call at the blue barrel, then at the pump.",
};
