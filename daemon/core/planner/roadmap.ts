// A sparse graph over a floor: dense at the corners that routes bend round, and thin in the open.
import type { Point } from "../geometry/geometry.ts";
import { AMPLE_LEVEL, LEAST_CLEARANCE_M, LEVEL_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";

const SPACING_M = { least: 0.04, most: 0.33 };
/** A node is linked to the nearest that it sees in each of these directions. */
const SECTORS = 32;
/** Links are this many of the widest spacings long at most. */
const LINK_SPACINGS = 3.3;
/** A table names a node's link in a byte. The rest of it is kept for bridges. */
const MOST_LINKS = 200;

/** Every link is a line along which the robot fits, and is listed at both of its ends. */
export interface Roadmap {
  /** For each cell that the robot fits on, a node in a straight line from it; otherwise -1. */
  owners: Int32Array;
  /** Each node's x and y, in the floor's frame. */
  positions: Float64Array;
  /** A node's links run from its entry here to the next node's. */
  firstLinks: Int32Array;
  targets: Int32Array;
  lengthsM: Float32Array;
  /** Lengths with their tolls. */
  costsM: Float32Array;
}

/** On a coarse grid, cells are too far apart for the usual spacing. */
function widestSpacingM(space: ConfigurationSpace): number {
  return Math.max(SPACING_M.most, 3 * space.grid.cellM);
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

/** The roomiest first, which puts nodes down the middle of doors and corridors. */
function cellsByRoom({ levels }: ConfigurationSpace): Int32Array {
  const starts = new Int32Array(AMPLE_LEVEL + 2);
  for (const level of levels) (starts[AMPLE_LEVEL - level + 1] as number)++;
  for (let rank = 1; rank < starts.length; rank++) (starts[rank] as number) += starts[rank - 1] as number;
  const cells = new Int32Array(starts[AMPLE_LEVEL] as number);
  for (let cell = 0; cell < levels.length; cell++) {
    const level = levels[cell] as number;
    if (level > 0) cells[(starts[AMPLE_LEVEL - level] as number)++] = cell;
  }
  return cells;
}

export function longestLinkM(space: ConfigurationSpace): number {
  return LINK_SPACINGS * widestSpacingM(space);
}

function placeNodes(space: ConfigurationSpace): { owners: Int32Array; nodes: Point[] } {
  const { levels } = space;
  const { columns, rows, cellM } = space.grid;
  const owners = new Int32Array(levels.length).fill(-1);
  const nodes: Point[] = [];
  const spareM = (cell: number): number => (levels[cell] as number) * LEVEL_M - LEAST_CLEARANCE_M;
  const addNode = (centre: number, spacingM: number): void => {
    const node = space.centreOf(centre);
    const [column, row, reach] = [
      centre % columns,
      Math.floor(centre / columns),
      Math.floor(spacingM / cellM),
    ];
    for (let atRow = Math.max(0, row - reach); atRow <= Math.min(rows - 1, row + reach); atRow++) {
      for (let at = Math.max(0, column - reach); at <= Math.min(columns - 1, column + reach); at++) {
        const cell = atRow * columns + at;
        if (owners[cell] !== -1 || space.regionOf(cell) !== space.regionOf(centre)) continue;
        const gapM = Math.sqrt((at - column) ** 2 + (atRow - row) ** 2) * cellM;
        if (gapM > spacingM) continue;
        if (gapM <= spareM(centre) + spareM(cell) || space.isClear(node, space.centreOf(cell))) {
          owners[cell] = nodes.length;
        }
      }
    }
    nodes.push(node);
  };
  const cells = cellsByRoom(space);
  for (const cell of cells) if (owners[cell] === -1 && isCorner(space, cell)) addNode(cell, SPACING_M.least);
  for (const cell of cells) {
    if (owners[cell] !== -1) continue;
    addNode(
      cell,
      Math.max(SPACING_M.least, (widestSpacingM(space) * (levels[cell] as number)) / AMPLE_LEVEL),
    );
  }
  return { owners, nodes };
}

function linkNearest(space: ConfigurationSpace, nodes: Point[]): number[][] {
  const reachM = longestLinkM(space);
  const keyOf = (x: number, y: number): number => Math.floor(x / reachM) * 2 ** 26 + Math.floor(y / reachM);
  const squares = new Map<number, number[]>();
  for (const [index, { x, y }] of nodes.entries()) {
    if (!squares.get(keyOf(x, y))?.push(index)) squares.set(keyOf(x, y), [index]);
  }
  // A line can pass a slanting gap that no cell fits in, but the floor's regions say what is joined.
  const regions = nodes.map((node) => space.regionOf(space.cellAt(node)));
  const links = nodes.map((): number[] => []);
  for (const [index, node] of nodes.entries()) {
    const near: { other: number; squareM2: number; sector: number }[] = [];
    for (let square = 0; square < 9; square++) {
      const key = keyOf(node.x, node.y) + ((square % 3) - 1) * 2 ** 26 + Math.floor(square / 3) - 1;
      for (const other of squares.get(key) ?? []) {
        const [dx, dy] = [(nodes[other] as Point).x - node.x, (nodes[other] as Point).y - node.y];
        const squareM2 = dx * dx + dy * dy;
        if (other === index || regions[other] !== regions[index] || squareM2 > reachM * reachM) continue;
        const sector = Math.round((Math.atan2(dy, dx) / (2 * Math.PI) + 1) * SECTORS) % SECTORS;
        near.push({ other, squareM2, sector });
      }
    }
    const own = links[index] as number[];
    let filled = 0;
    for (const { other, sector } of near.sort((a, b) => a.squareM2 - b.squareM2)) {
      if (filled & (1 << sector)) continue;
      const theirs = links[other] as number[];
      if (!own.includes(other)) {
        if (Math.max(own.length, theirs.length) >= MOST_LINKS) continue;
        if (!space.isClear(node, nodes[other] as Point)) continue;
        own.push(other);
        theirs.push(index);
      }
      filled |= 1 << sector;
    }
  }
  return links;
}

/** Joins the owners of neighbouring cells where no link or two does, so that the graph has every way that the grid has. */
function bridgeGaps(space: ConfigurationSpace, owners: Int32Array, nodes: Point[], links: number[][]): void {
  const { columns } = space.grid;
  const seen = new Set<number>();
  const linksOf = (node: number): number[] => links[node] as number[];
  const bridge = (cell: number, next: number): void => {
    const [from, to] = [owners[cell] as number, owners[next] ?? -1];
    if (to === -1 || to === from || seen.has(from * 2 ** 26 + to)) return;
    seen.add(from * 2 ** 26 + to);
    if (linksOf(from).includes(to) || linksOf(from).some((via) => linksOf(to).includes(via))) return;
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
  const { owners, nodes } = placeNodes(space);
  const links = linkNearest(space, nodes);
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
  const positions = Float64Array.from(nodes.flatMap(({ x, y }) => [x, y]));
  return { owners, positions, firstLinks, targets, lengthsM, costsM };
}
