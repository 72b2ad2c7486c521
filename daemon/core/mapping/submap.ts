import { WallField } from "../localize/wall-field.ts";
import { drawGrid } from "./draw-grid.ts";
import type { Surfels } from "./surfels.ts";
import type { PosedView } from "./view.ts";

/** The search for a rough pose needs neither the far returns nor fine cells. */
export const SEARCH_RANGE_M: number = 12;
const SEARCH_CELL_M = 0.1;
/** The furthest that a surfel is looked for. */
const REACH_M = 0.3;
const BUCKET_M = 0.3;
/** Along each side, after which they wrap round. A power of two. */
const BUCKETS = 128;
const MERGE_M = 0.08;
/** The cosine of the widest angle between two normals of one surface. It keeps a wall's two faces apart. */
const ALIKE = 0.4;

const lineOf = (atM: number): number => Math.floor(atM * (1 / BUCKET_M)) | 0;
const bucketAt = (column: number, row: number): number =>
  (row & (BUCKETS - 1)) * BUCKETS + (column & (BUCKETS - 1));

/** The surfaces that a few neighbouring scans saw, averaged and indexed for matching. */
export class Submap {
  /** Only the first `count` are in use. */
  readonly surfels: Surfels;
  private count = 0;
  private readonly sightings: Uint16Array;
  /** Each bucket is a linked list. A link is a surfel's index plus one. */
  private readonly firstInBucket = new Int32Array(BUCKETS * BUCKETS);
  private readonly nextInBucket: Int32Array;
  private wallField: WallField | undefined;

  constructor(private readonly views: readonly PosedView[]) {
    const most = views.reduce((total, { view }) => total + view.surfels.length / 4, 0);
    this.surfels = new Float32Array(4 * most);
    this.sightings = new Uint16Array(most);
    this.nextInBucket = new Int32Array(most);
    for (const posed of views) this.insert(posed);
  }

  /** Drawn when first asked for, since most scans need no search. */
  get field(): WallField {
    this.wallField ??= new WallField(drawGrid(this.views, SEARCH_RANGE_M, SEARCH_CELL_M));
    return this.wallField;
  }

  get inUse(): Surfels {
    return this.surfels.subarray(0, 4 * this.count);
  }

  /** Where in `surfels` the nearest one that faces the same way begins, or -1. */
  nearest(x: number, y: number, normalX: number, normalY: number): number {
    // Most have one close by, which takes far fewer buckets to find.
    const close = this.nearestWithin(x, y, normalX, normalY, MERGE_M);
    return close >= 0 ? close : this.nearestWithin(x, y, normalX, normalY, REACH_M);
  }

  private nearestWithin(x: number, y: number, normalX: number, normalY: number, withinM: number): number {
    const { surfels, firstInBucket, nextInBucket } = this;
    const firstColumn = lineOf(x - withinM);
    const lastColumn = lineOf(x + withinM);
    const lastRow = lineOf(y + withinM);
    let least = withinM * withinM;
    let found = -1;
    for (let row = lineOf(y - withinM); row <= lastRow; row += 1) {
      for (let column = firstColumn; column <= lastColumn; column += 1) {
        let link = firstInBucket[bucketAt(column, row)] as number;
        for (; link > 0; link = nextInBucket[link - 1] as number) {
          const at = 4 * (link - 1);
          const offX = (surfels[at] as number) - x;
          const offY = (surfels[at + 1] as number) - y;
          const squared = offX * offX + offY * offY;
          if (squared >= least) continue;
          if ((surfels[at + 2] as number) * normalX + (surfels[at + 3] as number) * normalY < ALIKE) continue;
          least = squared;
          found = at;
        }
      }
    }
    return found;
  }

  private insert({ pose, view: { surfels } }: PosedView): void {
    const cos = Math.cos(pose.heading);
    const sin = Math.sin(pose.heading);
    for (let at = 0; at < surfels.length; at += 4) {
      const x = pose.x + cos * (surfels[at] as number) - sin * (surfels[at + 1] as number);
      const y = pose.y + sin * (surfels[at] as number) + cos * (surfels[at + 1] as number);
      const normalX = cos * (surfels[at + 2] as number) - sin * (surfels[at + 3] as number);
      const normalY = sin * (surfels[at + 2] as number) + cos * (surfels[at + 3] as number);
      const twin = this.nearestWithin(x, y, normalX, normalY, MERGE_M);
      this.blend(twin < 0 ? this.opened(x, y) : twin, x, y, normalX, normalY);
    }
  }

  private opened(x: number, y: number): number {
    const bucket = bucketAt(lineOf(x), lineOf(y));
    this.nextInBucket[this.count] = this.firstInBucket[bucket] as number;
    this.count += 1;
    this.firstInBucket[bucket] = this.count;
    return 4 * (this.count - 1);
  }

  private blend(at: number, x: number, y: number, normalX: number, normalY: number): void {
    const { surfels } = this;
    const before = this.sightings[at / 4] as number;
    this.sightings[at / 4] = before + 1;
    surfels[at] = (before * (surfels[at] as number) + x) / (before + 1);
    surfels[at + 1] = (before * (surfels[at + 1] as number) + y) / (before + 1);
    const sumX = before * (surfels[at + 2] as number) + normalX;
    const sumY = before * (surfels[at + 3] as number) + normalY;
    const length = Math.sqrt(sumX * sumX + sumY * sumY);
    surfels[at + 2] = sumX / length;
    surfels[at + 3] = sumY / length;
  }
}
