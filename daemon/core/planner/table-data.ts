import { distanceM, type Point } from "../geometry/geometry.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { buildRoadmap, type Roadmap } from "./roadmap.ts";
import { type Entry, entriesOf, Flood } from "./roadmap-search.ts";
import { type Approach, type Layout, MOST_APPROACHES, StopArea } from "./stopping.ts";

const MOST_TABLE_BYTES = 1e9;
const UNREACHED = 0xffff;
/** Nearer than this, a straight line is tried too, since going by nodes would be a large part of the way. */
const DIRECT_M = 3;

/** Flat arrays only, so that they can be stored and passed between processes. Places go by their order in the map. */
export interface TableData extends Roadmap {
  /** The x and y of each place's stop, in the floor's frame; NaN where it has none. */
  stops: Float64Array;
  /** The x, y and range of each place's approaches, padded with NaN. */
  approaches: Float64Array;
  /** For each place and node: the shortest way to the place, in that place's unit. */
  distances: Uint16Array;
  unitsM: Float64Array;
  /** For each place and node: the link to take, on the way that keeps clear of walls. */
  hops: Uint8Array;
  /** From each place to each other. */
  betweenM: Float32Array;
}

export class TablesTooLarge extends Error {}

export function stopOf({ stops }: TableData, place: number): Point {
  return { x: stops[2 * place] as number, y: stops[2 * place + 1] as number };
}

/** Where a way begins: a spot, or the approaches of a place, and the nodes that these lead to. */
export interface Source {
  points: Approach[];
  nodes: Int32Array;
  gapsM: Float64Array;
}

export function sourceOf(points: Approach[], entries: Entry[]): Source {
  const nodes = Int32Array.from(entries, (entry) => entry.node);
  return { points, nodes, gapsM: Float64Array.from(entries, (entry) => entry.gapM) };
}

/** The shortest way to a place. */
export function lookUpM(
  data: TableData,
  space: ConfigurationSpace,
  { points, nodes, gapsM }: Source,
  place: number,
): number {
  const { distances } = data;
  const first = place * (data.firstLinks.length - 1);
  const unitM = data.unitsM[place] as number;
  let leastM = Infinity;
  for (let entry = 0; entry < nodes.length; entry++) {
    const units = distances[first + (nodes[entry] as number)] as number;
    const totalM = (gapsM[entry] as number) + units * unitM;
    if (totalM < leastM && units !== UNREACHED) leastM = totalM;
  }
  return leastM > DIRECT_M ? leastM : straightOrM(leastM, data, space, points, place);
}

/** The shortest clear line to one of a place's approaches, if that is shorter than `byNodesM`. */
function straightOrM(
  byNodesM: number,
  data: TableData,
  space: ConfigurationSpace,
  points: Approach[],
  place: number,
): number {
  let leastM = byNodesM;
  for (let at = 3 * MOST_APPROACHES * place, end = at + 3 * MOST_APPROACHES; at < end; at += 3) {
    const to = { x: data.approaches[at] as number, y: data.approaches[at + 1] as number };
    if (Number.isNaN(to.x)) break;
    for (const from of points) {
      const directM = from.rangeM + distanceM(from, to) + (data.approaches[at + 2] as number);
      if (directM < leastM && space.isClear(from, to)) leastM = directM;
    }
  }
  return leastM;
}

function entriesOfAll(roadmap: Roadmap, space: ConfigurationSpace, points: Approach[]): Entry[] {
  const gapsM = new Map<number, number>();
  for (const point of points) {
    for (const { node, gapM } of entriesOf(roadmap, space, point, space.cellAt(point))) {
      gapsM.set(node, Math.min(gapsM.get(node) ?? Infinity, point.rangeM + gapM));
    }
  }
  return [...gapsM].map(([node, gapM]) => ({ node, gapM }));
}

/** Returns the unit. */
function writeDistances(totalsM: Float64Array, distances: Uint16Array): number {
  let mostM = 1;
  for (const totalM of totalsM) if (totalM > mostM && totalM < Infinity) mostM = totalM;
  const unitM = mostM / (UNREACHED - 1);
  for (let node = 0; node < totalsM.length; node++) {
    distances[node] = Math.min(UNREACHED, Math.round((totalsM[node] as number) / unitM));
  }
  return unitM;
}

function emptyTables(roadmap: Roadmap, places: number): TableData {
  const nodes = roadmap.firstLinks.length - 1;
  const bytes = 3 * places * nodes + 4 * places * places;
  if (bytes > MOST_TABLE_BYTES) {
    const megabytes = (count: number): string => `${Math.ceil(count / 1e6)} MB`;
    throw new TablesTooLarge(
      `The tables for ${places} places on this floor would take ${megabytes(bytes)}, and the limit is ${megabytes(MOST_TABLE_BYTES)}. Name fewer places, or crop the floor plan.`,
    );
  }
  return {
    ...roadmap,
    stops: new Float64Array(2 * places).fill(Number.NaN),
    approaches: new Float64Array(3 * MOST_APPROACHES * places).fill(Number.NaN),
    distances: new Uint16Array(places * nodes).fill(UNREACHED),
    unitsM: new Float64Array(places),
    hops: new Uint8Array(places * nodes),
    betweenM: new Float32Array(places * places).fill(Infinity),
  };
}

/** Two floods for each place: one for the distances, and one with tolls for the way to drive. */
export function buildTableData(
  space: ConfigurationSpace,
  layout: Layout,
  onProgress?: (share: number) => void,
): TableData {
  const places = [...layout.places.values()];
  const data = emptyTables(buildRoadmap(space), places.length);
  const flood = new Flood(data);
  const nodes = flood.totals.length;
  for (const [index, place] of places.entries()) {
    onProgress?.(index / places.length);
    const area = place.position && new StopArea(space, place, place.position, layout);
    const stop = area?.bestSpot(space);
    if (!area || !stop) continue;
    const cell = space.cellAt(stop);
    const approaches = area.approaches(space, space.regionOf(cell));
    const entries = entriesOfAll(data, space, approaches);
    const source = sourceOf(approaches, entries);
    data.stops.set([stop.x, stop.y], 2 * index);
    data.approaches.set(
      approaches.flatMap(({ x, y, rangeM }) => [x, y, rangeM]),
      3 * MOST_APPROACHES * index,
    );
    const [first, end] = [index * nodes, (index + 1) * nodes];
    flood.from(entries, data.lengthsM);
    data.unitsM[index] = writeDistances(flood.totals, data.distances.subarray(first, end));
    flood.from([{ node: data.owners[cell] as number, gapM: 0 }], data.costsM);
    flood.writeHops(data.hops.subarray(first, end));
    for (let other = 0; other <= index; other++) {
      const gapM = other === index ? 0 : lookUpM(data, space, source, other);
      data.betweenM[index * places.length + other] = data.betweenM[other * places.length + index] = gapM;
    }
  }
  onProgress?.(1);
  return data;
}
