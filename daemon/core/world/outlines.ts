// Imports no zod at run time, so that a web page can bundle it.
import { crossingsAtY, edgesOf, type Polygon } from "../geometry/geometry.ts";
import type { SemanticMap } from "./map-schema.ts";
import { boundsOf } from "./walls.ts";

/** Less than a cell of a usual floor plan, so that a strip one cell wide still counts. */
export const LEAST_WIDTH_M: number = 0.04;
const SLICES = 64;

function signedAreaM2(outline: Polygon): number {
  return edgesOf(outline).reduce((sum, [from, to]) => sum + (from.x * to.y - to.x * from.y) / 2, 0);
}

/** Where an outline crosses itself, its halves cancel in the signed area, though both are enclosed. */
function slicedAreaM2(outline: Polygon, leastY: number, mostY: number): number {
  const sliceM = (mostY - leastY) / SLICES;
  return Array.from({ length: SLICES }, (_, slice) => crossingsAtY(outline, leastY + (slice + 0.5) * sliceM))
    .flatMap((xs) => xs.sort((a, b) => a - b).map((x, index) => (index % 2 ? x : -x)))
    .reduce((sum, x) => sum + x * sliceM, 0);
}

/** False for a line or a dot, such as the rectangle between two taps that are nearly in line. */
export function hasArea(outline: Polygon): boolean {
  const { least, most } = boundsOf(outline);
  const neededM2 = LEAST_WIDTH_M * Math.max(most.x - least.x, most.y - least.y, LEAST_WIDTH_M);
  return Math.abs(signedAreaM2(outline)) >= neededM2 || slicedAreaM2(outline, least.y, most.y) >= neededM2;
}

export interface FlatOutline {
  noun: "room" | "zone";
  id: string;
  outline: Polygon;
}

export function flatOutlinesOf({ rooms, zones = [] }: SemanticMap): FlatOutline[] {
  const among = (noun: FlatOutline["noun"], items: { id: string; outline?: Polygon }[]): FlatOutline[] =>
    items.flatMap(({ id, outline }) => (outline && !hasArea(outline) ? { noun, id, outline } : []));
  return [...among("room", rooms), ...among("zone", zones)];
}

export function flatProblem({ noun, id }: FlatOutline): string {
  return `the ${noun} "${id}" has no area, since its corners are nearly in line`;
}
