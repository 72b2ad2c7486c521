import { encloses } from "../../core/geometry/geometry.ts";
import { roomsAround } from "../../core/world/edits.ts";
import { toGrid } from "../../core/world/grid.ts";
import type { Place } from "../../core/world/places.ts";
import type { LoadedMap } from "../map-file.ts";
import { type Fit, unreachablePlaces } from "../tables/floors.ts";

function roomProblems({ id, isRoom, roomId, position }: Place, { document }: LoadedMap): string[] {
  if (!position) return [`the room "${id}" has no position, outline or objects, so it cannot be driven to`];
  if (isRoom) return [];
  const around = roomsAround(document, position).map((room) => room.id);
  const outlines = around.map((room) => `"${room}"`).join(" and ");
  if (roomId === undefined && document.rooms.length > 0) {
    return [`"${id}" is in no room${outlines && `, though it lies inside ${outlines}`}`];
  }
  if (around.length > 1) return [`"${id}" lies inside more than one room: ${outlines}`];
  const isAstray = around.length === 1 && around[0] !== roomId;
  return isAstray ? [`"${id}" is listed in "${roomId}", but lies inside ${outlines}`] : [];
}

function offThePlan({ id, position }: Place, { grid }: LoadedMap): string[] {
  if (!grid || !position) return [];
  const { x, y } = toGrid(grid, position);
  return x >= 0 && y >= 0 && x <= grid.columns && y <= grid.rows
    ? []
    : [`"${id}" lies outside the floor plan`];
}

/** On open floor only a keep-out zone can stand in the way. */
function keptOut({ document, places }: LoadedMap, { zones = [] }: Fit): string[] {
  const keepOut = [...(document.zones ?? []), ...zones].filter((zone) => zone.kind === "keepout");
  return [...places.values()].flatMap(({ id, position }) => {
    const zone = position && keepOut.find(({ outline }) => encloses(outline, position));
    return zone ? `"${id}" lies in the keep-out zone "${zone.id}", so it may be unreachable` : [];
  });
}

function outOfReach(map: LoadedMap, fit: Fit): string[] {
  if (!map.grid) return keptOut(map, fit);
  return unreachablePlaces(map, fit)
    .filter(({ id }) => map.places.get(id)?.position)
    .map(({ id, reason }) => `"${id}" is unreachable for a robot of radius ${fit.radiusM} m: ${reason}`);
}

/** Given a robot, it searches the floor too, which takes a while on a large one. */
export function placeWarnings(map: LoadedMap, fit?: Fit): string[] {
  const misplaced = [...map.places.values()].flatMap((place) => [
    ...roomProblems(place, map),
    ...offThePlan(place, map),
  ]);
  return [...misplaced, ...(fit ? outOfReach(map, fit) : [])];
}

/** All that is doubtful in a valid map. */
export function mapWarnings(map: LoadedMap, fit: Fit): string[] {
  return [...map.warnings, ...placeWarnings(map, fit)];
}
