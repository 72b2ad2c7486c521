import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../../config/config.ts";
import { TICK_S } from "../../core/contract/limits.ts";
import { TRIED } from "../../core/contract/motors.ts";
import type { ModelState } from "../../core/messages/status.ts";
import { startMotionProcess } from "../../motion/process-link.ts";
import type { MotionStatus } from "../../motion/protocol.ts";
import { messageOf } from "../../platform/input-error.ts";
import { startAssessor } from "../../reader/model-assessor.ts";
import { failed, ok, type Result, skipped, warning } from "./finding.ts";

/** Long enough for several replies, of which the quickest counts. */
const LISTEN_MS = 600;
/** The longest delay that was tried, the bytes' own time, and the rounding to a tick. */
const SLOWEST_REPLY_S = TRIED.linkDelayS[1] + 2.5 * TICK_S;

export const BOARD_FIX: string =
  "Check the board's power and firmware, and that driver.kind and driver.baud are those of this board.";

export function describeModel(model: ModelState, configFile: string | undefined, wantsGpu: boolean): Result {
  if (model.state === "ready") return ok(`${model.file} runs on ${model.backend}`);
  if (model.state === "loading") return skipped("the daemon is still loading it");
  const pull = `Run \`surefoot model pull${configFile ? ` --config ${configFile}` : ""}\`.`;
  const gpuFix =
    "If CUDA is at fault, remove model.gpu to use the CPU, or build llama.cpp with CUDA for this machine.";
  return failed(model.reason, wantsGpu ? `${gpuFix} If the file is: ${pull}` : pull);
}

/** Loads it as the daemon would, so the back end that is named is the one that ran. */
export async function tryModel({ file, threads, gpu }: Config["model"]): Promise<ModelState> {
  const assessor = startAssessor({ modelFile: file, threads, gpu });
  return assessor.settled().finally(() => assessor.close());
}

function weaknessOf({
  motors,
  replyS = 0,
}: NonNullable<MotionStatus["bringUp"]>): { detail: string; fix: string } | undefined {
  if (!motors) {
    return {
      detail: "its firmware takes no raw power, so it drives on its own, rougher speed loop",
      fix: "Flash a ros_arduino_bridge that has the command `o`.",
    };
  }
  if (replyS <= SLOWEST_REPLY_S) return undefined;
  return {
    detail: `it takes ${Math.round(replyS * 1000)} ms to answer, which is slower than was tried`,
    fix: "Use a direct USB cable, and if the board allows it a higher driver.baud.",
  };
}

/** Motion starts disarmed and is never armed here, so the board is sent only zeros. */
export async function checkBoard({ driver, robot, inputs }: Config): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-doctor-"));
  try {
    const motion = await startMotionProcess({
      driver,
      robot,
      inputs,
      stopSocketPath: join(folder, "stop.sock"),
      bringUp: true,
    });
    await sleep(LISTEN_MS);
    const { topSpeedMps, board, bringUp } = motion.status();
    await motion.close();
    const battery = board.batteryV === undefined ? "" : `; the battery is at ${board.batteryV} V`;
    const charger = board.pluggedIn === undefined ? "" : `; it is ${board.pluggedIn ? "" : "not "}plugged in`;
    const detail = `${driver.kind} answers; the top speed is ${topSpeedMps.toFixed(2)} m/s${battery}${charger}`;
    const weakness = bringUp && weaknessOf(bringUp);
    if (weakness) return warning(`${detail}; ${weakness.detail}`, weakness.fix);
    if (driver.kind === "simulator" || !("battery" in driver && driver.battery) || board.batteryV)
      return ok(detail);
    const fix =
      "Check the divider's wiring. A full battery must put less than the board's supply on the pin.";
    return warning(`${detail}; pin ${driver.battery.pin} gives no battery voltage`, fix);
  } catch (error) {
    return failed(messageOf(error), BOARD_FIX);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
