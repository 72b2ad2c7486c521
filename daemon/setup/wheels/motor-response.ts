import { limitsOf } from "../../config/unsafe-limits.ts";
import { TICK_S } from "../../core/contract/limits.ts";
import type { MotorResponse } from "../../core/contract/motors.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import type { RobotConfig } from "../../core/contract/robot-config.ts";
import type { BringUpController } from "../bring-up-controller.ts";

export type Response = Pick<RobotConfig, "braking_mps2" | "motors">;

/** Shares of the top speed for manoeuvres. Friction is told from gain only by driving at several. */
const SPEED_SHARES = [1, 0.4, 0.4, 1, 1, 1];
const MOVE_S = 2;
/** Of a move's last speed, for a start that is as quick as any. */
const MEAN_SHARE = 0.85;
const HARDEST_BRAKING_MPS2 = 10;

function meanOf(motors: MotorResponse[], key: keyof MotorResponse): number {
  return motors.reduce((sum, motor) => sum + motor[key], 0) / motors.length;
}

/** Starts and stops for the speed control to learn from. `scale` is true metres for each counted one. */
export async function measureResponse(
  controller: BringUpController,
  scale: number,
): Promise<Response | Refusal> {
  const { metresPerCount, crawlSpeedMps } = limitsOf(controller.config.driver, controller.config.robot);
  let brakingMps2 = HARDEST_BRAKING_MPS2;
  for (const [index, share] of SPEED_SHARES.entries()) {
    const move = index % 2 === 0 ? "forward" : "backward";
    const speedMps = Math.max(crawlSpeedMps, share * controller.limitMps(move));
    const { leftM, rightM, rolledOutM, problem } = await controller.perform({
      move,
      speedMps,
      durationS: MOVE_S,
    });
    if (problem) return problem;
    if (share < 1) continue;
    // A weak motor never reaches its command.
    const meanMps = Math.abs((leftM + rightM) / 2 - rolledOutM) / MOVE_S;
    const reachedMps = Math.min(speedMps, meanMps / MEAN_SHARE);
    // The counts were at least this old at the zero, and one may have been missed.
    const unseenS = Math.max(0, (controller.motion.status().bringUp?.replyS ?? 0) - TICK_S);
    const stoppingM = Math.max(0, Math.abs(rolledOutM) - meanMps * unseenS) + metresPerCount;
    brakingMps2 = Math.min(brakingMps2, (scale * reachedMps ** 2) / (2 * stoppingM));
  }
  const braking = { braking_mps2: Math.floor(100 * brakingMps2) / 100 };
  const motors = controller.motion.status().bringUp?.motors;
  if (!motors?.length) return braking;
  const deadBand = meanOf(motors, "deadBand");
  return {
    ...braking,
    motors: {
      full_power_mps: Number((scale * meanOf(motors, "gainMps") * (1 - deadBand)).toFixed(2)),
      dead_band: Number(deadBand.toFixed(2)),
      // Stopping distances rest on it, so it is the slower wheel's.
      lag_s: Number(Math.max(...motors.map(({ lagS }) => lagS)).toFixed(2)),
    },
  };
}
