import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { folderOf, withDaemon } from "../connection.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ["It shows names and roles. The tokens themselves are not kept."],
  example: "surefoot tokens",
  async run(options) {
    const paired = await withDaemon(options, (daemon) => daemon.call("tokens", {}));
    if (options.json) {
      printJson(paired);
      return EXIT.done;
    }
    const row = (name: string, role: string, note: string): string =>
      `${name.padEnd(20)} ${role.padEnd(9)} ${note}`;
    print(
      row("owner", "operator", `kept in ${folderOf(options).ownerToken}`),
      ...paired.map(({ name, role, place, pairedAt }) =>
        row(name, role, `paired ${pairedAt.slice(0, 10)}${place ? `, at ${place}` : ""}`),
      ),
    );
    return EXIT.done;
  },
});
