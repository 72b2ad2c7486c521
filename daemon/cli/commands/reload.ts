import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { effectLines } from "../wording.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "The daemon reads the files that it was started with. If either is bad, the old ones stay in force.",
    "A trip under way is checked again at once, and carries on or stops.",
    "It returns when trips can start on the new map.",
  ],
  example: "surefoot reload",
  async run(options) {
    const result = await withDaemon(options, (daemon) => daemon.call("reload", {}));
    if (options.json) printJson(result);
    else print(`Reloaded. Changed: ${result.changed.join(", ") || "nothing"}.`, ...effectLines(result));
    return EXIT.done;
  },
});
