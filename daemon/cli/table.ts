import { isPauseCommand, isStopCommand } from "../core/language/stop-command.ts";
import { InputError, messageOf } from "../platform/input-error.ts";
import { packageVersion } from "../platform/package-root.ts";
import { print, warn } from "../platform/terminal.ts";
import { EXIT } from "./command.ts";
import { ACCESS } from "./groups/access.ts";
import { DRIVING } from "./groups/driving.ts";
import type { Group, Row } from "./groups/group.ts";
import { MAPS } from "./groups/maps.ts";
import { MEASURING } from "./groups/measuring.ts";
import { RECORDS } from "./groups/records.ts";
import { SETUP } from "./groups/setup.ts";

export const GROUPS: Group[] = [DRIVING, MAPS, SETUP, ACCESS, RECORDS, MEASURING];

export const COMMANDS: Record<string, Row> = Object.fromEntries(
  GROUPS.flatMap(({ rows }) => Object.entries(rows)),
);

function rowText([name, [summary]]: [string, Row]): string {
  return `  ${name.padEnd(18)} ${summary}`;
}

function overview(): string[] {
  const lines = GROUPS.flatMap(({ title, rows }) => [title, ...Object.entries(rows).map(rowText), ""]);
  const statuses =
    "Exit status: 0 done, 1 failed, 2 bad usage or a bad file, 3 a question, 4 rejected or refused.";
  return ["Usage: surefoot COMMAND [options]", "", ...lines, "Every command takes --help.", statuses];
}

async function dispatch(args: string[]): Promise<number> {
  if (args[0] === "help" && args.length > 1) return dispatch([...args.slice(1), "--help"]);
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const words = name.split(" ");
    if (!words.every((word, index) => args[index] === word)) continue;
    return (await load()).command.run(name, summary, args.slice(words.length));
  }
  // Someone who types `surefoot halt` or `surefoot STOP` has no time for a list of commands.
  const said = args.join(" ").replace(/(^| )-.*/, "");
  const family = Object.entries(COMMANDS).filter(([name]) => name.startsWith(`${args[0]} `));
  if (family.length === 0 && isStopCommand(said)) return dispatch(["stop", ...args]);
  if (family.length === 0 && isPauseCommand(said)) return dispatch(["pause", ...args]);
  if (family.length > 0) {
    const usage = [`Usage: surefoot ${args[0]} COMMAND [options]`, "", ...family.map(rowText)];
    if (!args.includes("--help") && !args.includes("-h")) throw new InputError(usage.join("\n"));
    print(...usage);
  } else if (args[0] === "--version") print(packageVersion());
  else if (args[0] === "help" || args.includes("--help") || args.includes("-h")) print(...overview());
  else
    throw new InputError(
      [args[0] ? `There is no command "${args[0]}".` : "Name a command.", ...overview()].join("\n"),
    );
  return EXIT.done;
}

/** Runs a command line. An error becomes a message and an exit status, never a stack trace. */
export async function runCommand(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    warn(messageOf(error));
    return error instanceof InputError ? EXIT.badInput : EXIT.failed;
  }
}
