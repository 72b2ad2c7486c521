import { describePose } from "../../journal/summary.ts";
import { sentence } from "../../supervisor/replies.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION, parsePose } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { print, printJson, warn } from "../terminal.ts";

export const command = defineCommand({
  options: {
    at: { value: "X,Y,HEADING", help: "where the robot stands, in metres and radians; needed after a start" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  example: "surefoot arm --at 0.5,1,1.57",
  async run(options) {
    const pose = options.at === undefined ? undefined : parsePose("at", options.at);
    const arming = await withDaemon(options, (daemon) => daemon.call("arm", { pose }));
    if (options.json) printJson(arming);
    else if (arming.armed) print(`Armed at ${describePose(arming.pose)}.`);
    else warn(`Not armed. ${sentence(arming.refusal)}`);
    return arming.armed ? EXIT.done : EXIT.refused;
  },
});
