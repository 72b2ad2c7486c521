import { loadConfig } from "../../config/config.ts";
import { defaultConfigFile } from "../../config/yaml-file.ts";
import { InputError } from "../../platform/input-error.ts";
import { warn } from "../../platform/terminal.ts";
import { openBringUpSession } from "../../setup/bring-up-session.ts";
import { calibrateWheels, STAGES } from "../../setup/wheels/calibration.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { openDialogue } from "../line-dialogue.ts";
import { shutdownOrHangUp } from "../shutdown.ts";

export const command = defineCommand({
  options: {
    only: { value: "STAGE", help: "wiring, with the wheels lifted; floor, for the measurements; or lidar" },
    ...CONFIG_OPTION,
  },
  notes: [
    "It finds swapped or reversed motors and encoders, and measures the wheels' radius, the track's width,",
    "the slowest speed, the braking and how a lidar is mounted. It takes the daemon's place, so end that first.",
  ],
  example: "surefoot calibrate-wheels --only wiring",
  async run({ only, config: file = defaultConfigFile() }) {
    const stages = STAGES.filter((stage) => stage === (only ?? stage));
    if (stages.length === 0) throw new InputError(`--only takes one of ${STAGES.join(", ")}, not "${only}".`);
    const { state_dir } = loadConfig(file);
    if (!process.stdin.isTTY) {
      throw new InputError(
        "calibrate-wheels needs a person to watch: run it on a terminal, or with `ssh -t`.",
      );
    }
    const session = await openBringUpSession(state_dir, warn);
    const dialogue = openDialogue(() => session.stop("The calibration was interrupted."));
    void shutdownOrHangUp().then(dialogue.close);
    try {
      await calibrateWheels(file, stages, session.withController, dialogue);
      return EXIT.done;
    } finally {
      dialogue.close();
      await session.close();
    }
  },
});
