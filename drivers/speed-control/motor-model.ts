import type { MotorResponse } from "../../daemon/core/contract/motors.ts";

/** One wheel's speed after a time under a steady power, and its travel meanwhile. */
export interface Roll {
  speedMps: number;
  travelM: number;
}

/** The speed that `power` settles at. It is negative where friction wins, and then the wheel stops. */
export function settledMps({ gainMps, deadBand }: MotorResponse, power: number): number {
  return gainMps * (power - deadBand);
}

export function powerFor({ gainMps, deadBand }: MotorResponse, speedMps: number): number {
  return deadBand + speedMps / gainMps;
}

/** A first-order lag with Coulomb friction. Speed and power are along the wheel's direction of travel. */
export function roll(motor: MotorResponse, speedMps: number, power: number, spanS: number): Roll {
  const towardsMps = settledMps(motor, power);
  const stopsAfterS = towardsMps < 0 ? motor.lagS * Math.log(1 - speedMps / towardsMps) : spanS;
  const rollsS = Math.min(spanS, stopsAfterS);
  const changeMps = (towardsMps - speedMps) * (1 - Math.exp(-rollsS / motor.lagS));
  return {
    speedMps: stopsAfterS < spanS ? 0 : Math.max(0, speedMps + changeMps),
    travelM: towardsMps * rollsS - motor.lagS * changeMps,
  };
}

/** The same, added to what has gone before. */
export function rollOn(motor: MotorResponse, before: Roll, power: number, spanS: number): Roll {
  const { speedMps, travelM } = roll(motor, before.speedMps, power, spanS);
  return { speedMps, travelM: before.travelM + travelM };
}
