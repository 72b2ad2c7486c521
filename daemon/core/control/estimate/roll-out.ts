import { isZero, type WheelSpeeds, ZERO } from "../../contract/board.ts";
import type { WheelTravel } from "../../contract/encoders.ts";
import type { WheelEvidence } from "./wheel-watch.ts";

/** More than a count that flickers on an edge. */
const FLICKER_M = 0.001;
/** How far a wheel may have been driven without a count: while the other rolled, and at all. */
const MOST_UNSEEN_M = { alone: 0.002, ever: 0.025 };
/** No two wheels coast alike, so one may roll this share of its way after the other has stopped. */
const UNEVEN_SHARE = 0.5;
const FORECAST_ERROR = { m: 0.003, share: 0.2 };

/** One wheel's counts, set against the other's. */
class Pairing {
  /** The other wheel's travel since the zero, and since this one last counted the way it was told. */
  private otherRolledM = 0;
  private otherAloneM = 0;
  /** Counted since the zero, against the way that it was going then. */
  private backM = 0;
  private wasForwards = false;

  measured(forwardsM: number, otherM: number, driven: boolean): void {
    this.otherRolledM = driven ? 0 : this.otherRolledM + Math.abs(otherM);
    this.otherAloneM = forwardsM > 0 ? 0 : this.otherAloneM + Math.abs(otherM);
    if (driven) this.wasForwards = forwardsM >= 0;
    this.backM = driven || !this.wasForwards ? 0 : Math.max(0, this.backM - forwardsM);
  }

  /** With no model of the motor. In a bend the slower wheel does stop first, by a share that the commands give. */
  stoppedTooSoon(ownMps: number, otherMps: number, countM: number): boolean {
    const bendShare = Math.max(0, 1 - Math.abs(ownMps / otherMps)) ** 2;
    const allowedM = Math.max(FLICKER_M, 2 * countM) + (bendShare + UNEVEN_SHARE) * this.otherRolledM;
    return ownMps !== 0 && this.otherAloneM > allowedM;
  }

  /** A robot that rocks back does so on both wheels. */
  turnedBackUnlike(other: Pairing, countM: number): boolean {
    return this.backM - other.backM > Math.max(FLICKER_M, countM);
  }

  wentUnseen(unseenM: number, countM: number): boolean {
    const wasAlone = this.otherAloneM > Math.max(FLICKER_M, countM);
    return unseenM > countM + (wasAlone ? MOST_UNSEEN_M.alone : MOST_UNSEEN_M.ever);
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
  /** What each wheel has yet to roll, of the forecast at the stop, and the longer of those forecasts. */
  private owed: (WheelTravel & { ofM: number }) | undefined;

  begin(forecast: WheelTravel | undefined): void {
    if (this.watching) return;
    this.watching = true;
    this.owed = forecast && {
      ...forecast,
      ofM: Math.max(Math.abs(forecast.leftM), Math.abs(forecast.rightM)),
    };
  }

  measured({ leftM, rightM }: WheelTravel, command: WheelSpeeds): void {
    const driven = !isZero(command);
    if (driven) {
      this.lastDriven = command;
      this.watching = false;
    }
    if (this.owed)
      this.owed = { ...this.owed, leftM: this.owed.leftM - leftM, rightM: this.owed.rightM - rightM };
    this.left.measured(leftM * Math.sign(this.lastDriven.leftMps), rightM, driven);
    this.right.measured(rightM * Math.sign(this.lastDriven.rightMps), leftM, driven);
  }

  /** Call at standstill. True, once, if a wheel counted backwards, or less than it should have. */
  endsInDoubt(countM: number, wheels: WheelEvidence, unseen: WheelTravel | undefined): boolean {
    const { left, right, watching, lastDriven } = this;
    this.watching = false;
    this.lastDriven = ZERO;
    if (!watching || isZero(lastDriven)) return false;
    if (Math.min(wheels.left.gainedM, wheels.right.gainedM) < -Math.max(FLICKER_M, countM)) return true;
    if (left.turnedBackUnlike(right, countM) || right.turnedBackUnlike(left, countM)) return true;
    if (this.coastedUnlikeForecast(lastDriven, countM)) return true;
    if (unseen) return left.wentUnseen(unseen.leftM, countM) || right.wentUnseen(unseen.rightM, countM);
    const { leftMps, rightMps } = lastDriven;
    return left.stoppedTooSoon(leftMps, rightMps, countM) || right.stoppedTooSoon(rightMps, leftMps, countM);
  }

  /** An error that both wheels share, as from a slope or a late zero, does not bend the heading. */
  private coastedUnlikeForecast({ leftMps, rightMps }: WheelSpeeds, countM: number): boolean {
    if (!this.owed) return false;
    const { leftM, rightM, ofM } = this.owed;
    const unevenM = Math.abs(leftM * Math.sign(leftMps) - rightM * Math.sign(rightMps));
    return unevenM > FORECAST_ERROR.m + FORECAST_ERROR.share * ofM + 2 * countM;
  }
}
