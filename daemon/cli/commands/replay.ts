import { extname } from "node:path";
import { type Config, loadConfig } from "../../config/config.ts";
import { defaultConfigFile } from "../../config/yaml-file.ts";
import { readJournal } from "../../journal/reader.ts";
import { print, printJson } from "../../platform/terminal.ts";
import type { Assessor } from "../../reader/assessor.ts";
import { loadMap } from "../../site/map-file.ts";
import { loadSite, type Site, siteOf } from "../../site/site.ts";
import { type Judgement, type Replayed, replay } from "../../supervisor/records/replay.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { folderOf } from "../connection.ts";
import { startModel } from "../model.ts";

interface Update {
  change(recorded: Site): Site;
  model: Config["model"];
}

function updateOf(file: string, configFile: string): Update {
  const extension = extname(file).toLowerCase();
  if (extension === ".gguf") return { change: (recorded) => recorded, model: { file } };
  if (extension === ".json") {
    const map = loadMap(file);
    return { change: (recorded) => siteOf(recorded.config, map), model: loadConfig(configFile).model };
  }
  const site = loadSite(file);
  return { change: () => site, model: site.config.model };
}

function describe({ decision, plan, gate, maxSpeedMps, lengthM }: Judgement): string {
  const route = lengthM === undefined ? "" : `, ${lengthM} m at up to ${maxSpeedMps} m/s`;
  return `${[decision, ...plan].join(" ")}${route}${gate ? `; gate: ${gate}` : ""}`;
}

export const command = defineCommand({
  options: {
    against: { value: "FILE", help: "a new config (.yaml), map (.json) or model (.gguf) to decide under" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: [
    "It uses the recorded readings, and runs the model only for a new map or model. Nothing moves.",
    "The exit status is 1 if any instruction would go differently.",
  ],
  example: "surefoot replay --against new-policy.yaml",
  async run({ against, json, config = defaultConfigFile() }) {
    const update = against === undefined ? undefined : updateOf(against, config);
    const journal = readJournal(folderOf({ config }).journal);
    const differences: Replayed[] = [];
    let replayed = 0;
    let assessor: Assessor | undefined;
    try {
      assessor = update && startModel(update.model);
      for await (const result of replay(journal, update && assessor && { change: update.change, assessor })) {
        replayed += 1;
        if (result.same) continue;
        differences.push(result);
        const { id, text, before, after } = result;
        if (!json) print(`${id}  ${text}`, `    was: ${describe(before)}`, `    now: ${describe(after)}`);
      }
    } finally {
      await assessor?.close();
      journal.close();
    }
    if (json) printJson({ replayed, different: differences.length, differences });
    else print(`Replayed: ${replayed}. Different: ${differences.length}.`);
    return differences.length === 0 ? EXIT.done : EXIT.failed;
  },
});
