import { defineCommand } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { followReply, TRIP_OPTIONS } from "../follow-reply.ts";

export const command = defineCommand({
  options: { yes: { help: "approve the proposal" }, ...TRIP_OPTIONS },
  notes: [
    "Arm the robot first. The stops that are left are planned and checked afresh, from where it stands.",
  ],
  example: "surefoot resume --yes --wait",
  run: (options) =>
    withDaemon(options, async (daemon) =>
      followReply(daemon, await daemon.call("resume", { approve: options.yes }), options),
    ),
});
