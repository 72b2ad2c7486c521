import { traitsOf } from "../../drivers/boards/boards.ts";
import type { DriverConfig } from "../../drivers/config.ts";
import { type MotionLimits, motionLimits } from "../core/contract/limits.ts";
import type { RobotConfig } from "../core/contract/robot-config.ts";

export interface UnsafeLimit {
  path: string[];
  message: string;
}

export function limitsOf(driver: DriverConfig, robot: RobotConfig): MotionLimits {
  return motionLimits(robot, traitsOf(driver, robot));
}

/** What is wrong with a robot and a board together, though each is valid alone. */
export function unsafeLimits(driver: DriverConfig, robot: RobotConfig): UnsafeLimit[] {
  const { coastSpeedMps } = limitsOf(driver, robot);
  if (coastSpeedMps >= robot.min_speed_mps) return [];
  const message = `allows only ${coastSpeedMps.toFixed(3)} m/s on this board, which is below min_speed_mps`;
  return [{ path: ["robot", "max_coast_m"], message }];
}
