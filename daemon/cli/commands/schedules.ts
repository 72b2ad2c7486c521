import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { CLOCK_IN_DOUBT, scheduleText } from "../wording.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ['To make one, ask for a trip with a time, as in "go to the lab every hour", and answer yes.'],
  example: "surefoot schedules",
  async run(options) {
    const listed = await withDaemon(options, (daemon) => daemon.call("schedules", {}));
    const lines =
      listed.schedules.length > 0 ? listed.schedules.map(scheduleText) : ["Nothing is scheduled."];
    if (options.json) printJson(listed);
    else print(...lines, ...(listed.clock.trusted ? [] : [CLOCK_IN_DOUBT]));
    return EXIT.done;
  },
});
