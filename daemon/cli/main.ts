#!/usr/bin/env node
import { exitCleanlyIfTerminalIsLost } from "../platform/lost-terminal.ts";
import { runCommand } from "./table.ts";

// A reader such as `head` may close the pipe early. A daemon whose log has gone must keep running.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
process.stderr.on("error", () => {});
exitCleanlyIfTerminalIsLost();

process.exitCode = await runCommand(process.argv.slice(2));
