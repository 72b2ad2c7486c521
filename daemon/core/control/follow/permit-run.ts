import { isZero, type WheelSpeeds, ZERO } from "../../contract/board.ts";
import type { ObstaclesConfig } from "../../contract/inputs.ts";
import { type MotionLimits, TICK_S } from "../../contract/limits.ts";
import type { Leg, Permit } from "../../contract/permit.ts";
import type { Point, Pose } from "../../geometry/geometry.ts";
import { distanceToZoneM } from "../../geometry/plane.ts";
import { Follower, type Forecast, ramp } from "./follower.ts";
import { Pace } from "./pace.ts";
import { type Bounds, zoneCapMps } from "./speed-cap.ts";
import { type Surroundings, type WayAhead, wayAhead } from "./way-ahead.ts";

/** How long the way must stay clear before a held robot goes on. */
const CLEAR_S = 2;
/** How far clear of a zone the body must be to have left it, beyond the guard's own margins. */
const LEFT_ZONE_M = 0.05;

/** One permit being carried out: its current leg, its limits, and whether it is held. */
export class PermitRun {
  readonly permit: Permit;
  bounds: Bounds;
  leg: Leg;
  legIndex = 0;
  cancelled = false;
  holding = false;

  protected readonly limits: MotionLimits;
  private readonly pace: Pace;
  private follower: Follower;
  private blockedAtS = Number.NEGATIVE_INFINITY;

  constructor(permit: Permit, firstLeg: Leg, limits: MotionLimits) {
    this.permit = permit;
    this.limits = limits;
    this.bounds = permit;
    this.leg = firstLeg;
    this.pace = new Pace(limits.topSpeedMps);
    this.follower = new Follower(firstLeg, limits);
  }

  get intendedTravelM(): number {
    return this.cancelled ? 0 : this.follower.intendedTravelM;
  }

  pointsAhead(lengthM: number): Point[] {
    return this.follower.pointsAhead(lengthM);
  }

  /** True when the leg needs nothing more of the wheels. */
  isDone(command: WheelSpeeds): boolean {
    return isZero(command) && (this.cancelled || this.follower.finished);
  }

  look(around: Surroundings, command: WheelSpeeds, sensor: ObstaclesConfig): WayAhead {
    const forwardMps = Math.max(0, (command.leftMps + command.rightMps) / 2);
    return wayAhead(this, around, forwardMps, sensor, this.limits);
  }

  /** The next command, for the guard to judge. */
  steer(forecast: Forecast, driftM: number, current: WheelSpeeds, way: WayAhead): WheelSpeeds {
    const pose = forecast.counted;
    const { robot, crawlSpeedMps } = this.limits;
    this.closeZonesLeft(pose, robot.radius_m + driftM + LEFT_ZONE_M);
    // An obstacle slows the robot to a crawl at most; holding it is the guard's decision.
    const capMps = Math.min(
      zoneCapMps(this.bounds, pose, this.limits),
      Math.max(crawlSpeedMps, way.holdCapMps),
    );
    const isBraking = this.cancelled || this.holding;
    const paceMps = this.pace.next(way.passingMps);
    const wanted = isBraking ? ZERO : this.follower.steer(forecast, current, Math.min(capMps, paceMps));
    // The follower has counted on the coast, which begins only when the power is cut.
    if (isZero(wanted) && !isBraking) return ZERO;
    // One tick's worth however late the tick is, so that there is no catching up.
    return ramp(current, wanted, robot.acceleration_mps2 * TICK_S, capMps);
  }

  noteBlocked(blocked: boolean, nowS: number): void {
    if (blocked) this.blockedAtS = nowS;
    this.holding = nowS - this.blockedAtS < CLEAR_S;
  }

  /** False when there is no further leg. */
  beginNextLeg(): boolean {
    const leg = this.permit.legs[this.legIndex + 1];
    if (!leg) return false;
    this.leg = leg;
    this.legIndex += 1;
    this.follower = new Follower(leg, this.limits);
    return true;
  }

  restrict(extra: Bounds): void {
    const { maxSpeedMps, keepOut, slowZones } = this.bounds;
    this.bounds = {
      maxSpeedMps: Math.min(maxSpeedMps, extra.maxSpeedMps),
      keepOut: distinct([...keepOut, ...extra.keepOut]),
      slowZones: distinct([...slowZones, ...extra.slowZones]),
    };
  }

  private closeZonesLeft(pose: Pose, clearM: number): void {
    if (!this.bounds.keepOut.some((zone) => zone.leaving)) return;
    const keepOut = this.bounds.keepOut.map((zone) => ({
      ...zone,
      leaving: zone.leaving && distanceToZoneM(pose, zone.outline) < clearM,
    }));
    this.bounds = { ...this.bounds, keepOut };
  }
}

/** Each reload sends every zone again, and the tick must not slow down with their number. */
function distinct<Zone>(zones: Zone[]): Zone[] {
  return [...new Map(zones.map((zone) => [JSON.stringify(zone), zone])).values()];
}
