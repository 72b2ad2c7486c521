import { emitKeypressEvents, type Key } from "node:readline";
import { loadConfig } from "../../config/config.ts";
import { defaultConfigFile } from "../../config/yaml-file.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, warn } from "../../platform/terminal.ts";
import type { BringUpController } from "../../setup/bring-up-controller.ts";
import { openBringUpSession } from "../../setup/bring-up-session.ts";
import { Jog } from "../../setup/jog.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { shutdownOrHangUp } from "../shutdown.ts";

const KEYS = [
  "Enter arms. Hold an arrow key, or W, A, S or D, to drive; let go to stop.",
  "Space stops and disarms. Q quits. It heeds no map, keep-out zone or lidar, so watch the robot.",
];

async function driveByKeys(controller: BringUpController): Promise<void> {
  const { stdin } = process;
  const jog = new Jog(controller, print);
  emitKeypressEvents(stdin);
  stdin.setRawMode(true);
  print(...KEYS);
  await new Promise<unknown>((quit, fail) => {
    void shutdownOrHangUp().then(quit);
    stdin.on("end", quit).on("error", quit);
    stdin.on("keypress", (_text: string, { name = "", ctrl }: Key) => {
      if (name === "q" || ctrl) quit(name);
      else jog.press(name).catch(fail);
    });
  }).finally(() => stdin.removeAllListeners("keypress").setRawMode(false).pause());
}

export const command = defineCommand({
  options: CONFIG_OPTION,
  notes: [...KEYS, "It takes the daemon's place, so end the daemon first."],
  example: "surefoot jog --config robot.yaml",
  async run(options) {
    const config = loadConfig(options.config ?? defaultConfigFile());
    if (!process.stdin.isTTY)
      throw new InputError("jog needs a keyboard: run it on a terminal, or with `ssh -t`.");
    const session = await openBringUpSession(config.state_dir, warn);
    await session.withController(config, driveByKeys).finally(session.close);
    return EXIT.done;
  },
});
