// An exploration that this terminal attends, and the saving of its map.
import { setTimeout as sleep } from "node:timers/promises";
import type { DaemonClient } from "../api/socket/client.ts";
import { changesText, leftOutText } from "../core/mapping/wording.ts";
import type { ExplorationView } from "../core/messages/mapping.ts";
import { InputError } from "../platform/input-error.ts";
import { warn } from "../platform/terminal.ts";
import { askChoice } from "../setup/dialogue.ts";
import { openDialogue } from "./line-dialogue.ts";

const ATTEND_EVERY_MS = 300;
const REPORT_EVERY = 50;

export async function isAgreed(question: string, isGiven: boolean | undefined): Promise<boolean> {
  if (isGiven) return true;
  if (!process.stdin.isTTY) throw new InputError("With no terminal to ask on, this needs --yes.");
  const dialogue = openDialogue();
  try {
    return (await askChoice(dialogue, question, ["yes", "no"])) === "yes";
  } finally {
    dialogue.close();
  }
}

/** Until it ends. If this process ends first, so does the exploration. */
export async function attend(daemon: DaemonClient, { id }: ExplorationView): Promise<ExplorationView> {
  for (let count = 1; ; count += 1) {
    const view = await daemon.call("attend", { id });
    if (!view) throw new Error("The exploration is over.");
    if (view.outcome !== "under-way") return view;
    if (count % REPORT_EVERY === 0) {
      const { drawing } = await daemon.call("mapSoFar", {});
      warn(`${view.text} It has seen ${Math.round(drawing?.floorM2 ?? 0)} m² of floor.`);
    }
    await sleep(ATTEND_EVERY_MS);
  }
}

export function reportLines({ text, leftOut }: ExplorationView): string[] {
  const heading = leftOut.length > 0 ? ["It could not reach:"] : [];
  return [text, ...heading, ...leftOut.map((edge) => `  ${leftOutText(edge)}`)];
}

/** Says what would change, and asks. */
export async function reviewAndSave(
  daemon: DaemonClient,
  yes: boolean | undefined,
): Promise<{ saved: boolean; floorM2: number; warnings: string[] }> {
  const { floorM2, changes } = await daemon.call("reviewMapping", {});
  warn(`The robot has seen ${Math.round(floorM2)} m² of floor.${changes ? ` ${changesText(changes)}` : ""}`);
  const saved = await isAgreed("Save it as the floor plan?", yes);
  const { warnings } = saved ? await daemon.call("saveMapping", {}) : { warnings: [] };
  for (const warning of warnings) warn(`Warning: ${warning}.`);
  return { saved, floorM2, warnings };
}

export function savedText(isSaved: boolean): string {
  return isSaved
    ? "Saved the floor plan. Name its rooms in the console, under Edit map, or places with `surefoot map mark`."
    : "The map is not saved, and no trip starts until it is. Go on with `surefoot map explore`, `map save` or `map discard`.";
}
