import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  example: "surefoot map discard",
  async run(options) {
    await withDaemon(options, (daemon) => daemon.call("discardMapping", {}));
    if (options.json) printJson({ discarded: true });
    else print("Discarded the map that was being made. The saved map is as it was.");
    return EXIT.done;
  },
});
