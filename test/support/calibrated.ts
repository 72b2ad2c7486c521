import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { loadConfig } from "../../daemon/config/config.ts";
import { calibrateWheels } from "../../daemon/setup/wheels/calibration.ts";
import { BENCH_CONFIG, observer, virtualController } from "./bring-up.ts";
import { EmulatedRobot } from "./emulated-robot.ts";

/** The `robot` section that the floor stage of the calibration writes for a drawn robot. */
export async function calibrated(folder: string, drawn) {
  const file = join(folder, "robot.yaml");
  const driver = { kind: drawn.kind, port: "tty" };
  writeFileSync(file, stringify({ ...BENCH_CONFIG, driver, robot: drawn.robot }));
  let simulator: EmulatedRobot;
  const withController = async (config, use) => {
    simulator = new EmulatedRobot(drawn, config.robot);
    const rig = virtualController(config, undefined, simulator);
    await rig.pass(3);
    return rig.finish(use(rig.controller));
  };
  const answer = observer(() => ({ wheels: [0, 0], pose: simulator.truePose }));
  await calibrateWheels(file, ["floor"], withController, {
    say() {},
    ask: async (question) => answer(question),
  });
  return loadConfig(file).robot;
}
