import type { Point, Polygon } from "../geometry/geometry.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import type { DistanceTable } from "./distance-table.ts";
import { positionOf } from "./point-index.ts";
import { entriesInSight, followHops, ownerOf, RoadmapSearch } from "./roadmap-search.ts";
import type { Layout } from "./stopping.ts";
import { buildTableData, hopsOf, stopOf, type TableData } from "./table-data.ts";
import { travelDistances } from "./travel-distances.ts";

/** Distances and ways to every place on one floor, for one size of robot. */
export class Tables {
  readonly distances: DistanceTable;
  /** The legs of a trip, and its proposals in turn, avoid the same places. */
  private avoiding: { key: string; space: ConfigurationSpace } | undefined;
  private searcher: RoadmapSearch | undefined;

  /** Without `built`, the tables are built here when they are first needed. */
  constructor(
    readonly space: ConfigurationSpace,
    readonly layout: Layout,
    private built?: TableData,
  ) {
    this.distances = travelDistances(space, layout.places, () => this.data);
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
    const [first, hops] = [ownerOf(data, space, cell), hopsOf(data, place)];
    const nodes = hops ? followHops(data, hops, first) : this.nodesBetween(first, ownerOf(data, space, goal));
    return nodes && [space.centreOf(cell), ...nodes, space.centreOf(goal), stop];
  }

  /** The floor with more barriers, which are in the map's frame. */
  floorWith(zones: Polygon[], points: Point[]): ConfigurationSpace {
    if (zones.length + points.length === 0) return this.space;
    const key = JSON.stringify([zones, points]);
    if (this.avoiding?.key !== key) this.avoiding = { key, space: this.space.with(zones, points) };
    return this.avoiding.space;
  }

  /**
   * From the centre of one cell to that of another, on this floor or the latest `floorWith`. It searches the roadmap,
   * which is far quicker than the grid, but can miss a gap between barriers.
   */
  search(space: ConfigurationSpace, start: number, goal: number): Point[] | undefined {
    const { data } = this;
    const barred = space === this.space ? undefined : space;
    if (barred && barred !== this.avoiding?.space) return undefined;
    const [from, to] = [space.centreOf(start), space.centreOf(goal)];
    const [starts, ends] = [entriesInSight(data, space, from, start), entriesInSight(data, space, to, goal)];
    const nodes = this.roadmapSearch.between(starts, ends, to, barred);
    return nodes && [from, ...nodes, to];
  }

  private get roadmapSearch(): RoadmapSearch {
    this.searcher ??= new RoadmapSearch(this.data);
    return this.searcher;
  }

  private nodesBetween(first: number, last: number): Point[] | undefined {
    const [starts, ends] = [[{ node: first, gapM: 0 }], [{ node: last, gapM: 0 }]];
    return this.roadmapSearch.between(starts, ends, positionOf(this.data, last));
  }
}
