import { traitsOf } from "../../drivers/boards.ts";
import type { DriverConfig } from "../../drivers/config.ts";
import { type MotionLimits, motionLimits } from "../core/control/limits.ts";
import type { RobotConfig } from "../core/control/robot-config.ts";

export interface UnsafeLimit {
  path: string[];
  message: string;
}

export function limitsOf(driver: DriverConfig, robot: RobotConfig): MotionLimits {
  return motionLimits(robot, traitsOf(driver, robot));
}

/** What is wrong with a robot and a board together, though each is valid alone. */
export function unsafeLimits(driver: DriverConfig, robot: RobotConfig): UnsafeLimit[] {
  const { board, topSpeedMps, crawlSpeedMps } = limitsOf(driver, robot);
  const top = `${topSpeedMps.toFixed(3)} m/s`;
  const problems: UnsafeLimit[] = [];
  const refuse = (key: keyof RobotConfig, message: string): void => {
    problems.push({ path: ["robot", key], message });
  };
  if (topSpeedMps < robot.min_speed_mps && topSpeedMps < robot.max_speed_mps) {
    refuse("max_coast_m", `allows only ${top} on this board, which is below min_speed_mps`);
  } else if (topSpeedMps < crawlSpeedMps && topSpeedMps >= robot.min_speed_mps) {
    const step = `${board.speedStepMps.toFixed(3)} m/s`;
    refuse("ticks_per_rev", `is too coarse: this board's speeds would come in steps of ${step}`);
  }
  if (topSpeedMps > board.largestSpeedMps) {
    refuse("ticks_per_rev", `is too fine: ${top} would overflow this board's speed command`);
  }
  return problems;
}
