// The real daemon drives a simulated robot while the model is kept busy, which is the hardest that it works.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Daemon, type DaemonOptions, startDaemon } from "../../app/daemon.ts";
import { writeDemoSite } from "../../app/demo-site.ts";
import { type Config, loadConfig } from "../../config/config.ts";
import { findConfigFile } from "../../config/yaml-file.ts";
import { TICK_S } from "../../core/contract/limits.ts";
import { monotonicS } from "../../platform/clock.ts";
import { messageOf } from "../../platform/input-error.ts";
import { daemonStatus } from "./doctor.ts";
import { type Finding, failed, ok, warning } from "./finding.ts";
import { childPids, commandOf, memoryMb, processorTimeS } from "./processes.ts";

const GOALS = [{ place: "sofa" }, { place: "fridge" }];
const SENTENCES = [
  "go to the sofa",
  "before you go to the fridge, stop by the desk",
  "drive slowly to the nearest chair and then to the bed in the guest bedroom",
  "go to the bed",
  "please head over to the coffee table in the living room",
];
/** Motion reports on every third tick of a trip, and sooner when it has news. */
const REPORT_GAP_S = 3 * TICK_S;
const FIRST_SCAN_S = 30;
const MOST = { decisionMs: 2000, jitterMs: 10, coreShare: 0.5, memoryMb: 800, memoryShare: 0.8 };
const BUSY_FIX = "End other busy programs, check the computer's cooling and power supply, and measure again.";

export interface Measurements {
  decisionsMs: number[];
  /** When each tick that motion reported ran, while it drove. */
  ticksS: number[];
  localiserCores: number;
  memoryMb: number;
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

function jittersMs(ticksS: number[]): number[] {
  return ticksS.slice(1).map((atS, index) => {
    const gapS = atS - (ticksS[index] as number);
    return 1000 * Math.abs(gapS - Math.min(REPORT_GAP_S, Math.round(gapS / TICK_S) * TICK_S));
  });
}

export function judgeMeasurements(measured: Measurements, computerMb: number): Finding[] {
  const { decisionsMs, localiserCores, memoryMb: usedMb } = measured;
  const jitters = jittersMs(measured.ticksS);
  const ms = (values: number[], share: number): string => `${quantile(values, share).toFixed(1)} ms`;
  const finding = (check: string, isFine: boolean, detail: string, fix = BUSY_FIX): Finding => ({
    check,
    ...(isFine ? ok(detail) : warning(detail, fix)),
  });
  return [
    finding(
      "decision-time",
      quantile(decisionsMs, 0.5) <= MOST.decisionMs,
      `median ${ms(decisionsMs, 0.5)}, slowest ${ms(decisionsMs, 1)}, of ${decisionsMs.length} sentences`,
      "Raise model.threads, but leave two cores free.",
    ),
    finding(
      "tick-jitter",
      quantile(jitters, 0.99) <= MOST.jitterMs,
      `median ${ms(jitters, 0.5)}, 99th percentile ${ms(jitters, 0.99)}, worst ${ms(jitters, 1)}, of ${jitters.length} ticks`,
    ),
    finding(
      "localiser-load",
      localiserCores <= MOST.coreShare,
      `${(100 * localiserCores).toFixed(1)}% of one core`,
    ),
    finding(
      "memory",
      usedMb <= Math.min(MOST.memoryMb, MOST.memoryShare * computerMb),
      `${Math.round(usedMb)} MB at most, of this computer's ${Math.round(computerMb)} MB`,
      "The service is limited to 1 GB, and needs a computer with 2 GB.",
    ),
  ];
}

async function armWhenReady({ assessor, supervisor }: Daemon): Promise<void> {
  const model = await assessor.settled();
  if (model.state === "failed") throw new Error(model.reason);
  // The first reading also warms the model up.
  await supervisor.assess(SENTENCES[0] as string);
  const untilS = monotonicS() + FIRST_SCAN_S;
  while (supervisor.scan()?.state === "blind" && monotonicS() < untilS) await sleep(100);
  const arming = await supervisor.arm({ x: 0, y: 0, heading: 0 });
  if (!arming.armed) throw new Error(`The simulated robot could not be armed: ${arming.refusal.reason}`);
}

/** `problem` says why the trip did not arrive, if it did not. */
async function measureTrip(daemon: Daemon): Promise<Measurements & { problem: string | undefined }> {
  const { supervisor, motion } = daemon;
  await armWhenReady(daemon);
  const { id, outcome, answer } = await supervisor.go({ goals: GOALS, approve: true });
  if (outcome !== "started" || !id) throw new Error(`The simulated trip did not start. ${answer}`);
  const children = childPids();
  const lidarPid = children.find((pid) => commandOf(pid).includes("/lidar/main.")) ?? Number.NaN;
  const [fromS, busyFromS] = [monotonicS(), processorTimeS(lidarPid)];
  const ticksS: number[] = [];
  motion.subscribe((event) => {
    if (event.type !== "status" || event.status.state !== "moving") return;
    if (event.status.atS !== ticksS.at(-1)) ticksS.push(event.status.atS);
  });
  const decisionsMs: number[] = [];
  let mostMb = 0;
  do {
    decisionsMs.push(
      (await supervisor.assess(SENTENCES[decisionsMs.length % SENTENCES.length] as string)).ms,
    );
    mostMb = Math.max(mostMb, memoryMb([process.pid, ...children]));
    // A model that answers at once must not starve the supervisor.
    await sleep(10);
  } while (supervisor.status().trip);
  const localiserCores = (processorTimeS(lidarPid) - busyFromS) / (monotonicS() - fromS);
  const ending = await supervisor.ending(id);
  const problem =
    ending.outcome === "completed" ? undefined : (ending.stop?.detail ?? ending.reason ?? ending.outcome);
  return { decisionsMs, ticksS, localiserCores, memoryMb: mostMb, problem };
}

async function modelSettings(givenFile: string | undefined): Promise<Partial<Config["model"]>> {
  const file = givenFile ?? findConfigFile();
  if (file === undefined) return {};
  const config = loadConfig(file);
  const state = (await daemonStatus(config))?.state ?? "disarmed";
  if (state !== "disarmed")
    throw new Error("The robot is armed, and the load could stop it. Run `surefoot stop` first.");
  return config.model;
}

/** Takes only the model's settings from the config, and opens no port. */
export async function* measureComputer(
  givenFile: string | undefined,
  startAssessor: DaemonOptions["startAssessor"],
): AsyncGenerator<Finding> {
  const model = await modelSettings(givenFile);
  const folder = mkdtempSync(join(tmpdir(), "surefoot-measure-"));
  let daemon: Daemon | undefined;
  try {
    const configFile = writeDemoSite(folder, { listen: "127.0.0.1:0", lidar: { kind: "simulator" }, model });
    daemon = await startDaemon({ configFile, startAssessor, log: () => {} });
    const { problem, ...measured } = await measureTrip(daemon);
    yield* judgeMeasurements(measured, totalmem() / 2 ** 20);
    yield {
      check: "trip",
      ...(problem ? failed(`it did not arrive: ${problem}`, BUSY_FIX) : ok("the simulated robot arrived")),
    };
  } catch (error) {
    yield { check: "trip", ...failed(messageOf(error), "Mend what is named, and measure again.") };
  } finally {
    await daemon?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
