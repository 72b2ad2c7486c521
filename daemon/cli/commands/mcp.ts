import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { MCP_CALLER, type McpLink, mcpServer } from "../../api/mcp/server.ts";
import { warn } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { folderOf, stopRobot, withDaemon } from "../connection.ts";

export const command = defineCommand({
  options: CONFIG_OPTION,
  notes: ["The model is an agent: it can propose and stop, and can never arm, approve or edit."],
  example: "surefoot mcp --config /etc/surefoot/surefoot.yaml",
  async run(options) {
    // A wrong path is told now, and not at the first call.
    folderOf(options);
    const link: McpLink = {
      withDaemon: (use) => withDaemon(options, use, MCP_CALLER),
      stop: (detail) => stopRobot(options, detail, MCP_CALLER),
    };
    serveStdio(() => mcpServer(link), { onerror: (error) => warn(error.message) });
    // The process lives until its input ends.
    return EXIT.done;
  },
});
