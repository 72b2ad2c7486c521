import { defaultConfigFile } from "../../config/yaml-file.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { startModel } from "../model.ts";
import { serveUntilSignalled } from "../serve.ts";

export const command = defineCommand({
  options: CONFIG_OPTION,
  notes: ["It starts disarmed. SIGTERM or Ctrl-C stops the robot and ends it; SIGHUP reloads."],
  example: "surefoot run --config robot.yaml",
  async run({ config }) {
    await serveUntilSignalled({ configFile: config ?? defaultConfigFile(), startAssessor: startModel });
    return EXIT.done;
  },
});
