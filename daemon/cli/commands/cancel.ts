import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  operands: "[ID]",
  count: [0, 1],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "With an ID, it ends that trip, under way or in the queue. The queue goes on.",
    "Without one, it ends the trip under way, and drops your proposal, your question and any text being read.",
  ],
  example: "surefoot cancel",
  async run(options, [id]) {
    const result = await withDaemon(options, (daemon) => daemon.call("cancel", { id }));
    if (options.json) printJson(result);
    else print(result.cancelled ? "Cancelled." : "There was nothing to cancel.");
    return EXIT.done;
  },
});
