import { decisionSettingsSchema } from "../../daemon/core/decision/decision-layer.ts";
import { buildDistanceTable } from "../../daemon/core/planner/distance-table.ts";
import { mapSchema } from "../../daemon/core/world/map-schema.ts";
import { placesOf } from "../../daemon/core/world/places.ts";
import { reassess } from "../../daemon/reader/reassess.ts";
import { scripted } from "./scripted-evidence.ts";

// Room type, then each object's id, type, x, y, properties and aliases.
const ROOMS = {
  lobby: [
    "Lobby",
    ["sofa_l", "sofa", 2, 0, { colour: "navy" }],
    ["armchair_l", "armchair", 3, 0],
    ["coffee_table_l", "coffee_table", 2, 1],
    ["tv_l", "television", 0, 3],
    ["plant_a", "plant", 0, 2.5],
    ["plant_b", "plant", 4, 0],
    ["desk_l", "desk", 1, 1, {}, ["check-in"]],
  ],
  kitchen: [
    "Kitchen",
    ["sink_k", "sink", 8, 0],
    ["fridge_k", "refrigerator", 9, 0],
    ["chair_k1", "chair", 8, 2, { material: "oak" }],
    ["chair_k2", "chair", 9, 2, { material: "plastic" }],
    ["cup_k", "cup", 8.5, 0],
    ["coat_k", "coat", 7, 3],
  ],
  ward_1: [
    "Ward 1",
    ["bed_w1", "bed", 2, 10],
    ["locker_w1", "locker", 3, 10, { owner: "Ines" }],
    ["chair_w1", "chair", 1, 10],
  ],
  ward_2: [
    "Ward 2",
    ["bed_w2", "bed", 12, 10],
    ["locker_w2", "locker", 13, 10],
    ["zimbler_w2", "zimbler", 14, 9],
  ],
  washroom: ["Bathroom", ["sink_b", "sink", 16, 0], ["toilet_b", "toilet", 17, 0]],
  corridor: ["Corridor"],
};

export const clinicMap = {
  rooms: Object.entries(ROOMS).map(([id, [type, ...objects]]) => ({
    id,
    type,
    objects: objects.map(([id]) => id),
  })),
  objects: Object.values(ROOMS).flatMap(([, ...objects]) =>
    objects.map(([id, type, x, y, properties = {}, aliases = []]) => ({
      id,
      type,
      position: { x, y },
      properties: Object.entries(properties).map(([name, value]) => ({ name, value })),
      aliases,
    })),
  ),
};

export function requestOn(map) {
  const places = placesOf(mapSchema.parse(map));
  const settings = decisionSettingsSchema.parse({});
  return { places, distances: buildDistanceTable(places), start: { x: 0, y: 0 }, settings };
}

export const clinic = requestOn(clinicMap);

/** Decides a marked-up line in the clinic. `change` may edit the evidence first. */
export function decideLine(line, { change = () => {}, ...request } = {}) {
  const { text, evidence } = scripted(line);
  change(evidence);
  return reassess({ ...clinic, text, ...request }, evidence);
}
