import { defineCommand } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { followReply, TRIP_OPTIONS } from "../follow-reply.ts";

export const command = defineCommand({
  operands: "ID",
  count: [1, 1],
  options: TRIP_OPTIONS,
  notes: ["An approval works once, for that proposal, while the map, policy and pose are as they were."],
  example: "surefoot approve kqzmwhtrbe --wait",
  run: (options, [id = ""]) =>
    withDaemon(options, async (daemon) => followReply(daemon, await daemon.call("approve", { id }), options)),
});
