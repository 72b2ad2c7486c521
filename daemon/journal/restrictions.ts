// A second copy of what forbids trips, beside the journal, so that damage to one file opens nothing.
import { readFileSync } from "node:fs";
import { z } from "zod";
import { writeWhole } from "../platform/replace-file.ts";

const restrictionsSchema = z.object({
  /** The journal's newest entry when this was written. */
  seq: z.int(),
  unavailable: z.array(z.string()),
  pluggedIn: z.boolean(),
});

export type Restrictions = z.infer<typeof restrictionsSchema>;

function fileBeside(journalFile: string): string {
  return `${journalFile}.restrictions.json`;
}

/** Undefined if the copy is missing or damaged. The journal's next start writes it again. */
export function readRestrictions(journalFile: string): Restrictions | undefined {
  try {
    return restrictionsSchema.parse(JSON.parse(readFileSync(fileBeside(journalFile), "utf8")));
  } catch {
    return undefined;
  }
}

export function writeRestrictions(journalFile: string, restrictions: Restrictions): void {
  writeWhole(fileBeside(journalFile), `${JSON.stringify(restrictions)}\n`);
}
