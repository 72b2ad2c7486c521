import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startMotionProcess } from "../../daemon/motion/process-link.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { isMoving, startBoardEmulator } from "./board-emulator.ts";
import { permitFor, ROBOT } from "./permits.ts";

export const ORIGIN = { x: 0, y: 0, heading: 0 };

/** Polls until `probe` gives something, and returns that. */
export async function eventually(what: string, probe, limitS = 20) {
  const deadlineS = monotonicS() + limitS;
  for (;;) {
    const found = await probe();
    if (found) return found;
    assert.ok(monotonicS() < deadlineS, `Gave up waiting for ${what}.`);
    await sleep(10);
  }
}

export function settingsFor(port: string, folder: string) {
  const driver = { kind: "ros-arduino-bridge" as const, port, baud: 57600 };
  return { driver, robot: ROBOT, inputs: {}, stopSocketPath: join(folder, "stop.sock") };
}

/** Waits for a zero that came off the wire after `sinceS`. */
export function zeroAfter(board, sinceS: number) {
  const isLater = (command) => command.atS >= sinceS;
  return eventually("a zero", () => board.commands.find((each) => isLater(each) && !isMoving(each)));
}

export function atSpeed(board) {
  return eventually("the wheels to turn", () => board.commands.at(-1)?.left > 40);
}

/** The real motion process on an emulated board, with this process as its supervisor. */
export async function startMotionRig(t) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-motion-"));
  const board = await startBoardEmulator();
  const settings = settingsFor(board.path, folder);
  let link: Awaited<ReturnType<typeof startMotionProcess>> | undefined;
  t.after(async () => {
    await link?.close();
    await board.close();
    rmSync(folder, { recursive: true, force: true });
  });
  link = await startMotionProcess(settings);
  const events = [];
  link.subscribe((event) => event.type !== "status" && events.push(event));
  const next = async (...types: string[]) => {
    const find = () => events.find((event) => types.includes(event.type));
    const event = await eventually(types.join(" or "), find);
    events.splice(events.indexOf(event), 1);
    return event;
  };
  const arm = (pose?) => {
    link.send({ type: "arm", armId: `arm-${monotonicS()}`, pose });
    return next("armed", "arm-refused");
  };
  const drive = (extra?) => {
    link.send({ type: "drive", permit: permitFor(link, extra) });
    return next("trip-started", "permit-refused");
  };
  const setOff = async () => {
    assert.equal((await arm(ORIGIN)).type, "armed");
    await drive();
    await atSpeed(board);
  };
  return { folder, board, settings, link, events, next, arm, drive, setOff };
}
