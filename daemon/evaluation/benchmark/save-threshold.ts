import { editConfig } from "../../config/edit-config.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";

export function thresholdYaml(minConfidence: number): string[] {
  return ["decision:", `  min_confidence: ${minConfidence}`];
}

/** Sets `decision.min_confidence`, keeping the comments. Gives the name of the old file's copy. */
export function saveThreshold(configFile: string, minConfidence: number): string {
  try {
    return editConfig(configFile, [["decision", "min_confidence", minConfidence]]);
  } catch (error) {
    throw new InputError(`Cannot save the threshold in ${configFile}: ${messageOf(error)}`);
  }
}
