// A process of its own, so that reading a map and building its tables never delays the supervisor.

import { buildTableData, TablesTooLarge } from "../../core/planner/table-data.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { loadMap } from "../map-file.ts";
import { configurationSpaceOf } from "./floors.ts";
import { piecesOf } from "./pieces.ts";
import { type Job, type Outcome, plainMap, type Report, wholeMap } from "./protocol.ts";
import { readTables, tableKeyOf, writeTables } from "./table-cache.ts";

const PARENT_PID = process.ppid;
let reportedPercent = -1;

function reportProgress(share: number): void {
  // A build never yields to the event loop, so no event could tell it that nobody is waiting.
  if (process.ppid !== PARENT_PID) process.exit(1);
  if (Math.floor(100 * share) === reportedPercent) return;
  reportedPercent = Math.floor(100 * share);
  process.send?.({ type: "progress", share } satisfies Report);
}

function carryOut({ source, tables: wanted }: Job): Outcome {
  const map = typeof source === "string" ? loadMap(source) : wholeMap(source);
  const warnings: string[] = [];
  const done = {
    type: "done",
    map: typeof source === "string" ? plainMap(map) : undefined,
    warnings,
  } as const;
  const space = wanted && configurationSpaceOf(map, wanted);
  if (!space) return done;
  const key = tableKeyOf(space, map);
  let tables = readTables(wanted.cacheFolder, key);
  if (!tables) {
    reportProgress(0);
    tables = buildTableData(space, map, reportProgress);
    try {
      writeTables(wanted.cacheFolder, key, tables);
    } catch (error) {
      warnings.push(`the tables could not be cached, so each start builds them: ${messageOf(error)}`);
    }
  }
  return { ...done, built: { space: space.data, tables } };
}

function outcomeOf(job: Job): Outcome {
  try {
    return carryOut(job);
  } catch (error) {
    const isBadInput = error instanceof InputError || error instanceof TablesTooLarge;
    return { type: "failed", message: messageOf(error), isBadInput };
  }
}

process.once("message", async (job: Job) => {
  for (const piece of piecesOf(outcomeOf(job))) {
    await new Promise((sent) => process.send?.(piece satisfies Report, sent));
  }
  process.exit(0);
});
