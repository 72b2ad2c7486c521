import { defaultModelFile } from "../../../models/manifest.ts";
import { pullModel } from "../../../models/pull/pull.ts";
import { loadConfig } from "../../config/config.ts";
import { print, printJson, progressBar } from "../../platform/terminal.ts";
import { defineCommand, EXIT, JSON_OPTION } from "../command.ts";

export const command = defineCommand({
  options: {
    base: { help: "the untuned base model, which only comparisons use" },
    file: { value: "FILE", help: "where to put it; by default the user's cache" },
    config: { value: "FILE", help: "put it where this config's model.file says" },
    ...JSON_OPTION,
  },
  notes: ["This is the only command, with `demo`'s first run, that uses the network."],
  example: "surefoot model pull",
  async run(options) {
    const kind = options.base ? "base" : "reader";
    const configured = options.config && !options.base ? loadConfig(options.config).model.file : undefined;
    const file = options.file ?? configured ?? defaultModelFile(kind);
    await pullModel({ file, kind, onProgress: progressBar() });
    if (options.json) printJson({ file });
    else print(`The model is at ${file}, and its SHA-256 is right.`);
    return EXIT.done;
  },
});
