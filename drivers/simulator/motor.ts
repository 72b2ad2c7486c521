import { TRIED } from "../../daemon/core/contract/motors.ts";
import type { Dice } from "./dice.ts";

/** A geared motor under the robot's weight. */
export interface Motor {
  /** The speed that full power would give with no friction. */
  freeMps: number;
  /** The shares of full power that keep it rolling, and that start it. */
  friction: number;
  stiction: number;
  lagS: number;
}

/** The two motors of one robot, and the line to their board. */
export interface Drivetrain {
  motors: [Motor, Motor];
  /** To the board, and back from it. */
  outDelayS: number;
  backDelayS: number;
}

/** How far one motor may differ from its robot's mean, either way. */
export const MOTOR_MISMATCH = { freeMps: 0.05, friction: 0.1, lagS: 0.1 } as const;
export const STICTION_FACTOR = [1.1, 1.3] as const;

/** For a simulator that is given no other. It is strong enough for the config's top speed. */
export function plainDrivetrain(topMps: number): Drivetrain {
  const motor = (): Motor => ({
    freeMps: Math.max(0.8, 1.6 * topMps),
    friction: 0.15,
    stiction: 0.17,
    lagS: 0.1,
  });
  return { motors: [motor(), motor()], outDelayS: 0, backDelayS: 0 };
}

/** Any robot in the range that is tried, whose motors can reach `leastTopMps`. */
export function drawDrivetrain(dice: Dice, leastTopMps = 0): Drivetrain {
  const friction = dice.between(...TRIED.deadBand);
  const lagS = dice.between(...TRIED.lagS);
  const freeMps = dice.between(Math.max(TRIED.gainMps[0], leastTopMps / (1 - friction)), TRIED.gainMps[1]);
  const motor = (): Motor => {
    const own = friction * dice.around(1, MOTOR_MISMATCH.friction);
    return {
      freeMps: freeMps * dice.around(1, MOTOR_MISMATCH.freeMps),
      friction: own,
      stiction: own * dice.between(...STICTION_FACTOR),
      lagS: lagS * dice.around(1, MOTOR_MISMATCH.lagS),
    };
  };
  const [delayS, outShare] = [dice.between(...TRIED.linkDelayS), dice.between(0, 1)];
  return { motors: [motor(), motor()], outDelayS: delayS * outShare, backDelayS: delayS * (1 - outShare) };
}

/** The speed after a short step. Friction stops a wheel, and never reverses it. */
export function nextSpeedMps(motor: Motor, speedMps: number, power: number, stepS: number): number {
  if (speedMps === 0 && Math.abs(power) <= motor.stiction) return 0;
  const direction = Math.sign(speedMps || power);
  const towardsMps = motor.freeMps * (power - direction * motor.friction);
  const nextMps = towardsMps + (speedMps - towardsMps) * Math.exp(-stepS / motor.lagS);
  return nextMps * direction > 0 ? nextMps : 0;
}
