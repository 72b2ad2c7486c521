import { print } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  options: CONFIG_OPTION,
  notes: ["Check with `date` first. It holds until the computer next starts."],
  example: "surefoot confirm-time",
  async run(options) {
    const now = new Date();
    await withDaemon(options, (daemon) => daemon.call("confirmTime", { now: now.toISOString() }));
    print(`Schedules go by this time: ${now}.`);
    return EXIT.done;
  },
});
