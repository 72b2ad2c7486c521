import { driverConfigSchema } from "../../../drivers/config.ts";
import { withResolvedPort } from "../../config/config.ts";
import { defaultConfigFile, readConfigKey } from "../../config/yaml-file.ts";
import { zeroBoard } from "../../motion/zero-board.ts";
import { validate } from "../../platform/input-error.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";

export const command = defineCommand({
  options: CONFIG_OPTION,
  notes: [
    "The systemd unit runs it after the daemon has ended. To stop a running daemon's robot, use `stop`.",
  ],
  example: "surefoot zero --config /etc/surefoot/surefoot.yaml",
  async run({ config = defaultConfigFile() }) {
    const driver = validate(
      driverConfigSchema,
      readConfigKey(config, "driver"),
      `The driver section of ${config}`,
    );
    await zeroBoard(withResolvedPort(driver, config));
    return EXIT.done;
  },
});
