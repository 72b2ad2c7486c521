import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ["The robot then takes any charger for a cable, and does not move while it charges."],
  example: "surefoot dock forget",
  async run(options) {
    await withDaemon(options, (daemon) => daemon.call("forgetDock", {}));
    if (options.json) printJson({ dock: null });
    else print("The dock is forgotten.");
    return EXIT.done;
  },
});
