import type { Point } from "../../core/geometry/geometry.ts";
import type { MapEditInput } from "../../core/world/edit-schema.ts";
import { InputError } from "../../platform/input-error.ts";
import { type LoadedMap, loadMap } from "../../site/map-file.ts";
import { defineCommand, type Values } from "../command.ts";
import { KINDS_NOTE, type Kind, parseSubject, type Subject } from "../map-subject.ts";
import { EDIT_OPTIONS, idNamed, mapTarget, parseAmount, parsePoint, saveAndReload } from "../map-target.ts";

const DETAILS = {
  at: { value: "X,Y", help: "an object's position, or where to stop in a room" },
  room: { value: "ROOM", help: "an object's room; by default, the one whose outline holds it" },
  properties: { value: "LIST", help: 'an object\'s, as "color=red,material=wood"' },
  outline: {
    value: "POINTS",
    help: "a room's or a zone's corners, as \"0,0 4,0 4,3\"; two make a rectangle",
  },
  "max-speed": { value: "MPS", help: "makes a speed zone; without it a zone is a keep-out" },
  line: { value: "POINTS", help: "a wall's ends and bends" },
  thickness: { value: "M", help: "a wall's; by default 0.1" },
  glass: { help: "a wall that a lidar sees through" },
} as const;

type Details = Values<typeof DETAILS>;

const TAKEN_BY: Record<Kind, (keyof Details)[]> = {
  object: ["at", "room", "properties"],
  room: ["at", "outline"],
  zone: ["outline", "max-speed"],
  wall: ["line", "thickness", "glass"],
  alias: [],
  phrase: [],
};

function parsePoints(option: string, text: string): Point[] {
  const pairs = text
    .replace(/\s*,\s*/g, ",")
    .trim()
    .split(/[\s;]+/);
  return pairs.map((pair) => parsePoint(option, pair));
}

function parseOutline(text: string): Point[] {
  const points = parsePoints("outline", text);
  const [a, b] = points;
  return a && b && points.length === 2 ? [a, { x: b.x, y: a.y }, b, { x: a.x, y: b.y }] : points;
}

function parseProperties(text: string): { name: string; value: string }[] {
  return text.split(",").map((pair) => {
    const [name, value, extra] = pair.split("=").map((part) => part.trim());
    if (name && value && extra === undefined) return { name, value };
    throw new InputError(`--properties takes NAME=VALUE pairs, not "${pair}".`);
  });
}

function editFor(
  map: LoadedMap,
  { kind, placeId, names: [name = ""] }: Subject,
  details: Details,
): MapEditInput {
  const optional = <Value>(text: string | undefined, parse: (text: string) => Value): Value | undefined =>
    text === undefined ? undefined : parse(text);
  const needed = (option: "at" | "outline" | "line"): string => {
    if (details[option] !== undefined) return details[option];
    throw new InputError(`The ${kind} needs --${option} ${DETAILS[option].value}.`);
  };
  switch (kind) {
    case "object": {
      const roomId = optional(details.room, (room) => idNamed(map, room, "room"));
      const properties = optional(details.properties, parseProperties);
      return { op: "add-object", name, position: parsePoint("at", needed("at")), roomId, properties };
    }
    case "room": {
      const position = optional(details.at, (at) => parsePoint("at", at));
      return { op: "add-room", name, position, outline: optional(details.outline, parseOutline) };
    }
    case "zone": {
      const area = { id: name, outline: parseOutline(needed("outline")) };
      const max_speed_mps = optional(details["max-speed"], (speed) => parseAmount("max-speed", speed));
      const zone = max_speed_mps ? { kind: "speed" as const, max_speed_mps } : { kind: "keepout" as const };
      return { op: "add-zone", zone: { ...area, ...zone } };
    }
    case "wall": {
      const thickness_m = optional(details.thickness, (thickness) => parseAmount("thickness", thickness));
      const points = parsePoints("line", needed("line"));
      return { op: "add-wall", wall: { id: name, points, thickness_m, glass: details.glass } };
    }
    default:
      return { op: `add-${kind}`, id: placeId, text: name };
  }
}

export const command = defineCommand({
  operands: "KIND [PLACE] NAME",
  count: [2, Infinity],
  options: { ...DETAILS, ...EDIT_OPTIONS },
  notes: [KINDS_NOTE],
  example: 'surefoot map add zone stairs --outline "4,0 5,1"',
  async run(options, words) {
    const target = mapTarget(options.map, options.config);
    const before = loadMap(target.file);
    const subject = parseSubject(before, words, "NAME");
    const { kind, names } = subject;
    const stray = Object.keys(options).find(
      (key) => key in DETAILS && !TAKEN_BY[kind].some((taken) => taken === key),
    );
    if (stray) throw new InputError(`--${stray} does not apply to this ${kind}.`);
    const summary = (id: string): string => `Added the ${kind} "${names[0]}" [${id}].`;
    return saveAndReload(target, {
      edits: [editFor(before, subject, options)],
      before,
      json: options.json,
      summary,
    });
  },
});
