import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { stopRobot } from "../connection.ts";

const DETAIL = "`surefoot stop` was run";

export const command = defineCommand({
  operands: "[ANY WORDS]",
  count: [0, Infinity],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "It goes straight to the motion process, so it works while the supervisor is busy or frozen.",
    "It also works while the config is half edited. `surefoot halt` and its like do the same.",
  ],
  example: "surefoot stop",
  async run(options) {
    await stopRobot(options, DETAIL);
    if (options.json) printJson({ stopped: true });
    else print("Stopped and disarmed.");
    return EXIT.done;
  },
});
