import { isZero, type WheelSpeeds, ZERO } from "./board.ts";
import type { WheelTravel } from "./encoders.ts";

/** More than a count that flickers on an edge. */
const LEAST_ALONE_M = 0.002;
/** No two wheels brake alike, so one may roll this share of its way after the other has stopped. */
const UNEVEN_SHARE = 0.1;

/** One wheel's counts, set against the other's. */
class Pairing {
  /** The other wheel's travel since the zero, and since this one last counted the way it was told. */
  private otherRolledM = 0;
  private otherAloneM = 0;

  measured(forwardsM: number, otherM: number, driven: boolean): void {
    this.otherRolledM = driven ? 0 : this.otherRolledM + Math.abs(otherM);
    this.otherAloneM = forwardsM > 0 ? 0 : this.otherAloneM + Math.abs(otherM);
  }

  /** In a bend the slower wheel does stop first, by a share that the two commands give. */
  stoppedTooSoon(ownMps: number, otherMps: number, leastAloneM: number): boolean {
    if (ownMps === 0) return false;
    const bendShare = Math.max(0, 1 - Math.abs(ownMps / otherMps)) ** 2;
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

  measured({ leftM, rightM }: WheelTravel, command: WheelSpeeds): void {
    const driven = !isZero(command);
    if (driven) {
      this.lastDriven = command;
      this.watching = false;
    }
    this.left.measured(leftM * Math.sign(this.lastDriven.leftMps), rightM, driven);
    this.right.measured(rightM * Math.sign(this.lastDriven.rightMps), leftM, driven);
  }

  /** Call at standstill. True, once, if a wheel ceased to count while the other rolled on. */
  endsInDoubt(metresPerCount: number): boolean {
    const leastM = Math.max(LEAST_ALONE_M, 2 * metresPerCount);
    const { leftMps, rightMps } = this.lastDriven;
    const inDoubt =
      this.watching &&
      (this.left.stoppedTooSoon(leftMps, rightMps, leastM) ||
        this.right.stoppedTooSoon(rightMps, leftMps, leastM));
    this.watching = false;
    this.lastDriven = ZERO;
    return inDoubt;
  }
}
