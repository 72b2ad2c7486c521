import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { pauseRobot } from "../connection.ts";

export const command = defineCommand({
  operands: "[ANY WORDS]",
  count: [0, Infinity],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "The trip, the queue and the way home all wait until someone runs `surefoot continue`.",
    "If the supervisor cannot be reached, it stops the robot instead.",
  ],
  example: "surefoot pause",
  async run(options) {
    const reply = await pauseRobot(options);
    if (options.json) printJson(reply);
    else
      print(reply.outcome === "paused" ? "Paused. Run `surefoot continue` when it may go on." : reply.answer);
    return EXIT.done;
  },
});
