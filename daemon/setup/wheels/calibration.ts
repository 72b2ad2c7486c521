import { isDeepStrictEqual } from "node:util";
import { type Config, loadConfig } from "../../config/config.ts";
import type { ConfigChange } from "../../config/edit-config.ts";
import { InputError } from "../../platform/input-error.ts";
import type { WithController } from "../bring-up-session.ts";
import type { Dialogue } from "../dialogue.ts";
import { measureMounting, offerMounting } from "../lidar/calibration.ts";
import { type WithLidar, withLidar as withRealLidar } from "../lidar/looking.ts";
import { offerToSave } from "../offer-to-save.ts";
import { measureOnFloor } from "./floor-measurements.ts";
import { findWiring } from "./wiring-check.ts";

export const STAGES = ["wiring", "floor", "lidar"] as const;
export type Stage = (typeof STAGES)[number];

/** On blocks, or with a wrong track width, a gyro disagrees with the wheels, and that stops the robot. */
function withoutGyro(config: Config): Config {
  return "gyro" in config.driver ? { ...config, driver: { ...config.driver, gyro: false } } : config;
}

/** Gives the config as it was measured. */
async function calibrateOnFloor(
  file: string,
  config: Config,
  withController: WithController,
  dialogue: Dialogue,
): Promise<Config> {
  const measured = await measureOnFloor(config, withController, dialogue);
  const changes = Object.entries(measured).map(([key, value]): ConfigChange => ["robot", key, value]);
  const { driver, robot } = config;
  if (driver.kind === "waveshare" && driver.firmware_wheel_radius_m === undefined) {
    // This firmware counts in centimetres, so only the ratio of the two radii has any effect.
    changes.unshift(["driver", "firmware_wheel_radius_m", robot.wheel_radius_m]);
  }
  changes.push(["calibration", "date", new Date().toISOString().slice(0, 10)]);
  await offerToSave(file, changes, dialogue);
  return { ...config, robot: { ...robot, ...measured } };
}

export async function calibrateWheels(
  file: string,
  stages: readonly Stage[],
  withController: WithController,
  dialogue: Dialogue,
  withLidar: WithLidar = withRealLidar,
): Promise<void> {
  let config = withoutGyro(loadConfig(file));
  const lidar = config.lidar?.kind === "simulator" ? undefined : config.lidar;
  if (!lidar && stages.every((stage) => stage === "lidar")) {
    throw new InputError(`${file} names no real lidar. docs/reference/boards.md shows how to add one.`);
  }
  dialogue.say("While the wheels turn, Enter stops them, and so does `surefoot stop`. Ctrl-C ends it.");
  if (stages.includes("wiring")) {
    const wiring = await findWiring(config, withController, dialogue);
    if (!isDeepStrictEqual(wiring, config.robot.wiring ?? {})) {
      await offerToSave(file, [["robot", "wiring", wiring]], dialogue);
    }
    config = { ...config, robot: { ...config.robot, wiring } };
  }
  if (stages.includes("floor")) config = await calibrateOnFloor(file, config, withController, dialogue);
  if (stages.includes("lidar") && lidar) {
    const mounting = await measureMounting(config, lidar, { withController, withLidar }, dialogue);
    await offerMounting(file, lidar, mounting, dialogue);
  }
}
