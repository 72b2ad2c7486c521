import { isDeepStrictEqual } from "node:util";
import { type Config, loadConfig } from "../../config/config.ts";
import { type ConfigChange, editConfig } from "../../config/edit-config.ts";
import { messageOf } from "../../config/input-error.ts";
import type { Dialogue } from "../dialogue.ts";
import type { WithBench } from "../workshop.ts";
import { measureOnFloor } from "./floor-measurements.ts";
import { askChoice } from "./steps.ts";
import { findWiring } from "./wiring-check.ts";

export const STAGES = ["wiring", "floor"] as const;
export type Stage = (typeof STAGES)[number];

/** The changes are shown first, so that they are not lost if the file cannot be written. */
async function offerToSave(file: string, changes: ConfigChange[], dialogue: Dialogue): Promise<void> {
  dialogue.say(...changes.map(([section, key, value]) => `  ${section}.${key}: ${JSON.stringify(value)}`));
  if ((await askChoice(dialogue, `Write that to ${file}?`, ["yes", "no"])) === "no") return;
  try {
    dialogue.say(`Written. The old file is ${editConfig(file, changes)}.`);
  } catch (error) {
    throw new Error(`${file} is unchanged, so enter the values above yourself. ${messageOf(error)}`);
  }
}

/** On blocks, or with a wrong track width, a gyro disagrees with the wheels, and that stops the robot. */
function withoutGyro(config: Config): Config {
  return "gyro" in config.driver ? { ...config, driver: { ...config.driver, gyro: false } } : config;
}

export async function calibrateWheels(
  file: string,
  stages: readonly Stage[],
  withBench: WithBench,
  dialogue: Dialogue,
): Promise<void> {
  let config = withoutGyro(loadConfig(file));
  dialogue.say("While the wheels turn, Enter stops them, and so does `surefoot stop`. Ctrl-C ends it.");
  if (stages.includes("wiring")) {
    const wiring = await findWiring(config, withBench, dialogue);
    if (!isDeepStrictEqual(wiring, config.robot.wiring ?? {})) {
      await offerToSave(file, [["robot", "wiring", wiring]], dialogue);
    }
    config = { ...config, robot: { ...config.robot, wiring } };
  }
  if (!stages.includes("floor")) return;
  const measured = await measureOnFloor(config, withBench, dialogue);
  const changes = Object.entries(measured).map(([key, value]): ConfigChange => ["robot", key, value]);
  const { driver, robot } = config;
  if (driver.kind === "waveshare" && driver.firmware_wheel_radius_m === undefined) {
    // This firmware counts in centimetres, so only the ratio of the two radii has any effect.
    changes.unshift(["driver", "firmware_wheel_radius_m", robot.wheel_radius_m]);
  }
  changes.push(["calibration", "date", new Date().toISOString().slice(0, 10)]);
  await offerToSave(file, changes, dialogue);
}
