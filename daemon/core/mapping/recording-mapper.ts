import type { Pose } from "../geometry/geometry.ts";
import { movedLike, wrapRad } from "../geometry/plane.ts";
import type { Outline } from "../localize/outline.ts";
import type { OccupancyGrid } from "../world/grid.ts";
import { isLeap } from "./front-end.ts";
import { type Placement, poseOf } from "./keyframe.ts";
import { Mapper } from "./mapper.ts";
import { ScanOrder, type Stamp } from "./scan-order.ts";

/** What is kept of each scan. `source` is the caller's name for it. */
interface Entry<Source> extends Stamp {
  source: Source;
  placement: Placement | null;
}

interface Waiting<Source> extends Stamp {
  entry: Entry<Source>;
  outlineOf: () => Outline;
}

export interface MappedRecording<Source> {
  grid: OccupancyGrid;
  /** A pose for every scan, in the order in which they were added. */
  trajectory: (Pose & { atS: number })[];
  /** The scans that did not follow from their neighbours. The map is made without them. */
  strays: Source[];
  /** How many scans fitted nothing, and were placed by the wheels alone. */
  unmatched: number;
  /** The scans turn one way when the wheels turn the other, as an upturned lidar's do. */
  isMirrored: boolean;
}

/** More strays in a row than this are another run, or the robot is lost. */
const MOST_STRAYS = 20;
/** Less turning than this says nothing of which way the scans turn. */
const TELLING_RAD = 1;

/** Maps a recording whose scans may be out of order, and gives each its final pose. */
export class RecordingMapper<Source> {
  private readonly mapper: Mapper;
  private readonly order = new ScanOrder<Waiting<Source>>();
  private readonly entries: Entry<Source>[] = [];
  /** In the order in which they were mapped. */
  private readonly mapped: Entry<Source>[] = [];
  private straysInARow: Source[] = [];

  constructor(start?: Pose) {
    this.mapper = new Mapper(start);
  }

  /** The scan from which the rest cannot be joined to the map, if there is one. Nothing more is then mapped. */
  get brokenAt(): Source | undefined {
    return this.straysInARow.length > MOST_STRAYS ? this.straysInARow[0] : undefined;
  }

  /** The outline is made only when the scan's turn comes, since it takes far more memory than the ranges do. */
  add({ atS, wheelPose }: Stamp, outlineOf: () => Outline, source: Source): void {
    const entry = { atS, wheelPose, source, placement: null };
    this.entries.push(entry);
    const due = this.order.add({ atS, wheelPose, entry, outlineOf });
    if (due) this.map(due);
  }

  /** There must have been a scan. See `brokenAt` afterwards. */
  finish(): MappedRecording<Source> {
    for (const due of this.order.drain()) this.map(due);
    this.mapper.optimise();
    const grid = this.mapper.draw();
    return {
      grid,
      trajectory: this.entries.map((entry) => ({ atS: entry.atS, ...this.poseOf(entry) })),
      strays: this.entries.filter(({ placement }) => !placement).map(({ source }) => source),
      unmatched: this.mapper.unmatched,
      isMirrored: this.turnedWithWheelsRad() < -TELLING_RAD,
    };
  }

  private map({ atS, wheelPose, entry, outlineOf }: Waiting<Source>): void {
    if (this.brokenAt !== undefined) return;
    const last = this.mapped.at(-1);
    // A scan from long ago might well fit here too, since one corridor is much like another.
    const isLate = last && entry.atS < last.atS && isLeap(last, entry);
    entry.placement = isLate ? null : this.mapper.add({ atS, wheelPose, outline: outlineOf() });
    if (entry.placement) {
      this.mapped.push(entry);
      this.straysInARow = [];
    } else this.straysInARow.push(entry.source);
  }

  /** A stray is placed from the scan that is nearest to it in time. */
  private poseOf(entry: Entry<Source>): Pose {
    if (entry.placement) return poseOf(entry.placement);
    const apartS = ({ atS }: Entry<Source>): number => Math.abs(atS - entry.atS);
    const nearest = this.mapped.reduce((one, other) => (apartS(other) < apartS(one) ? other : one));
    const pose = this.poseOf(nearest);
    return isLeap(nearest, entry) ? pose : movedLike(pose, nearest.wheelPose, entry.wheelPose);
  }

  private turnedWithWheelsRad(): number {
    return this.mapped.reduce((total, to, index) => {
      const from = this.mapped[index - 1] ?? to;
      const turnRad = wrapRad(this.poseOf(to).heading - this.poseOf(from).heading);
      return total + turnRad * Math.sign(wrapRad(to.wheelPose.heading - from.wheelPose.heading));
    }, 0);
  }
}
