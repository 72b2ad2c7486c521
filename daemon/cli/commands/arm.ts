import type { Pose } from "../../core/geometry/geometry.ts";
import type { Arming, Candidate } from "../../core/messages/replies.ts";
import { describePose } from "../../journal/describe.ts";
import type { FoundBy } from "../../lidar/link.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { sentence } from "../../supervisor/dialogue/replies.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION, parsePose } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { openDialogue } from "../line-dialogue.ts";

const HOW_FOUND: Record<FoundBy, string> = {
  tracking: "where the lidar has been tracking it",
  given: "the given pose as the lidar refined it",
  last: "its last pose, which the scan agrees with",
  home: "its home, which the scan agrees with",
  search: "the only place on the map that the scan fits",
};

function candidatesOf(arming: Arming): Candidate[] {
  return arming.armed ? [] : (arming.candidates ?? []);
}

function tell(arming: Arming): void {
  if (arming.armed) {
    print(`Armed at ${describePose(arming.pose)}${arming.by ? `: ${HOW_FOUND[arming.by]}` : ""}.`);
    return;
  }
  warn(`Not armed. ${sentence(arming.refusal)}`);
  for (const [index, candidate] of candidatesOf(arming).entries()) {
    warn(`  ${index + 1}. --at ${describePose(candidate)}  ${candidate.room ?? ""}`.trimEnd());
  }
}

async function choose(candidates: Candidate[]): Promise<Pose | undefined> {
  const dialogue = openDialogue();
  const answer = await dialogue.ask("Where is it? Give the number, or press Enter for none:").catch(() => "");
  dialogue.close();
  const chosen = candidates[Number(answer) - 1];
  return chosen && { x: chosen.x, y: chosen.y, heading: chosen.heading };
}

export const command = defineCommand({
  options: {
    at: { value: "X,Y,HEADING", help: "where the robot stands, in metres and radians" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: [
    "With a lidar and a floor plan the robot finds itself, and --at may be rough. Where several places fit,",
    "it lists them and exits with status 3; on a terminal it asks. With no lidar, --at is needed after a start.",
  ],
  example: "surefoot arm --at 0.5,1,1.57",
  async run(options) {
    const given = options.at === undefined ? undefined : parsePose("at", options.at);
    const arm = async (pose: Pose | undefined): Promise<Arming> => {
      const arming = await withDaemon(options, (daemon) => daemon.call("arm", { pose }));
      if (options.json) printJson(arming);
      else tell(arming);
      return arming;
    };
    let arming = await arm(given);
    const canAsk = !options.json && process.stdin.isTTY && process.stdout.isTTY;
    const chosen = canAsk && candidatesOf(arming).length > 0 && (await choose(candidatesOf(arming)));
    if (chosen) arming = await arm(chosen);
    if (arming.armed) return EXIT.done;
    return candidatesOf(arming).length > 0 ? EXIT.clarify : EXIT.refused;
  },
});
