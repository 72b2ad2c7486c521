import { type Point, type Polygon, pathLengthM } from "../geometry/geometry.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { type DistanceTable, distanceTableOf } from "./distance-table.ts";
import { costsOn, entriesOf, followHops, searchRoadmap } from "./roadmap-search.ts";
import { startCellOf } from "./start-cell.ts";
import type { Layout } from "./stopping.ts";
import { buildTableData, lookUpM, type Source, sourceOf, stopOf, type TableData } from "./table-data.ts";

/** Distances and ways to every place on one floor, for one size of robot. */
export class Tables {
  readonly distances: DistanceTable;
  /** A decision asks about many places from the one spot where the robot stands. */
  private standing: { spot: Point; source: Source } | undefined;

  /** The legs of a trip, and its proposals in turn, avoid the same places. */
  private avoiding: { key: string; space: ConfigurationSpace; costsM?: Float32Array } | undefined;

  /** Without `built`, the tables are built here when they are first needed. */
  constructor(
    readonly space: ConfigurationSpace,
    readonly layout: Layout,
    private built?: TableData,
  ) {
    const count = layout.places.size;
    this.distances = distanceTableOf(layout.places, {
      betweenM: (from, to) => this.data.betweenM[from * count + to] as number,
      fromSpotM: (spot, to) => lookUpM(this.data, space, this.sourceAt(spot), to),
    });
  }

  get data(): TableData {
    this.built ??= buildTableData(this.space, this.layout);
    return this.built;
  }

  /** Clear lines from the centre of a cell to a place's stop, in the floor's frame. */
  pathFrom(cell: number, placeId: string): Point[] | undefined {
    const { data, space } = this;
    const place = this.distances.indexOf(placeId);
    const stop = stopOf(data, place);
    const goal = space.cellAt(stop);
    if (goal < 0 || space.regionOf(cell) !== space.regionOf(goal)) return undefined;
    const nodes = data.firstLinks.length - 1;
    const path = [space.centreOf(cell)];
    followHops(
      data,
      data.hops.subarray(place * nodes, (place + 1) * nodes),
      data.owners[cell] as number,
      path,
    );
    path.push(space.centreOf(goal), stop);
    return path;
  }

  /** The floor with more barriers, which are in the map's frame. */
  floorWith(zones: Polygon[], points: Point[]): ConfigurationSpace {
    const key = JSON.stringify([zones, points]);
    if (this.avoiding?.key !== key) this.avoiding = { key, space: this.space.with(zones, points) };
    return this.avoiding.space;
  }

  /** On the latest `floorWith`. It searches the roadmap, which is far quicker than the grid. */
  search(space: ConfigurationSpace, start: number, goal: number): Point[] | undefined {
    const { data, avoiding } = this;
    if (space !== avoiding?.space) return undefined;
    avoiding.costsM ??= space === this.space ? data.costsM : costsOn(data, space);
    return searchRoadmap(data, space, avoiding.costsM, [start, goal]);
  }

  private sourceAt({ x, y }: Point): Source {
    if (this.standing?.spot.x !== x || this.standing.spot.y !== y) {
      this.standing = { spot: { x, y }, source: this.join(this.space.fromMap({ x, y })) };
    }
    return this.standing.source;
  }

  private join(start: Point): Source {
    const { data, space } = this;
    const startCell = startCellOf(space, start);
    if (typeof startCell === "string") return sourceOf([], []);
    const from = startCell.wayOut.length > 0 ? space.centreOf(startCell.cell) : start;
    const rangeM = pathLengthM([...startCell.wayOut, from]);
    const entries = entriesOf(data, space, from, startCell.cell);
    return sourceOf(
      [{ ...from, rangeM }],
      entries.map(({ node, gapM }) => ({ node, gapM: rangeM + gapM })),
    );
  }
}
