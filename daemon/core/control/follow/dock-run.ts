import { isZero, type WheelSpeeds, ZERO } from "../../contract/board.ts";
import { DOCKING, type DockingTerms } from "../../contract/dock.ts";
import type { ObstaclesConfig } from "../../contract/inputs.ts";
import { type MotionLimits, TICK_S } from "../../contract/limits.ts";
import type { Leg, Permit } from "../../contract/permit.ts";
import { distanceM, type Point, type Pose } from "../../geometry/geometry.ts";
import { movedLike, seenFrom, wrapRad } from "../../geometry/plane.ts";
import { refined } from "../../localize/refine.ts";
import { TaughtOutline } from "../../localize/taught-outline.ts";
import type { ObstacleBuffer } from "../estimate/obstacle-buffer.ts";
import type { Odometry } from "../estimate/odometry.ts";
import { Follower, type Forecast, ramp } from "./follower.ts";
import { PermitRun } from "./permit-run.ts";
import { zoneCapMps } from "./speed-cap.ts";
import { type Surroundings, type WayAhead, wayAhead } from "./way-ahead.ts";

const ORIGIN: Pose = { x: 0, y: 0, heading: 0 };
/** It aims this far past the taught pose, which may have barely touched the contacts. */
const PRESS_M = 0.015;
/** Near the end, wheels that stall or spin have met the dock. The guard would call a longer stall a fault. */
const CONTACT = { withinM: 0.05, stalledS: 0.25, stalledM: 0.002, longestS: 3 };
/** What is this near to something that was taught is that thing. */
const KNOWN_M = 0.05;
/** How far the map's pose is trusted, where the scan leaves a direction open. */
const MAP_SPREAD = { spreadM: 0.04, spreadRad: 0.05 };
/** A match that is further than this from the map's pose has found something else. */
const MOST_SHIFT_M = 0.12;
const NEW_MATCH_SHARE = 0.4;
const MATCHED_RETURNS = 90;

function turnedRound(pose: Pose): Pose {
  return { ...pose, heading: wrapRad(pose.heading + Math.PI) };
}

/** The same movement, for a robot that is taken to face the other way. */
function mirrored({ leftMps, rightMps }: WheelSpeeds): WheelSpeeds {
  return isZero({ leftMps, rightMps }) ? ZERO : { leftMps: -rightMps, rightMps: -leftMps };
}

/** Follows the lane onto the dock or off it, steering by how each scan fits the one that was taught. */
export class DockRun extends PermitRun {
  private readonly taught: TaughtOutline;
  private readonly isReversing: boolean;
  private readonly lane: Follower;
  /** The docked pose, in the wheels' frame. */
  private docked: Pose;
  /** Takes the map's frame to the wheels', as of this tick. */
  private frames: Pick<Odometry, "pose" | "wheelPose">;
  private seen: { points: readonly Point[]; strangers: ObstacleBuffer } | undefined;
  private contact = { forS: 0, stalledS: 0, from: ORIGIN };
  private hasMetDock = false;

  constructor(
    permit: Permit,
    private readonly terms: DockingTerms,
    leg: Leg,
    limits: MotionLimits,
    { pose, wheelPose }: Odometry,
  ) {
    super(permit, leg, limits);
    this.restrict({ maxSpeedMps: DOCKING.speedMps, keepOut: [], slowZones: [] });
    this.taught = new TaughtOutline(terms.outline);
    this.isReversing = (terms.way === "in") === (terms.contacts === "behind");
    this.frames = { pose, wheelPose };
    this.docked = movedLike(wheelPose, pose, terms.pose);
    const start = this.inLane(pose);
    // It backs straight out, since it must not turn against the contacts.
    const points =
      terms.way === "in"
        ? [-2 * DOCKING.laneM, PRESS_M].map((x) => ({ x, y: 0 }))
        : [start, { x: DOCKING.laneM, y: start.y }];
    this.lane = new Follower({ ...leg, points }, limits);
  }

  override get intendedTravelM(): number {
    return this.cancelled ? 0 : this.lane.intendedTravelM;
  }

  override pointsAhead(): Point[] {
    return [];
  }

  override isDone(command: WheelSpeeds): boolean {
    return isZero(command) && (this.cancelled || this.hasMetDock || this.lane.finished);
  }

  /** Looks the way that it travels, at all but what was there when the dock was taught. */
  override look(
    { obstacleBuffer, odometry }: Surroundings,
    command: WheelSpeeds,
    sensor: ObstaclesConfig,
  ): WayAhead {
    const { pose, wheelPose } = odometry;
    this.frames = { pose, wheelPose };
    if (this.seen?.points !== obstacleBuffer.points) {
      this.match(obstacleBuffer.points);
      const strangers = obstacleBuffer.only(
        (point) => this.taught.gapM(seenFrom(this.docked, point)) > KNOWN_M,
      );
      this.seen = { points: obstacleBuffer.points, strangers };
    }
    const facing = this.isReversing ? { pose, wheelPose: turnedRound(wheelPose) } : this.frames;
    const speedMps = Math.abs(command.leftMps + command.rightMps) / 2;
    return wayAhead(
      this,
      { obstacleBuffer: this.seen.strangers, odometry: facing },
      speedMps,
      sensor,
      this.limits,
    );
  }

  override steer({ counted, steered, atRest }: Forecast, _driftM: number, current: WheelSpeeds): WheelSpeeds {
    const forecast = {
      counted: this.inLane(counted),
      steered: this.inLane(steered),
      atRest: this.inLane(atRest),
    };
    if (this.terms.way === "in" && !isZero(current)) this.feelForDock(-forecast.counted.x);
    // With no lidar it has never looked.
    if (this.cancelled || this.holding || this.hasMetDock || !this.seen) return ZERO;
    const asTravelling = (wheels: WheelSpeeds): WheelSpeeds => (this.isReversing ? mirrored(wheels) : wheels);
    const capMps = zoneCapMps(this.bounds, counted, this.limits);
    const wanted = asTravelling(this.lane.steer(forecast, asTravelling(current), capMps));
    return isZero(wanted)
      ? ZERO
      : ramp(current, wanted, this.limits.robot.acceleration_mps2 * TICK_S, capMps);
  }

  /** A pose on the map, in a frame that has the dock at its origin and the travel along +x. */
  private inLane(onMap: Pose): Pose {
    const { pose, wheelPose } = this.frames;
    const { x, y, heading } = movedLike(ORIGIN, this.docked, movedLike(wheelPose, pose, onMap));
    return this.isReversing ? { x: -x, y: -y, heading } : { x, y, heading };
  }

  private match(points: readonly Point[]): void {
    const { pose, wheelPose } = this.frames;
    const stride = Math.ceil(points.length / MATCHED_RETURNS);
    const returns = points.flatMap((point, at) =>
      at % stride === 0 ? { ...seenFrom(wheelPose, point), rangeM: distanceM(wheelPose, point) } : [],
    );
    const guess = { pose: movedLike(ORIGIN, this.terms.pose, pose), ...MAP_SPREAD };
    const before = movedLike(ORIGIN, this.docked, wheelPose);
    const match = refined(this.taught, { sensor: ORIGIN, returns }, before, guess);
    const { x, y, heading } = distanceM(match, guess.pose) <= MOST_SHIFT_M ? match : guess.pose;
    const blended = {
      x: before.x + NEW_MATCH_SHARE * (x - before.x),
      y: before.y + NEW_MATCH_SHARE * (y - before.y),
      heading: before.heading + NEW_MATCH_SHARE * wrapRad(heading - before.heading),
    };
    this.docked = movedLike(wheelPose, blended, ORIGIN);
  }

  private feelForDock(toGoM: number): void {
    if (toGoM > CONTACT.withinM) return;
    const { contact } = this;
    const { wheelPose } = this.frames;
    contact.forS += TICK_S;
    contact.stalledS += TICK_S;
    if (distanceM(contact.from, wheelPose) > CONTACT.stalledM)
      Object.assign(contact, { from: wheelPose, stalledS: 0 });
    this.hasMetDock = contact.stalledS >= CONTACT.stalledS || contact.forS >= CONTACT.longestS;
  }
}
