import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { print, printJson } from "../terminal.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ["It also drops a proposal that is waiting, and an instruction that the model is still reading."],
  example: "surefoot cancel",
  async run(options) {
    const result = await withDaemon(options, (daemon) => daemon.call("cancel", {}));
    if (options.json) printJson(result);
    else print(result.cancelled ? "Cancelled." : "There was nothing to cancel.");
    return EXIT.done;
  },
});
