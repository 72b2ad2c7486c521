import { configuredMotor, TRIED } from "../../core/contract/motors.ts";
import type { RobotConfig } from "../../core/contract/robot-config.ts";
import { ok, type Result, skipped, warning } from "./finding.ts";

/** Calibration errs by about this much, which must not put a robot at the edge outside. */
const SLACK = 1.25;
const FIX =
  "It may well drive, but watch its first trips. If you have changed the robot, run `surefoot calibrate-wheels`.";

function outside(
  name: string,
  value: number,
  [least, most]: readonly [number, number],
  slack: number,
): string[] {
  const isInside = value >= least / slack && value <= most * slack;
  return isInside ? [] : [`${name} is ${Number(value.toFixed(2))}, where ${least} to ${most} was tried`];
}

/** Sets the robot against those that the speed control has been tried on. */
export function checkMotors(robot: RobotConfig): Result {
  const motor = configuredMotor(robot);
  const untried = outside("robot.ticks_per_rev", robot.ticks_per_rev, TRIED.ticksPerRev, 1);
  if (motor) {
    untried.push(
      ...outside("the speed without friction, in m/s,", motor.gainMps, TRIED.gainMps, SLACK),
      ...outside("robot.motors.dead_band", motor.deadBand, TRIED.deadBand, SLACK),
      ...outside("robot.motors.lag_s", motor.lagS, TRIED.lagS, SLACK),
    );
  }
  if (untried.length > 0) return warning(untried.join("; "), FIX);
  return motor
    ? ok("they are within what was tried")
    : skipped("they are not measured; `surefoot calibrate-wheels` does that");
}
