// A flat of drawn walls: three rooms in a row along the south, and a corridor along the north.
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { box } from "../../support/home.ts";

export const wall = (id: string, ...xys: number[]) => ({
  id,
  points: xys.flatMap((x, index) => (index % 2 === 0 ? [{ x, y: xys[index + 1] }] : [])),
});
export const thing = (id: string, x: number, y: number) => ({ id, type: id, position: { x, y } });

const WALLS = [
  wall("outside", 0, 0, 9, 0, 9, 6, 0, 6, 0, 0),
  wall("west, with a door from y 0.5 to 1.5", 3, 1.5, 3, 4),
  wall("west stub", 3, 0, 3, 0.5),
  wall("east, with a door from y 0.5 to 1.5", 6, 1.5, 6, 4),
  wall("east stub", 6, 0, 6, 0.5),
  wall("corridor, with a door at each end", 1.2, 4, 7.8, 4),
];

export const SHUT_EAST = [wall("east door", 6, 0.5, 6, 1.5), wall("corridor door", 7.8, 4, 9, 4)];

export function flatValue({ walls = [], objects = [], zones = [] } = {}) {
  return {
    rooms: [
      { id: "study", type: "Study", outline: box(0, 0, 3, 4), objects: ["desk"] },
      { id: "kitchen", type: "Kitchen", outline: box(3, 0, 6, 4), objects: ["fridge"] },
      { id: "bedroom", type: "Bedroom", outline: box(6, 0, 9, 4), objects: ["bed"] },
    ],
    objects: [thing("desk", 0.5, 3), thing("fridge", 3.2, 3), thing("bed", 8, 1), ...objects],
    walls: [...WALLS, ...walls],
    zones,
  };
}

export const flat = (changes = {}) => prepareMap(flatValue(changes));
