import type { Pose } from "../core/geometry/geometry.ts";
import { movedLike } from "../core/geometry/plane.ts";
import type { Sighting } from "../core/localize/tracker.ts";
import { isWithin } from "../core/mapping/keyframe.ts";
import { ScanOdometry } from "../core/mapping/scan-odometry.ts";
import type { Correction } from "./link.ts";
import { recordedScanOf } from "./recording.ts";

/** A scan is matched and recorded after so much movement. Between those, the wheels carry the pose. */
const STEP = { m: 0.08, rad: 0.1 };
const STILL = { m: 0.001, rad: 0.002 };
/** At rest it looks this often, and for this long it records what it sees. */
const AT_REST = { everyS: 1, recordsForS: 3 };
const LOST_AFTER_SCANS = 5;
/** No wheel slips this much in one step, so the scan has been fitted to other walls. */
const LEAP = { m: 0.25, rad: 0.4 };

/** Follows a robot that is making a map, and records its scans for the mapper. */
export class MappingTracker {
  /** Why the pose can no longer be trusted. It stays set. */
  lost: string | null = null;
  private readonly odometry: ScanOdometry;
  private matched: { sighting: Sighting; pose: Pose };
  private newest: Sighting;
  private correction: Correction;
  private movedAtS: number;
  private misfits = 0;

  constructor(
    start: Pose,
    first: Sighting,
    private readonly record: (line: string) => void,
  ) {
    this.odometry = new ScanOdometry(start, first);
    this.matched = { sighting: first, pose: start };
    this.newest = first;
    this.correction = { tracked: start, mapped: start };
    this.movedAtS = first.atS;
    this.write();
  }

  /** On the map, as the last correction had it. */
  poseAt({ wheelPose }: Sighting): Pose {
    const { matched, correction } = this;
    const tracked = movedLike(matched.pose, matched.sighting.wheelPose, wheelPose);
    return movedLike(correction.mapped, correction.tracked, tracked);
  }

  correct(correction: Correction): void {
    this.correction = correction;
  }

  follow(sighting: Sighting): void {
    const { atS, wheelPose } = sighting;
    const isStill = isWithin(wheelPose, this.newest.wheelPose, STILL);
    const last = this.matched.sighting;
    this.newest = sighting;
    if (!isStill) this.movedAtS = atS;
    const hasMoved = !isWithin(wheelPose, last.wheelPose, isStill ? STILL : STEP);
    if (this.lost || !(hasMoved || this.misfits > 0 || atS - last.atS >= AT_REST.everyS)) return;
    const pose = this.odometry.follow(sighting);
    this.misfits = pose ? 0 : this.misfits + 1;
    const hasLeapt = pose && !isWithin(pose, movedLike(this.matched.pose, last.wheelPose, wheelPose), LEAP);
    if (hasLeapt || this.misfits >= LOST_AFTER_SCANS) this.lost = "The scans do not fit those before them.";
    if (!pose || this.lost) return;
    this.matched = { sighting, pose };
    if (atS - this.movedAtS < AT_REST.recordsForS) this.write();
  }

  private write(): void {
    const { sighting, pose } = this.matched;
    this.record(`${JSON.stringify({ ...recordedScanOf(sighting), tracked: pose })}\n`);
  }
}
