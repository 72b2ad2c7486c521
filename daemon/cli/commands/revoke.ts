import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  operands: "NAME",
  count: [1, 1],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ["Its open pages lose their connection at once. Revoking `owner` makes a new token for the owner."],
  example: "surefoot revoke kitchen-tablet",
  async run(options, [name = ""]) {
    await withDaemon(options, (daemon) => daemon.call("revoke", { name }));
    if (options.json) printJson({ revoked: name });
    else print(`The token of "${name}" is revoked.`);
    return EXIT.done;
  },
});
