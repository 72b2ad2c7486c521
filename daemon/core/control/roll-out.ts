import { isZero, type WheelSpeeds, ZERO } from "./board.ts";
import type { WheelTravel } from "./encoders.ts";
import type { WheelEvidence } from "./wheel-watch.ts";

/** More than a count that flickers on an edge; and what one wheel may roll while the other has yet to start. */
const LEAST_ALONE_M = { rolling: 0.003, starting: 0.03 };
/** No two wheels coast alike, so one may roll this share of its way after the other has stopped. */
const UNEVEN_SHARE = 0.5;

/** More than a healthy wheel is often given before it starts. */
const MOST_UNSEEN_M = 0.03;

/** One wheel's counts, set against the other's. */
class Pairing {
  /** The other wheel's travel since the zero, and since this one last counted the way it was told. */
  private otherRolledM = 0;
  private otherAloneM = 0;

  private wasRolling = false;

  measured(forwardsM: number, otherM: number, driven: boolean, isRolling: boolean): void {
    if (driven) this.wasRolling = isRolling;
    this.otherRolledM = driven ? 0 : this.otherRolledM + Math.abs(otherM);
    this.otherAloneM = forwardsM > 0 ? 0 : this.otherAloneM + Math.abs(otherM);
  }

  /** In a bend the slower wheel does stop first, by a share that the two commands give. */
  stoppedTooSoon(ownMps: number, otherMps: number, metresPerCount: number): boolean {
    if (ownMps === 0) return false;
    const bendShare = Math.max(0, 1 - Math.abs(ownMps / otherMps)) ** 2;
    const leastAloneM = Math.max(2 * metresPerCount, LEAST_ALONE_M[this.wasRolling ? "rolling" : "starting"]);
    return this.otherAloneM > leastAloneM + (bendShare + UNEVEN_SHARE) * this.otherRolledM;
  }
}

/**
 * Watches both encoders from a stop to standstill. The guard needs over half a second to tell a
 * failed encoder, so a stop for another cause would otherwise leave a wrong heading trusted.
 */
export class RollOut {
  private readonly left = new Pairing();
  private readonly right = new Pairing();
  private lastDriven: WheelSpeeds = ZERO;
  private watching = false;

  begin(): void {
    this.watching = true;
  }

  measured({ leftM, rightM }: WheelTravel, command: WheelSpeeds, wheels: WheelEvidence): void {
    const driven = !isZero(command);
    if (driven) {
      this.lastDriven = command;
      this.watching = false;
    }
    this.left.measured(leftM * Math.sign(this.lastDriven.leftMps), rightM, driven, wheels.left.isRolling);
    this.right.measured(rightM * Math.sign(this.lastDriven.rightMps), leftM, driven, wheels.right.isRolling);
  }

  /** Call at standstill. True, once, if a wheel ceased to count while it was driven or the other rolled on. */
  endsInDoubt(metresPerCount: number, unseenM = 0): boolean {
    const { leftMps, rightMps } = this.lastDriven;
    const inDoubt =
      this.watching &&
      (unseenM > MOST_UNSEEN_M + metresPerCount ||
        this.left.stoppedTooSoon(leftMps, rightMps, metresPerCount) ||
        this.right.stoppedTooSoon(rightMps, leftMps, metresPerCount));
    this.watching = false;
    this.lastDriven = ZERO;
    return inDoubt;
  }
}
