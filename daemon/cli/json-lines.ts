import { createInterface } from "node:readline";
import { InputError, messageOf } from "../platform/input-error.ts";

/** Standard input's lines as they come, less the blank ones. `source` names a line in an error. */
export async function* inputLines(): AsyncGenerator<{ line: string; source: string }> {
  let number = 0;
  try {
    for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
      number += 1;
      // Trimming also takes off a byte-order mark.
      if (line.trim() !== "") yield { line: line.trim(), source: `Line ${number}` };
    }
  } finally {
    // A writer that keeps the pipe open must not keep this process alive.
    process.stdin.destroy();
  }
}

export function parseJsonLine(line: string, source: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new InputError(`${source} is not JSON: ${messageOf(error)}.`);
  }
}
