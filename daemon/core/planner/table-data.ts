import type { Point } from "../geometry/geometry.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { type Entry, Flood } from "./flood.ts";
import { chooseHubs, HubFinder } from "./hubs.ts";
import { buildRoadmap, type Roadmap } from "./roadmap.ts";
import { entriesOf, ownerOf, writeHops } from "./roadmap-search.ts";
import { type Approach, type Layout, MOST_APPROACHES, StopArea } from "./stopping.ts";
import { type DistanceData, DistanceMeter, pairIndex, UNREACHED } from "./travel-distances.ts";

const MOST_TABLE_BYTES = 1e9;
/** Each byte of hops takes a step of a flood to make, so this holds them to a few seconds. */
const MOST_HOP_BYTES = 8e6;
/** The shares of the work that are done when the roadmap is, and when the places are joined to it. */
const PROGRESS = { roadmap: 0.3, joined: 0.5 };

/** Distances, and what routes need besides. */
export interface TableData extends DistanceData, Roadmap {
  /** The x and y of each place's stop, in the floor's frame; NaN where it has none. */
  stops: Float64Array;
  /** For each place and node: the link to take. Empty where there are too many, and routes are then searched for. */
  hops: Uint8Array;
}

export class TablesTooLarge extends Error {}

export function stopOf({ stops }: TableData, place: number): Point {
  return { x: stops[2 * place] as number, y: stops[2 * place + 1] as number };
}

/** Undefined where the tables have no hops. */
export function hopsOf({ hops, hubOf }: TableData, place: number): Uint8Array | undefined {
  return hops.length > 0 ? hops.subarray(place * hubOf.length, (place + 1) * hubOf.length) : undefined;
}

/** For `travelDistances`, in a process that plans no routes. */
export function distanceDataOf({
  costsM: _costsM,
  stops: _stops,
  hops: _hops,
  ...data
}: TableData): DistanceData {
  return data;
}

function emptyTables(roadmap: Roadmap, places: number): TableData {
  const hubOf = chooseHubs(roadmap);
  const hubCount = hubOf.reduce((most, hub) => Math.max(most, hub), -1) + 1;
  const bytes = 2 * places * hubCount + 4 * pairIndex(places, 0);
  if (bytes > MOST_TABLE_BYTES) {
    const megabytes = (count: number): string => `${Math.ceil(count / 1e6)} MB`;
    throw new TablesTooLarge(
      `The tables for ${places} places on this floor would take ${megabytes(bytes)}, and the limit is ${megabytes(MOST_TABLE_BYTES)}. Name fewer places, or crop the floor plan.`,
    );
  }
  const hopBytes = places * hubOf.length;
  return {
    ...roadmap,
    hubOf,
    hubCount,
    distances: new Uint16Array(places * hubCount).fill(UNREACHED),
    unitsM: new Float64Array(places),
    approaches: new Float64Array(3 * MOST_APPROACHES * places).fill(Number.NaN),
    firstEntries: new Int32Array(places + 1),
    entryNodes: new Int32Array(),
    entryGapsM: new Float32Array(),
    betweenM: new Float32Array(pairIndex(places, 0)).fill(Infinity),
    stops: new Float64Array(2 * places).fill(Number.NaN),
    hops: new Uint8Array(hopBytes > MOST_HOP_BYTES ? 0 : hopBytes),
  };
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

/** Writes each place's stop, approaches and entries, and gives the approaches. */
function joinPlaces(data: TableData, space: ConfigurationSpace, layout: Layout): Approach[][] {
  const [nodes, gapsM]: [number[], number[]] = [[], []];
  const all = [...layout.places.values()].map((place, index) => {
    const area = place.position && new StopArea(space, place, place.position, layout);
    const stop = area?.bestSpot(space);
    const approaches = area && stop ? area.approaches(space, space.regionOf(space.cellAt(stop))) : [];
    if (stop) data.stops.set([stop.x, stop.y], 2 * index);
    data.approaches.set(
      approaches.flatMap(({ x, y, rangeM }) => [x, y, rangeM]),
      3 * MOST_APPROACHES * index,
    );
    for (const { node, gapM } of entriesOfAll(data, space, approaches)) {
      nodes.push(node);
      gapsM.push(gapM);
    }
    data.firstEntries[index + 1] = nodes.length;
    return approaches;
  });
  data.entryNodes = new Int32Array(nodes);
  data.entryGapsM = new Float32Array(gapsM);
  return all;
}

function entriesOfPlace({ firstEntries, entryNodes, entryGapsM }: TableData, place: number): Entry[] {
  const first = firstEntries[place] as number;
  return Array.from(entryNodes.subarray(first, firstEntries[place + 1]), (node, at) => ({
    node,
    gapM: entryGapsM[first + at] as number,
  }));
}

function writeDistances({ distances, unitsM }: TableData, place: number, totalsM: Float64Array): void {
  const unitM =
    totalsM.reduce((most, totalM) => (totalM > most && totalM < Infinity ? totalM : most), 1) /
    (UNREACHED - 1);
  unitsM[place] = unitM;
  for (let hub = 0; hub < totalsM.length; hub++) {
    distances[place * totalsM.length + hub] = Math.min(
      UNREACHED,
      Math.round((totalsM[hub] as number) / unitM),
    );
  }
}

/** For each place, one flood of the roadmap near it and one of all the hubs. */
export function buildTableData(
  space: ConfigurationSpace,
  layout: Layout,
  onProgress?: (share: number) => void,
): TableData {
  onProgress?.(0);
  const data = emptyTables(buildRoadmap(space), layout.places.size);
  const hubs = new HubFinder(data, data.hubOf).linkHubs();
  onProgress?.(PROGRESS.roadmap);
  const joined = joinPlaces(data, space, layout);
  const [meter, overHubs, overNodes] = [new DistanceMeter(data, space), new Flood(hubs), new Flood(data)];
  for (const [place, approaches] of joined.entries()) {
    onProgress?.(PROGRESS.joined + ((1 - PROGRESS.joined) * place) / joined.length);
    if (approaches.length === 0) continue;
    overHubs.from(meter.setSource(approaches, entriesOfPlace(data, place)), hubs.lengthsM);
    writeDistances(data, place, overHubs.totals);
    for (let other = 0; other < place; other++) data.betweenM[pairIndex(place, other)] = meter.toM(other);
    data.betweenM[pairIndex(place, place)] = 0;
    const hops = hopsOf(data, place);
    if (hops) writeHops(data, overNodes, ownerOf(data, space, space.cellAt(stopOf(data, place))), hops);
  }
  onProgress?.(1);
  return data;
}
