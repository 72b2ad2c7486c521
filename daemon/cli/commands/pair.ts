import { renderUnicodeCompact } from "uqr";
import { z } from "zod";
import { callerSchema } from "../../api/callers.ts";
import { linkWithToken } from "../../api/http/addresses.ts";
import { validate } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

const WHITE_ON_BLACK = "\x1b[97;40m";
const PLAIN = "\x1b[0m";

const POWERS = {
  operator: "may do everything",
  user: "may ask, and approve or cancel their own trips",
  agent: "may only propose",
};

/** The colours are set, since a light terminal would show the code inverted. */
function printQrCode(text: string): void {
  const lines = renderUnicodeCompact(text, { border: 2 }).split("\n");
  const [start, end] = process.stdout.isTTY ? [WHITE_ON_BLACK, PLAIN] : ["", ""];
  process.stdout.write(lines.map((line) => `${start}${line}${end}\n`).join(""));
}

const LOOPBACK_ADVICE = [
  "The daemon listens only on this machine, so a phone cannot reach it yet. To open it to the local network,",
  "put `listen: 0.0.0.0:7447` in the config (or give `demo` that as --listen), restart it, and pair again.",
  "That is plain HTTP: beyond a network that you trust, use TLS or an SSH tunnel, as docs/guide/phones.md shows.",
];

export const command = defineCommand({
  operands: "NAME",
  count: [1, 1],
  options: {
    role: { value: "ROLE", help: "operator, user or agent; user by default" },
    place: { value: "ID", help: 'the room or object that "come here" leads to' },
    url: { value: "URL", help: "the console's address as the phone sees it, such as a TLS proxy's" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: ["The token is shown once. Pairing a name again revokes its old token."],
  example: "surefoot pair kitchen-tablet --role user --place kitchen",
  async run(options, [name]) {
    const given = { name, role: options.role ?? "user", place: options.place, url: options.url };
    const schema = callerSchema.extend({ url: z.url({ protocol: /^https?$/ }).optional() });
    const { url: proxy, ...holder } = validate(schema, given, "The command");
    const { token, replaced, addresses } = await withDaemon(options, (daemon) => daemon.call("pair", holder));
    const [url = addresses.local, ...others] = proxy ? [new URL(proxy).href] : addresses.network;
    const link = linkWithToken(url, token);
    if (options.json) {
      printJson({ ...holder, token, url, link });
      return EXIT.done;
    }
    printQrCode(link);
    print(link, ...others.map((other) => `or ${linkWithToken(other, token)}`), "");
    print(`"${holder.name}" is paired as ${holder.role}, and ${POWERS[holder.role]}.`);
    if (replaced) print("The token that this name had before is revoked.");
    print("Whoever has this link has that role, until `surefoot revoke` ends it.");
    if (!proxy && addresses.network.length === 0) print("", ...LOOPBACK_ADVICE);
    return EXIT.done;
  },
});
