import { EXPLORING_WARNING } from "../../core/mapping/wording.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { sentence } from "../../supervisor/dialogue/replies.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { attend, isAgreed, reportLines, reviewAndSave, savedText } from "../mapping-run.ts";

export const command = defineCommand({
  options: {
    yes: { help: "approve the exploration, and save its map, without asking" },
    wait: { help: "changes nothing: it always waits, since the robot stops when this command ends" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: ["The robot must be armed, and have a lidar. A map that was left unfinished is continued."],
  example: "surefoot map explore",
  run: (options) =>
    withDaemon(options, async (daemon) => {
      warn(EXPLORING_WARNING);
      if (!(await isAgreed("Explore now?", options.yes))) return EXIT.refused;
      const { refusal, exploration: begun } = await daemon.call("explore", {});
      if (!begun) {
        if (options.json) printJson({ refusal, saved: false });
        else if (refusal) print(sentence(refusal));
        return EXIT.refused;
      }
      const exploration = await attend(daemon, begun);
      if (!options.json) print(...reportLines(exploration));
      const result =
        exploration.outcome === "completed" ? await reviewAndSave(daemon, options.yes) : { saved: false };
      if (options.json) printJson({ exploration, ...result });
      else print(savedText(result.saved));
      return result.saved ? EXIT.done : EXIT.failed;
    }),
});
