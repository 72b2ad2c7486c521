import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { reviewAndSave, savedText } from "../mapping-run.ts";

export const command = defineCommand({
  options: { yes: { help: "save without asking" }, ...JSON_OPTION, ...CONFIG_OPTION },
  example: "surefoot map save",
  async run(options) {
    const result = await withDaemon(options, (daemon) => reviewAndSave(daemon, options.yes));
    if (options.json) printJson(result);
    else print(savedText(result.saved));
    return result.saved ? EXIT.done : EXIT.failed;
  },
});
