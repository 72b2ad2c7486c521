import { describePose } from "../../journal/describe.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  options: {
    contacts: {
      value: "front|behind",
      help: "the side that meets the charger; by default, the one with less room",
    },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: ["Put the robot on its charger, arm it, and stand a metre away. It looks round for a few seconds."],
  example: "surefoot dock mark",
  async run(options) {
    const { contacts } = options;
    if (contacts !== undefined && contacts !== "front" && contacts !== "behind")
      throw new InputError(`--contacts is "front" or "behind", not "${contacts}".`);
    const dock = await withDaemon(options, (daemon) => daemon.call("markDock", { contacts }));
    const side = dock.contacts === "front" ? "in front" : "behind";
    if (options.json) printJson(dock);
    else
      print(
        `Marked the dock at ${describePose(dock.pose)}, with the contacts ${side}.`,
        "While it is armed, the robot will now leave it for errands and come back by itself, as policy.dock says.",
      );
    return EXIT.done;
  },
});
