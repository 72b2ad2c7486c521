import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SimulatorConfig } from "../../../drivers/config.ts";
import { defaultModelFile } from "../../../models/manifest.ts";
import { pullModel } from "../../../models/pull/pull.ts";
import { linkWithToken } from "../../api/http/addresses.ts";
import type { DaemonClient } from "../../api/socket/client.ts";
import { type Daemon, startDaemon } from "../../app/daemon.ts";
import { BUSY_DAY, HOME_FILE, UNMAPPED, writeDemoSite } from "../../app/demo-site.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, progressBar, warn } from "../../platform/terminal.ts";
import { loadMap } from "../../site/map-file.ts";
import { sentence } from "../../supervisor/dialogue/replies.ts";
import { defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { converse } from "../conversation.ts";
import { followReply } from "../follow-reply.ts";
import { startModel } from "../model.ts";
import { shutdownSignal } from "../shutdown.ts";

const UNMAPPED_INTRODUCTION = [
  "A simulated robot stands in a home of which it has no map.",
  'Open the console, and press "Make a map". Let it explore, save the plan, name the rooms, and send it to one.',
];

function introduction(): string[] {
  const { document, places } = loadMap(HOME_FILE);
  return [
    "A simulated robot stands in the hall of this home:",
    ...document.rooms.map(
      (room) => `  ${room.type.padEnd(14)} ${room.objects.map((id) => places.get(id)?.type).join(", ")}`,
    ),
    'Try "before you go to the sofa, stop by the desk", "go to the bed" or "go to the piano".',
  ];
}

/** The token opens only this simulated robot, and ends with it. */
function consoleLine({ consoleAddresses, tokens }: Daemon): string[] {
  const url = consoleAddresses()?.local;
  return url ? [`The console is at ${linkWithToken(url, tokens.ownerToken)}`] : [];
}

/** Someone may be standing in front of it. */
async function markDock(client: DaemonClient, triesLeft = 5): Promise<unknown> {
  const marking = client.call("markDock", {});
  return triesLeft > 0 ? marking.catch(() => markDock(client, triesLeft - 1)) : marking;
}

async function drive(
  daemon: Daemon,
  configFile: string,
  text: string | undefined,
  json?: boolean,
): Promise<number> {
  const model = await daemon.assessor.settled();
  if (model.state === "failed") throw new Error(model.reason);
  return withDaemon({ config: configFile }, async (client: DaemonClient) => {
    const { start, dock, world } = daemon.config.driver as SimulatorConfig;
    const arming = await client.call("arm", { pose: start });
    if (!arming.armed) throw new Error(sentence(arming.refusal));
    await client.call("confirmTime", { now: new Date().toISOString() });
    if (dock) await markDock(client);
    if (text !== undefined) {
      return followReply(client, await client.call("ask", { text, approve: true }), { wait: true, json });
    }
    print(
      ...(world ? UNMAPPED_INTRODUCTION : introduction()),
      `From another terminal, reach it with --config ${configFile}`,
      ...consoleLine(daemon),
    );
    await converse(client, configFile);
    return EXIT.done;
  });
}

/** Stops are told by the prompt or the reply, so only what they cannot know is logged. */
function logUnlessStop(line: string): void {
  if (!line.startsWith("Stopped")) warn(line);
}

export const command = defineCommand({
  operands: "[TEXT]",
  count: [0, Infinity],
  options: {
    listen: { value: "HOST:PORT", help: "the console's address; by default a free port on 127.0.0.1" },
    lidar: { help: "give it a simulated lidar; it then finds itself, and cannot be placed elsewhere" },
    "busy-day": { help: "add a lidar, a tray, people, doors that close, a small battery and a dock" },
    explore: { help: "start with no map, and let it make one in the console" },
    ...JSON_OPTION,
  },
  notes: [
    "With TEXT it arms, approves, drives and exits as `ask --wait` does. Without, it opens a prompt.",
    "It prints the link to its console.",
  ],
  example: 'surefoot demo "go to the sofa"',
  // Not the usual port, where a phone's STOP is meant for a real robot.
  async run({ json, lidar, "busy-day": isBusy, explore, listen = "127.0.0.1:0" }, words) {
    if (explore && (isBusy || words.length > 0))
      throw new InputError("With --explore there is no map yet, so give no TEXT or --busy-day.");
    await pullModel({ file: defaultModelFile(), onProgress: progressBar() });
    const folder = mkdtempSync(join(tmpdir(), "surefoot-demo-"));
    const interrupted = shutdownSignal().then(() => EXIT.failed);
    let daemon: Daemon | undefined;
    try {
      const configFile = writeDemoSite(
        folder,
        {
          listen,
          ...(lidar && { lidar: { kind: "simulator" } }),
          ...(isBusy && BUSY_DAY),
          ...(explore && UNMAPPED),
        },
        !explore,
      );
      daemon = await startDaemon({ configFile, startAssessor: startModel, log: logUnlessStop });
      const text = words.length > 0 ? words.join(" ") : undefined;
      return await Promise.race([drive(daemon, configFile, text, json), interrupted]);
    } finally {
      await daemon?.close();
      rmSync(folder, { recursive: true, force: true });
      process.stdin.destroy();
    }
  },
});
