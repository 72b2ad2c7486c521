import { basename } from "node:path";
import { print, printJson } from "../../platform/terminal.ts";
import { writeBundle } from "../../setup/service/bundle.ts";
import { defineCommand, EXIT, JSON_OPTION } from "../command.ts";

export const command = defineCommand({
  options: {
    output: { value: "FILE", help: "the archive to write; by default surefoot-VERSION-linux-ARCH.tar.gz" },
    model: { value: "FILE", help: "where the model is; by default where `model pull` puts it" },
    ...JSON_OPTION,
  },
  notes: ["It holds the program, its dependencies, Node, the model and checksums, for this architecture."],
  example: "surefoot bundle --output /media/stick/surefoot.tar.gz",
  async run(options) {
    const bundle = await writeBundle(options.output, options.model);
    if (options.json) printJson(bundle);
    else {
      const name = basename(bundle.file);
      print(
        `Wrote ${bundle.file} (${Math.round(bundle.bytes / 1e6)} MB) and ${name}.sha256. On the robot:`,
        `  sha256sum --check ${name}.sha256 && tar xf ${name}`,
        `  sudo ${bundle.folder}/surefoot install`,
      );
    }
    return EXIT.done;
  },
});
