import type { LidarReading } from "../core/contract/inputs.ts";
import { remedyWith } from "../core/contract/remedy.ts";
import { distanceM, type Pose } from "../core/geometry/geometry.ts";
import { PoseHistory } from "../core/geometry/pose-history.ts";
import { clutterAt } from "../core/localize/fit.ts";
import { outlineOf, thinned } from "../core/localize/outline.ts";
import { EVERY_LIKELY_PLACE } from "../core/localize/placing.ts";
import { isSamePlace } from "../core/localize/search.ts";
import { FEWEST_RETURNS, type Sighting, Tracker } from "../core/localize/tracker.ts";
import { WallField } from "../core/localize/wall-field.ts";
import type { LidarView } from "../core/messages/status.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import type { Scan } from "../core/world/scan.ts";
import type { Correction, LidarLink, Located, LocateRequest, WheelSample } from "./link.ts";
import { locate, notFound } from "./locate.ts";
import { MappingTracker } from "./mapping-tracker.ts";
import { Obstacles } from "./obstacles.ts";
import { isSameGrid } from "./same-grid.ts";
import { SpeckleFilter } from "./speckle-filter.ts";

const SHOWN = { most: 240, spacingM: 0.04 };
const CARRIED_M = 1;
/** Counts come only while the wheels turn, so after this long none are on their way. */
const COUNTS_COME_WITHIN_S = 0.3;
const UNPLACED = "The robot has not been found on the floor plan yet.";

export interface ScanProcessorParts {
  floorPlan: OccupancyGrid | null;
  /** Takes the readings for motion. */
  tell(reading: LidarReading): void;
  /** Adds a line to a recording. */
  append(file: string, line: string): void;
}

/** All of the lidar process's logic. It has no clock, timer or port: its host brings those. */
export class ScanProcessor implements LidarLink {
  private readonly tell: (reading: LidarReading) => void;
  private readonly append: ScanProcessorParts["append"];
  private wheels = new PoseHistory();
  private obstacles = new Obstacles();
  private speckle = new SpeckleFilter();
  private field: WallField | null = null;
  private tracker: Tracker | null = null;
  /** The newest scan, if the tracker has yet to follow it. */
  private unfollowed: Scan | undefined;
  /** It stands in for the tracker, and begins with the next scan. */
  private mapping: { file: string; start: Pose; tracker?: MappingTracker; last?: Scan } | undefined;
  /** The map has moved under the robot since its last position was told. */
  private isRebased = false;
  /** Null while it is blind. */
  private sighting: Sighting | null = null;
  private blindness = "The lidar has sent no scan yet.";

  constructor({ floorPlan, tell, append }: ScanProcessorParts) {
    this.append = append;
    this.tell = tell;
    this.useFloorPlan(floorPlan);
  }

  readWheels({ atS, pose }: WheelSample): void {
    this.wheels.add(atS, pose);
    if (this.unfollowed && atS >= this.unfollowed.measuredAtS) this.catchUp();
  }

  /** Motion has restarted, and its wheels count from somewhere new. */
  forgetWheels(): void {
    this.wheels = new PoseHistory();
    this.obstacles = new Obstacles();
    this.speckle = new SpeckleFilter();
    this.tracker = null;
    this.loseMapping("The wheels' count has begun again.");
    if (this.sighting) this.sighting = { ...this.sighting, wheelPose: this.wheels.poseAt(this.sighting.atS) };
  }

  readScan(scan: Scan): void {
    const { measuredAtS } = scan;
    if (scan.beams.length < FEWEST_RETURNS) {
      this.goBlind(`The lidar is turning, but only ${scan.beams.length} of its beams return.`, measuredAtS);
      return;
    }
    const whole = this.sightingOf(scan);
    const clean = this.speckle.clean(scan, whole.outline, whole.wheelPose);
    this.sighting = { ...whole, outline: clean.outline };
    if (this.mapping) this.followMapping(this.mapping, scan, this.sighting);
    else this.followOnPlan(clean.scan, this.sighting);
    this.tell({ source: "obstacles", measuredAtS, ranges: this.obstacles.rangesAt(this.sighting) });
  }

  startMapping(file: string, start: Pose): void {
    this.mapping = { file, start };
    this.unfollowed = undefined;
    this.tracker = null;
  }

  correctMapping(correction: Correction): void {
    this.mapping?.tracker?.correct(correction);
    this.isRebased = this.mapping !== undefined;
  }

  loseMapping(detail: string): void {
    if (this.mapping?.tracker) this.mapping.tracker.lost ??= detail;
  }

  endMapping(): void {
    const { field, sighting, mapping } = this;
    this.mapping = undefined;
    if (!mapping || !field || !sighting || mapping.tracker?.lost) return;
    this.tracker = new Tracker(field, mapping.tracker?.poseAt(sighting) ?? mapping.start, sighting);
  }

  goBlind(detail: string, nowS: number): void {
    this.sighting = null;
    this.unfollowed = undefined;
    this.blindness = detail;
    this.report(nowS, { kind: "blind", detail });
  }

  useFloorPlan(floorPlan: OccupancyGrid | null): void {
    if (!isSameGrid(floorPlan, this.field?.grid ?? null))
      this.useField(floorPlan && new WallField(floorPlan));
  }

  /** The pose carries over to a changed plan, and the next scans judge it there. */
  useField(field: WallField | null): void {
    this.field = field;
    const { tracker, sighting } = this;
    this.tracker =
      field && sighting && tracker?.lost === null
        ? new Tracker(field, tracker.poseAt(sighting), sighting)
        : null;
  }

  locate(request: LocateRequest): Located {
    const { field, sighting, tracker } = this;
    if (!sighting) return notFound(this.blindness, { remedy: "Check the lidar's cable, power and window." });
    if (this.mapping) return notFound("The map so far is being drawn.", { remedy: "Try again in a moment." });
    if (!field)
      return notFound(
        "The map has no floor plan.",
        remedyWith("arm-at", "", (command) => `Run ${command}.`),
      );
    // A robot that was carried off may be tracking a look-alike corner, so only a flawless fit goes unchecked.
    const tracking = tracker?.isSure ? tracker.poseAt(sighting) : undefined;
    const isFlawless = tracker && tracker.misfit <= EVERY_LIKELY_PLACE.margin;
    if (tracking && isFlawless && isSamePlace(tracking, request.at ?? tracking)) {
      return { found: true, pose: tracking, by: "tracking" };
    }
    // The last pose of a lost robot is the very one that the scans have ruled out.
    const last = tracker?.lost ? undefined : request.last;
    const located = locate(field, sighting.outline, { ...request, last, tracking });
    if (!located.found) return located;
    // What vanished beside it was left behind when it was carried off.
    if (tracker && distanceM(tracker.pose, located.pose) > CARRIED_M) this.obstacles = new Obstacles();
    this.tracker = new Tracker(field, located.pose, sighting);
    this.tracker.follow(sighting);
    return located;
  }

  view(): LidarView {
    const { field, sighting, tracker } = this;
    if (!sighting) return blindView(this.blindness);
    const shown = thinned(sighting.outline, SHOWN.most, SHOWN.spacingM);
    const seen = {
      measuredAtS: sighting.atS,
      fit: tracker && 1 - tracker.misfit,
      points: shown.returns.map(({ x, y }) => ({ x, y })),
      pose: null,
      clutter: [],
    };
    const mapping = this.mapping?.tracker;
    if (mapping?.lost) return { ...seen, state: "lost", detail: mapping.lost };
    if (mapping)
      return {
        ...seen,
        state: "mapping",
        detail: "Its scans are being recorded.",
        pose: mapping.poseAt(sighting),
      };
    if (!field) return { ...seen, state: "watching", detail: "The lidar is watching for obstacles." };
    if (!tracker) return { ...seen, state: "unplaced", detail: UNPLACED };
    if (tracker.lost) return { ...seen, state: "lost", detail: tracker.lost };
    const pose = tracker.poseAt(sighting);
    const clutter = clutterAt(field, shown, pose);
    return { ...seen, state: "tracking", detail: "The scan fits the floor plan.", pose, clutter };
  }

  private sightingOf(scan: Scan): Sighting {
    const atS = scan.measuredAtS;
    const outline = outlineOf(scan, (thenS) => this.wheels.poseAt(thenS));
    return { atS, wheelPose: this.wheels.poseAt(atS), outline };
  }

  /** The wheels' counts come late, and without them a turn bends the walls. So a scan waits for its counts. */
  private followOnPlan(scan: Scan, newest: Sighting): void {
    const { field, tracker } = this;
    this.catchUp();
    const uncountedS = newest.atS - this.wheels.newestAtS;
    this.unfollowed = uncountedS > 0 && uncountedS < COUNTS_COME_WITHIN_S ? scan : undefined;
    if (!this.unfollowed) tracker?.follow(newest);
    this.tellPlace(newest.atS, field && (tracker ? tracker.lost : UNPLACED), tracker?.poseAt(newest));
  }

  private catchUp(): void {
    const { tracker, unfollowed: scan } = this;
    this.unfollowed = undefined;
    if (!scan || !tracker) return;
    tracker.follow(this.sightingOf(scan));
    if (tracker.lost) this.report(scan.measuredAtS, { kind: "lost", detail: tracker.lost });
  }

  /** For the same reason, it is always one scan behind. */
  private followMapping(mapping: NonNullable<typeof this.mapping>, scan: Scan, newest: Sighting): void {
    const { last = scan, start, file } = mapping;
    const sighting = this.sightingOf(last);
    mapping.last = scan;
    mapping.tracker?.follow(sighting);
    mapping.tracker ??= new MappingTracker(start, sighting, (line) => this.append(file, line));
    this.tellPlace(newest.atS, mapping.tracker.lost, mapping.tracker.poseAt(newest));
  }

  private tellPlace(measuredAtS: number, lost: string | null, pose: Pose | undefined): void {
    this.report(measuredAtS, lost ? { kind: "lost", detail: lost } : null);
    if (pose && !lost)
      this.tell({ source: "position", measuredAtS, pose, ...(this.isRebased && { isRebased: true }) });
    this.isRebased = false;
  }

  private report(measuredAtS: number, problem: { kind: "blind" | "lost"; detail: string } | null): void {
    this.tell({ source: "lidar", measuredAtS, locates: Boolean(this.field ?? this.mapping), problem });
  }
}

export function blindView(detail: string): LidarView {
  return { state: "blind", detail, measuredAtS: null, fit: null, points: [], pose: null, clutter: [] };
}
