import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { statusLines } from "../wording.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "The exit status is 1 until the daemon can take `arm` and `ask`: the model has loaded, or has failed to.",
  ],
  example: "surefoot status --json",
  async run(options) {
    const status = await withDaemon(options, (daemon) => daemon.call("status", {}));
    if (options.json) printJson(status);
    else print(...statusLines(status));
    return status.ready ? EXIT.done : EXIT.failed;
  },
});
