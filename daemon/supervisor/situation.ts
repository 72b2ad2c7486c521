import type { Caller } from "../core/contract/caller.ts";
import { DOCKING, placeInLaneM, stagingPoseOf, type TaughtDock } from "../core/contract/dock.ts";
import type { Refusal } from "../core/contract/refusal.ts";
import { remedyWith } from "../core/contract/remedy.ts";
import type { Schedule } from "../core/errands/schedule.ts";
import type { Moment, Snapshot } from "../core/gate/snapshot.ts";
import type { Point, Pose } from "../core/geometry/geometry.ts";
import type { Trip } from "../core/grounding/world.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { placeLabel } from "../core/world/places.ts";
import type { MotionLink } from "../motion/link.ts";
import { type Clock, steadyCalendar } from "../platform/clock.ts";
import type { Assessor } from "../reader/assessor.ts";
import type { Site } from "../site/site.ts";
import { Blockages } from "./errands/blockages.ts";
import { MapUpdates } from "./robot/map-update.ts";

const PERMITS_REMEMBERED = 8;
/** Nearer to its dock than this, the robot backs out before it turns. */
const BESIDE_DOCK_M = 0.75 * DOCKING.laneM;

/** The supervisor's knowledge of the present, and the snapshots that are taken of it. */
export class Situation {
  readonly dateMs: () => number;
  readonly unavailable = new Set<string>();
  readonly blockages = new Blockages();
  readonly mapUpdates = new MapUpdates();
  /** From the latest check of the map, which takes a while. */
  mapWarnings: string[] | undefined;
  /** From the sending of a permit to the trip's end. Motion's own report lags at the start. */
  tripOpen = false;
  /** Counts the errands that have been begun. */
  errandsBegun = 0;
  schedules: Schedule[] = [];
  /** What each requester last approved, since the daemon started. */
  readonly lastTrips = new Map<string, Trip | undefined>();
  /** Those who are paired. */
  people: () => Caller[] = () => [];
  pausedBy: string | undefined;
  dock: TaughtDock | undefined;
  /** It is disarmed by a passing fault, and its errands are kept for when it has armed itself again. */
  isRecovering = false;
  /** From a map's first scan until it is saved or discarded. */
  isMapping = false;
  /** What the lidar finds the robot on meanwhile, once `mapSoFarReady` has resolved. */
  mapSoFar: OccupancyGrid | undefined;
  mapSoFarReady: Promise<unknown> | undefined;
  private stops = 0;
  private readonly cancels = new Map<string, number>();
  private permitted: string[] = [];

  constructor(
    public site: Site,
    readonly clock: Clock,
    readonly motion: MotionLink,
    readonly assessor: Assessor,
  ) {
    this.dateMs = steadyCalendar(clock);
  }

  get isPaused(): boolean {
    return this.pausedBy !== undefined;
  }

  get lidarGrid(): OccupancyGrid | undefined {
    return this.mapSoFar ?? this.site.map.lidarGrid;
  }

  /** Why no errand may be driven now. */
  mappingRefusal(): Refusal | undefined {
    if (!this.isMapping) return undefined;
    const remedy = remedyWith(
      "save-map",
      "An operator must save or discard it.",
      (command) => `Run ${command}, or discard it.`,
    );
    return { check: "mapping", reason: "a map is being made", ...remedy };
  }

  nowS(): number {
    return this.clock.nowS();
  }

  modelId(): string | null {
    const model = this.assessor.model();
    return model.state === "ready" ? model.sha256.slice(0, 16) : null;
  }

  /** A stop voids whatever is being read or planned. A cancel, which has a `requester`, voids only theirs. */
  interrupt(requester?: string): void {
    if (requester === undefined) this.stops += 1;
    else this.cancels.set(requester, (this.cancels.get(requester) ?? 0) + 1);
  }

  /** Gives the test of whether an interruption has come since this call. */
  watchForInterruption(requester: string): () => boolean {
    const count = (): number => this.stops + (this.cancels.get(requester) ?? 0);
    const before = count();
    return () => count() !== before;
  }

  /** Stops, as they are named to a person. */
  labels(placeIds: string[]): string {
    return placeIds.map((id) => placeLabel(this.site.map.places, id)).join(", then ");
  }

  /** What routes should go round, if they can. */
  blocked(): Point[] {
    return this.blockages.since(this.nowS() - this.site.config.policy.detours.remember_s);
  }

  /** How far out from its dock the robot is, if it is in the lane. */
  laneM(): number | undefined {
    const { pose, poseTrusted } = this.motion.status();
    return this.dock && poseTrusted ? placeInLaneM(this.dock, pose) : undefined;
  }

  /** Where its next route will begin, if it must first leave its dock. */
  stagingPose(): Pose | undefined {
    return this.dock && (this.laneM() ?? Infinity) < BESIDE_DOCK_M ? stagingPoseOf(this.dock) : undefined;
  }

  notePermit(proposalId: string): void {
    this.permitted = [...this.permitted, proposalId].slice(-PERMITS_REMEMBERED);
  }

  moment(): Moment {
    const status = this.motion.status();
    const { atS, armId, pose, poseTrusted, travelSinceFixM, topSpeedMps, board, inputs } = status;
    const state = this.tripOpen && status.state === "idle" ? "moving" : status.state;
    return {
      nowS: this.nowS(),
      dateMs: this.dateMs(),
      motion: { atS, state, armId, pose, poseTrusted, travelSinceFixM, topSpeedMps, board, inputs },
      modelId: this.modelId(),
      unavailable: [...this.unavailable],
      permitted: this.permitted,
      ...(this.isPaused && { paused: true }),
      ...(this.isMapping && { mapping: true }),
      ...(this.dock && { dock: { pose: this.dock.pose, contacts: this.dock.contacts } }),
    };
  }

  /** The moment as it would be with the robot at rest in `pose`, and free to go. It is for planning, and never for a permit. */
  momentAtRest(pose: Pose): Moment {
    const { paused: _, ...moment } = this.moment();
    const { motion } = moment;
    return {
      ...moment,
      motion: { ...motion, pose, state: motion.state === "moving" ? "idle" : motion.state },
    };
  }

  snapshot(moment: Moment = this.moment()): Snapshot {
    return { ...this.site.domain, ...moment };
  }
}
