// Reading a large picture in the supervisor would hold up motion's lease, and so stop the robot.
import { fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { loadConfig } from "../config/config.ts";
import { applyEdit, EditError } from "../core/world/edits.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { InputError, messageOf, validate } from "../platform/input-error.ts";
import { withEditedDocument } from "../site/map-file.ts";
import { type MapChange, mapChangeSchema, StaleMapError } from "../site/maps/edit-map.ts";
import type { JOBS, JobName, JobOutcome, Saved } from "../site/maps/jobs.ts";
import { gridPng, type Upload } from "../site/maps/upload.ts";
import { assembleSite, changesNeedingRestart, checkSite, type Site } from "../site/site.ts";
import type { Effect } from "../supervisor/errands/trips.ts";

const MAIN = fileURLToPath(new URL(`../site/maps/job-main${extname(import.meta.url)}`, import.meta.url));
const MOST_WAITING = 8;
const LONGEST_JOB_MS = 300_000;
/** A smaller floor plan is drawn in less time than a process takes to start. */
const MOST_CELLS_IN_PLACE = 500_000;
const ERRORS = { stale: StaleMapError, input: InputError, other: Error };

type Job<Name extends JobName> = (typeof JOBS)[Name];

function runJob<Name extends JobName>(
  name: Name,
  input: Parameters<Job<Name>>[0],
): Promise<ReturnType<Job<Name>>> {
  return new Promise((resolve, reject) => {
    const child = fork(MAIN, {
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      timeout: LONGEST_JOB_MS,
    });
    child.once("message", (outcome: JobOutcome) => {
      if ("result" in outcome) resolve(outcome.result as ReturnType<Job<Name>>);
      else reject(new ERRORS[outcome.kind](outcome.error));
    });
    child.on("error", reject);
    child.once("close", (code, signal) =>
      reject(new Error(`The work on the map ended early (${signal ?? code}).`)),
    );
    child.send([name, input]);
  });
}

/** Saves have a queue of their own, so that none waits for slower work. */
const QUEUES = {
  saves: { waiting: 0, last: Promise.resolve() as Promise<unknown> },
  others: { waiting: 0, last: Promise.resolve() as Promise<unknown> },
};

async function inTurn<Result>(queue: typeof QUEUES.saves, work: () => Promise<Result>): Promise<Result> {
  if (queue.waiting >= MOST_WAITING)
    throw new Error("Too many changes to the map are waiting. Try again soon.");
  queue.waiting++;
  const turn = queue.last.then(work).finally(() => queue.waiting--);
  queue.last = turn.catch(() => undefined);
  return turn;
}

export interface MapHost {
  configFile: string;
  supervisor: { site: Site; status(): { unavailable: string[] }; restrictTrip(site: Site): Effect };
  reloader: {
    bind(): Promise<Effect>;
    whileSaving<Result>(save: () => Promise<Result>): Promise<Result>;
    measured(): Promise<void>;
  };
}

/** The site as the edits will leave it. Undefined if they will be refused, or depend on what the save reads. */
function foreseen({ config, map }: Site, change: MapChange): Site | undefined {
  const { edits, baseMapId, floorPlan } = validate(mapChangeSchema, change, "The edit");
  if ((baseMapId ?? map.id) !== map.id || floorPlan !== undefined) return undefined;
  try {
    const edited = withEditedDocument(
      map,
      edits.reduce((document, edit) => applyEdit(document, edit).map, map.document),
    );
    checkSite(config, edited);
    return assembleSite(config, edited);
  } catch (error) {
    if (error instanceof InputError || error instanceof EditError) return undefined;
    throw error;
  }
}

function notInForce(error: unknown): never {
  throw new Error(`The map is saved, but the daemon cannot drive on it: ${messageOf(error)}`);
}

/** Edits a running daemon's map and puts it in force. Saves take turns, but none waits for another's tables. */
export async function saveMap(host: MapHost, change: MapChange): Promise<Saved & { effect: Effect }> {
  const { supervisor, reloader } = host;
  const config = loadConfig(host.configFile);
  const fixed = changesNeedingRestart(supervisor.site.config, config);
  if (fixed.length > 0)
    throw new InputError(`The config's ${fixed.join(", ")} changed. Restart the daemon, then save.`);
  // The write takes a process of its own and a flush, and the robot drives on meanwhile.
  const site = foreseen(supervisor.site, change);
  const early = site && supervisor.restrictTrip(site);
  const save = async () => {
    const written = await runJob("save", { config, change, closedIds: supervisor.status().unavailable });
    return { ...written, effect: await reloader.bind().catch(notInForce) };
  };
  const saved = await reloader.whileSaving(() => inTurn(QUEUES.saves, save));
  const checked = inTurn(QUEUES.others, () => runJob("check", config)).catch((error) => [
    `the places could not be checked: ${messageOf(error)}`,
  ]);
  await reloader.measured().catch(notInForce);
  const effect = early?.trip === "stopped" ? { ...saved.effect, ...early } : saved.effect;
  return { ...saved, effect, warnings: [...new Set([...saved.warnings, ...(await checked)])] };
}

export function previewInBackground(upload: Upload): Promise<ReturnType<Job<"preview">>> {
  return inTurn(QUEUES.others, () => runJob("preview", upload));
}

export async function pictureInBackground(grid: OccupancyGrid): Promise<Uint8Array> {
  return grid.cells.length <= MOST_CELLS_IN_PLACE ? gridPng(grid) : runJob("picture", grid);
}
