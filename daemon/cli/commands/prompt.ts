import { defaultConfigFile } from "../../config/yaml-file.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { converse } from "../conversation.ts";

export const command = defineCommand({
  options: CONFIG_OPTION,
  example: "surefoot prompt --config robot.yaml",
  async run({ config = defaultConfigFile() }) {
    await withDaemon({ config }, (daemon) => converse(daemon, config));
    return EXIT.done;
  },
});
