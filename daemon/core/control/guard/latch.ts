import { type Leg, type Permit, ROUTE_TOLERANCE_M } from "../../contract/permit.ts";
import { type Remedy, remedyWith } from "../../contract/remedy.ts";
import type { Stop } from "../../contract/stop.ts";
import { distanceM, type Point } from "../../geometry/geometry.ts";

export interface Refusal extends Remedy {
  reason: string;
}

const ASK_AGAIN = "Give the instruction again.";

/** Armed or not, and which permits that allows. It starts disarmed, and only `arm` opens it. */
export class Latch {
  armId: string | null = null;
  /** The first cause since the last arming. */
  stop: Stop | null = null;
  /** Since the last arming. The guard sees none that is pressed while the robot is disarmed. */
  wasSwitchPressed = false;

  private stoppedAtS = Number.NEGATIVE_INFINITY;
  /** Each permit taken, with the time after which it would be refused as late anyway. */
  private readonly taken = new Map<string, number>();

  arm(armId: string): void {
    this.armId = armId;
    this.stop = null;
    this.wasSwitchPressed = false;
  }

  disarm(stop: Stop, nowS: number): void {
    this.armId = null;
    this.stop ??= stop;
    this.stoppedAtS = nowS;
  }

  /** A stop comes by its own socket, so it can overtake a request to arm. */
  wasStoppedAfter(atS: number): boolean {
    return this.stoppedAtS > atS;
  }

  /** Takes the permit and returns its first leg, or says why not. */
  admit(permit: Permit, position: Point, crawlSpeedMps: number, nowS: number): Leg | Refusal {
    if (this.armId === null) {
      return {
        reason: "The robot is disarmed.",
        ...remedyWith("arm", "Ask again once it is armed.", (command) => `Run ${command}, then ask again.`),
      };
    }
    if (permit.armId !== this.armId) {
      return { reason: "The permit dates from before the last arming.", remedy: ASK_AGAIN };
    }
    if (this.taken.has(permit.id)) {
      return { reason: "The permit has been used already.", remedy: ASK_AGAIN };
    }
    if (!(nowS <= permit.startByS)) {
      return { reason: "The permit arrived too late.", remedy: ASK_AGAIN };
    }
    const firstLeg = permit.legs[0];
    if (!firstLeg || !isContinuous(position, permit.legs)) {
      return { reason: "A leg does not begin where the robot would be.", remedy: ASK_AGAIN };
    }
    if (permit.maxSpeedMps < crawlSpeedMps) {
      return {
        reason: `The permit's ${permit.maxSpeedMps} m/s is too slow to turn the wheels.`,
        remedy: "Raise the policy's speed limit, or lower robot.min_speed_mps.",
      };
    }
    for (const [id, startByS] of this.taken) {
      if (startByS < nowS) this.taken.delete(id);
    }
    this.taken.set(permit.id, permit.startByS);
    return firstLeg;
  }
}

function isContinuous(start: Point, legs: readonly Leg[]): boolean {
  let position = start;
  for (const { points } of legs) {
    const first = points[0];
    if (!first || !(distanceM(position, first) <= ROUTE_TOLERANCE_M)) return false;
    position = points.at(-1) ?? first;
  }
  return true;
}
