import { type ConfigChange, editConfig } from "../config/edit-config.ts";
import { messageOf } from "../platform/input-error.ts";
import { askChoice, type Dialogue } from "./dialogue.ts";

/** The changes are shown first, so that they are not lost if the file cannot be written. */
export async function offerToSave(file: string, changes: ConfigChange[], dialogue: Dialogue): Promise<void> {
  dialogue.say(...changes.map(([section, key, value]) => `  ${section}.${key}: ${JSON.stringify(value)}`));
  if ((await askChoice(dialogue, `Write that to ${file}?`, ["yes", "no"])) === "no") return;
  try {
    dialogue.say(`Written. The old file is ${editConfig(file, changes)}.`);
  } catch (error) {
    throw new Error(`${file} is unchanged, so enter the values above yourself. ${messageOf(error)}`);
  }
}
