import type { Instruction } from "../../daemon/evaluation/methods/method.ts";
import { type LoadedMap, prepareMap } from "../../daemon/site/map-file.ts";

/** 36 objects of 15 kinds. A colour follows the colon. */
const ROOMS: Record<string, string[]> = {
  Reception: ["desk:white", "chair:blue", "sofa:green", "plant", "coat_rack", "bin"],
  BringUpSession: ["workbench", "cabinet:red", "cabinet:grey", "chair:black", "sink", "bin"],
  Canteen: ["table:white", "table:brown", "fridge", "coffee_machine", "sink", "chair:yellow"],
  Studio: ["desk:black", "desk:brown", "printer", "whiteboard", "plant", "chair:red"],
  Archive: ["shelf:grey", "shelf:white", "cabinet:black", "table:grey", "bin", "chair:grey"],
  Lounge: ["sofa:brown", "table:black", "plant", "shelf:brown", "bin", "chair:green"],
};

const SENTENCES = [
  "Off you go to the workbench.",
  "whiteboard please",
  "Could you wait by the coffee machine?",
  "I need you at the red cabinet.",
  "Roll over to the green sofa in reception.",
  "Meet me at the printer.",
  "Park next to the sink in the canteen.",
  "Make your way to the archive.",
  "Get yourself to the nearest bin.",
  "Drive to the yellow chair, slowly.",
  "Call at the fridge and then at the printer.",
  "First the coat rack, after that the workbench.",
  "Before the whiteboard, swing by the coffee machine.",
  "Visit the white desk, then the grey shelf, and end up at the fridge.",
  "Stop at the printer, the workbench and the coat rack, in any order.",
  "Start with the brown sofa, carry on to the black desk, then the red cabinet, and last of all the fridge.",
  "Wait at the sofa.",
  "Over to a cabinet in the workshop.",
  "Head for the sink, then the printer.",
  "Roll up to the harpsichord.",
  "Park beside the gubbins.",
  "Come to the fridge in the archive.",
  "Wait by the purple desk.",
  "Sing me a sea shanty.",
];

const EXTRA_NOUNS =
  "crate pallet trolley locker ladder barrel drill lathe kiln easel pump boiler scanner freezer loom".split(
    " ",
  );
const EXTRA_USES = "paint salt wool glass clay rope timber rubber copper".split(" ");
const OBJECTS_PER_ROOM = 6;

function roomWith(type: string, items: string[], roomIndex: number) {
  const id = type.toLowerCase().replace(" ", "_");
  const objects = items.map((item, at) => {
    const [kind, color] = item.split(":");
    return {
      id: `${kind}_${roomIndex * OBJECTS_PER_ROOM + at + 1}`,
      type: kind,
      position: {
        x: 2 + 6 * (roomIndex % 3) + 2 * (at % 3),
        y: 2 + 5 * Math.floor(roomIndex / 3) + 2 * (at % 2),
      },
      properties: color ? [{ name: "color", value: color }] : [],
    };
  });
  return { room: { id, type, objects: objects.map((object) => object.id) }, objects };
}

function mapOf(rooms: ReturnType<typeof roomWith>[], base = { rooms: [], objects: [] }): LoadedMap {
  return prepareMap({
    ...base,
    rooms: [...base.rooms, ...rooms.map(({ room }) => room)],
    objects: [...base.objects, ...rooms.flatMap(({ objects }) => objects)],
  });
}

export function kindCount({ document }: LoadedMap): number {
  return new Set(document.objects.map((object) => object.type)).size;
}

/** The map with ten times the objects and kinds (135 more kinds at most). The new ones are in rooms of their own. */
export function tenTimes(map: LoadedMap): LoadedMap {
  const kinds = EXTRA_USES.flatMap((use) => EXTRA_NOUNS.map((noun) => `${use}_${noun}`)).slice(
    0,
    9 * kindCount(map),
  );
  const items = Array.from({ length: 9 * map.document.objects.length }, (_, at) => kinds[at % kinds.length]);
  const rooms = Array.from({ length: Math.ceil(items.length / OBJECTS_PER_ROOM) }, (_, at) =>
    roomWith(`Annex ${at + 1}`, items.slice(at * OBJECTS_PER_ROOM, (at + 1) * OBJECTS_PER_ROOM), at + 12),
  );
  return mapOf(rooms, map.document);
}

export function builtInInstructions(): Instruction[] {
  const map = mapOf(Object.entries(ROOMS).map(([type, items], at) => roomWith(type, items, at)));
  return SENTENCES.map((query) => ({ query, map, start: { x: 0, y: 0 } }));
}
