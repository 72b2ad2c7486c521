import { print } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  operands: "ID",
  count: [1, 1],
  options: CONFIG_OPTION,
  example: "surefoot corrections remove wftkqsjvya",
  async run(options, [id = ""]) {
    const { kind, words, placeId } = await withDaemon(options, (daemon) => daemon.call("uncorrect", { id }));
    print(`Removed the ${kind} "${words}" from ${placeId}, and its case.`);
    return EXIT.done;
  },
});
