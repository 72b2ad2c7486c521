import { spawnSync } from "node:child_process";
import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../platform/input-error.ts";
import { print } from "../../platform/terminal.ts";
import { install } from "../../setup/service/install.ts";
import { type Layout, layoutUnder, releaseBehind } from "../../setup/service/layout.ts";
import { defineCommand, EXIT } from "../command.ts";

/** The older release installs itself: only it knows which config, unit and journal format it needs. */
function rollBack(layout: Layout): number {
  const previous = releaseBehind(layout.previous);
  if (!previous) throw new Error("There is no earlier release to bring back. Nothing was changed.");
  const launcher = join(previous, "surefoot");
  const { error, status } = spawnSync(launcher, ["install", "--root", layout.root], { stdio: "inherit" });
  if (error) throw new Error(`Cannot run ${launcher}: ${error.message}. Install it from its bundle.`);
  return status ?? EXIT.failed;
}

export const command = defineCommand({
  options: {
    rollback: { help: "bring back the release before this one" },
    model: { value: "FILE", help: "where the model is, unless this runs from a bundle" },
    root: { value: "DIR", help: "install into a system image, and start nothing" },
  },
  notes: ["It keeps the config and the journal. A moving robot is stopped, and comes back disarmed."],
  example: "sudo surefoot install",
  async run({ rollback, model, root = "/" }) {
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`--root takes a folder, and "${root}" is none.`);
    }
    const layout = layoutUnder(realpathSync(root));
    if (layout.root === "/" && process.getuid?.() !== 0) throw new Error("Run this as root, with sudo.");
    if (rollback) return rollBack(layout);
    // The service's own user must be able to read what is installed.
    process.umask(0o022);
    await install({ layout, modelFile: model, report: print });
    return EXIT.done;
  },
});
