// A sparse graph over a floor: dense at the corners that routes bend round, and thin in the open.
import type { Point } from "../geometry/geometry.ts";
import { AMPLE_LEVEL, LEAST_CLEARANCE_M, LEVEL_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import type { Graph } from "./flood.ts";
import { gapToM, indexPoints, type PointIndex, pointsWithin } from "./point-index.ts";

const SPACING_M = { corners: 0.04, open: 0.33 };
/** On a floor with more squares of the open spacing than this, the spacing grows. */
const MOST_SQUARES = 25_000;
/** A node is linked to the nearest that it sees in each of these directions. */
const SECTORS = 32;
/** Links are this many of the widest spacings long at most. */
const LINK_SPACINGS = 3.3;
/** A table names a node's link in a byte. The rest of it is kept for bridges. */
const MOST_LINKS = 200;

/** Every link is a line along which the robot fits, and is listed at both of its ends. Nodes are in the floor's frame. */
export interface RoadmapLengths extends Graph, PointIndex {
  /** Each cell that the robot fits on has a node in sight within this distance. */
  spacingM: number;
  lengthsM: Float32Array;
}

export interface Roadmap extends RoadmapLengths {
  /** Lengths with their tolls. */
  costsM: Float32Array;
}

/** On a coarse grid, cells are too far apart for the usual spacing. */
function widestSpacingM({ grid: { cellM }, data }: ConfigurationSpace): number {
  const floorCells = data.regions.sizes.reduce((sum, size) => sum + size);
  return Math.max(SPACING_M.open, 3 * cellM, cellM * Math.sqrt(floorCells / MOST_SQUARES));
}

export function longestLinkM(spacingM: number): number {
  return LINK_SPACINGS * spacingM;
}

/** Where a shortest path can bend: beside a blocked cell that it can pass on two sides. */
function isCorner({ levels, grid: { columns } }: ConfigurationSpace, cell: number): boolean {
  for (let side = 0; side < 4; side++) {
    const across = side & 1 ? 1 : -1;
    const up = side & 2 ? columns : -columns;
    if (levels[cell + across + up] === 0 && levels[cell + across] !== 0 && levels[cell + up] !== 0)
      return true;
  }
  return false;
}

/** Those short of ample clearance, the roomiest first, which puts nodes down the middle of doors and corridors. */
function cellsNearWalls({ levels }: ConfigurationSpace): Int32Array {
  const starts = new Int32Array(AMPLE_LEVEL + 2);
  for (let cell = 0; cell < levels.length; cell++) {
    const level = levels[cell] as number;
    if (level < AMPLE_LEVEL) (starts[AMPLE_LEVEL - level + 1] as number)++;
  }
  for (let rank = 1; rank < starts.length; rank++) (starts[rank] as number) += starts[rank - 1] as number;
  const cells = new Int32Array(starts[AMPLE_LEVEL] as number);
  for (let cell = 0; cell < levels.length; cell++) {
    const level = levels[cell] as number;
    if (level > 0 && level < AMPLE_LEVEL) cells[(starts[AMPLE_LEVEL - level] as number)++] = cell;
  }
  return cells;
}

/** `owners` has, for each cell that the robot fits on, a node in a straight line from it; otherwise -1. */
function placeNodes(space: ConfigurationSpace, widestM: number): { owners: Int32Array; nodes: Point[] } {
  const { levels } = space;
  const { columns, rows, cellM } = space.grid;
  const owners = new Int32Array(levels.length).fill(-1);
  const nodes: Point[] = [];
  const spareM = (cell: number): number => (levels[cell] as number) * LEVEL_M - LEAST_CLEARANCE_M;
  const addNode = (centre: number, spacingM: number): void => {
    const [node, region] = [space.centreOf(centre), space.regionOf(centre)];
    const [column, row] = [centre % columns, Math.floor(centre / columns)];
    const reach = Math.floor(spacingM / cellM);
    for (let atRow = Math.max(0, row - reach); atRow <= Math.min(rows - 1, row + reach); atRow++) {
      for (let at = Math.max(0, column - reach); at <= Math.min(columns - 1, column + reach); at++) {
        const cell = atRow * columns + at;
        if (owners[cell] !== -1) continue;
        const gapM = Math.sqrt((at - column) ** 2 + (atRow - row) ** 2) * cellM;
        if (gapM > spacingM || space.regionOf(cell) !== region) continue;
        if (gapM <= spareM(centre) + spareM(cell) || space.isClear(node, space.centreOf(cell))) {
          owners[cell] = nodes.length;
        }
      }
    }
    nodes.push(node);
  };
  const nearWalls = cellsNearWalls(space);
  const eachUnowned = (visit: (cell: number) => void): void => {
    for (let cell = 0; cell < levels.length; cell++)
      if (levels[cell] === AMPLE_LEVEL && owners[cell] === -1) visit(cell);
    for (const cell of nearWalls) if (owners[cell] === -1) visit(cell);
  };
  eachUnowned((cell) => isCorner(space, cell) && addNode(cell, SPACING_M.corners));
  eachUnowned((cell) =>
    addNode(cell, Math.max(SPACING_M.corners, (widestM * (levels[cell] as number)) / AMPLE_LEVEL)),
  );
  return { owners, nodes };
}

function linkNearest(space: ConfigurationSpace, nodes: Point[], spacingM: number): number[][] {
  const index = indexPoints(nodes, spacingM);
  // A line can pass a slanting gap that no cell fits in, but the floor's regions say what is joined.
  const regions = nodes.map((node) => space.regionOf(space.cellAt(node)));
  const links = nodes.map((): number[] => []);
  for (const [at, node] of nodes.entries()) {
    const near = pointsWithin(index, node, longestLinkM(spacingM))
      .filter((other) => other !== at && regions[other] === regions[at])
      .map((other) => ({ other, gapM: gapToM(index, other, node) }))
      .sort((a, b) => a.gapM - b.gapM);
    const own = links[at] as number[];
    let filled = 0;
    for (const { other } of near) {
      const to = nodes[other] as Point;
      const sector =
        Math.round((Math.atan2(to.y - node.y, to.x - node.x) / (2 * Math.PI) + 1) * SECTORS) % SECTORS;
      if (filled & (1 << sector)) continue;
      const theirs = links[other] as number[];
      if (!own.includes(other)) {
        if (Math.max(own.length, theirs.length) >= MOST_LINKS || !space.isClear(node, to)) continue;
        own.push(other);
        theirs.push(at);
      }
      filled |= 1 << sector;
    }
  }
  return links;
}

/** Joins the owners of neighbouring cells where no link or two does, so that the graph has every way that the grid has. */
function bridgeGaps(space: ConfigurationSpace, owners: Int32Array, nodes: Point[], links: number[][]): void {
  const { columns } = space.grid;
  const bridged = new Set<number>();
  const linksOf = (node: number): number[] => links[node] as number[];
  const bridge = (cell: number, next: number): void => {
    const from = owners[cell] as number;
    const to = owners[next] ?? -1;
    if (to === -1 || to === from || linksOf(from).includes(to)) return;
    if (bridged.has(from * 2 ** 26 + to) || linksOf(from).some((via) => linksOf(to).includes(via))) return;
    bridged.add(from * 2 ** 26 + to);
    const near = nodes.push(space.centreOf(cell), space.centreOf(next)) - 2;
    links.push([from, near + 1], [near, to]);
    linksOf(from).push(near);
    linksOf(to).push(near + 1);
  };
  for (let cell = 0; cell < owners.length; cell++) {
    if (owners[cell] === -1) continue;
    if ((cell + 1) % columns !== 0) bridge(cell, cell + 1);
    bridge(cell, cell + columns);
  }
}

export function buildRoadmap(space: ConfigurationSpace): Roadmap {
  const spacingM = widestSpacingM(space);
  const { owners, nodes } = placeNodes(space, spacingM);
  const links = linkNearest(space, nodes, spacingM);
  bridgeGaps(space, owners, nodes, links);
  const firstLinks = new Int32Array(nodes.length + 1);
  for (const [node, own] of links.entries()) firstLinks[node + 1] = (firstLinks[node] as number) + own.length;
  const count = firstLinks[nodes.length] as number;
  const [targets, lengthsM, costsM] = [
    new Int32Array(count),
    new Float32Array(count),
    new Float32Array(count),
  ];
  for (const [node, own] of links.entries()) {
    targets.set(own, firstLinks[node]);
    for (const [slot, other] of own.entries()) {
      if (other < node) continue;
      const [from, to] = [nodes[node] as Point, nodes[other] as Point];
      const there = (firstLinks[node] as number) + slot;
      const back = (firstLinks[other] as number) + (links[other] as number[]).indexOf(node);
      lengthsM[there] = lengthsM[back] = Math.hypot(to.x - from.x, to.y - from.y);
      costsM[there] = costsM[back] = space.costOf(from, to, 1, -Infinity);
    }
  }
  return { ...indexPoints(nodes, spacingM), spacingM, firstLinks, targets, lengthsM, costsM };
}
