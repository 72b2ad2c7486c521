import { defaultConfigFile } from "../../config/yaml-file.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { loadSite } from "../../site/site.ts";
import { recheck, recheckLines } from "../../supervisor/records/corrections/recheck.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "It needs no daemon, so a new release can run it before it is installed.",
    "The exit status is 1 if any would go differently.",
  ],
  example: "surefoot corrections check",
  async run({ json, config = defaultConfigFile() }) {
    const site = loadSite(config);
    const result = await recheck(site.config.state_dir, site);
    if (json) printJson(result);
    else print(...recheckLines(result));
    return result.differences.length === 0 ? EXIT.done : EXIT.failed;
  },
});
