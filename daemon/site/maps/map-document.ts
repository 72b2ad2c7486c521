import { type MapLayers, mapSchema } from "../../core/world/map-schema.ts";
import { flatOutlinesOf, flatProblem } from "../../core/world/outlines.ts";
import { validate } from "../../platform/input-error.ts";
import { type Unnested, withNestedItems } from "./nested.ts";
import { type RawMap, strayKeyWarnings } from "./stray-keys.ts";

/** What a map's JSON says, and what is doubtful in the way that it says it. */
export function readDocument(value: unknown, source: string): Unnested & { paths: MapLayers } {
  const { layers: paths, ...own } = validate(mapSchema, value, source);
  const { document, nested, warnings } = withNestedItems(own, value as RawMap);
  const doubts = [...strayKeyWarnings(value as RawMap), ...flatOutlinesOf(document).map(flatProblem)];
  const open = document.rooms
    .filter((room) => room.private && !room.outline)
    .map(({ id }) => `the private room "${id}" has no outline, so the robot cannot keep out of it`);
  return { document, paths, nested, warnings: [...warnings, ...doubts, ...open] };
}
