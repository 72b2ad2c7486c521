import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startMotionProcess } from "../../daemon/motion/process-link.ts";
import { requestStop } from "../../daemon/motion/stop-socket.ts";
import { zeroBoard } from "../../daemon/motion/zero-board.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { isMoving, startBoardEmulator } from "../support/board-emulator.ts";
import { eventually, ORIGIN, settingsFor, startMotionRig, zeroAfter } from "../support/motion-process-rig.ts";
import { leg } from "../support/permits.ts";

/** A permit is refused, and the board hears ten more commands, all of them zeros. */
async function assertStaysStopped({ board, drive }, zero) {
  assert.equal((await drive()).type, "permit-refused");
  const heard = board.commands.length;
  await eventually("more commands", () => board.commands.length >= heard + 10);
  assert.deepEqual(board.commands.slice(board.commands.indexOf(zero)).filter(isMoving), []);
}

test("a permit takes the board's own pose through each stop in order", async (t) => {
  const { board, arm, drive, next } = await startMotionRig(t);
  assert.match((await arm()).remedy, /--at/, "a pose is not trusted after a start");
  await arm(ORIGIN);
  const desk = leg(
    [
      [0, 0],
      [0.3, 0],
    ],
    { stopId: "desk" },
  );
  const sofa = leg(
    [
      [0.3, 0],
      [0.5, 0.2],
    ],
    { stopId: "sofa", facingRad: 0 },
  );
  await drive({ legs: [desk, sofa] });

  assert.equal((await next("arrived", "stopped")).stopId, "desk");
  assert.ok(Math.hypot(board.pose().x - 0.3, board.pose().y) < 0.05);
  assert.equal((await next("arrived", "stopped")).stopId, "sofa");
  assert.equal((await next("trip-ended")).outcome, "completed");
  const { x, y, heading } = board.pose();
  assert.ok(Math.hypot(x - 0.5, y - 0.2) < 0.05 && Math.abs(heading) < 0.2, `${x} ${y} ${heading}`);
});

test("a stop on the socket zeroes the board until the next arming", async (t) => {
  const rig = await startMotionRig(t);
  await rig.setOff();
  const askedAtS = monotonicS();
  await requestStop(rig.settings.stopSocketPath, "From a test.");
  const { stop } = await rig.next("stopped");
  assert.deepEqual([stop.cause, stop.detail], ["operator", "From a test."]);
  await assertStaysStopped(rig, await zeroAfter(rig.board, askedAtS));
  await rig.setOff();
});

test("a silent board stops the trip", async (t) => {
  const rig = await startMotionRig(t);
  await rig.setOff();
  const mutedAtS = monotonicS();
  rig.board.firmware.mute = true;
  assert.equal((await rig.next("stopped")).stop.cause, "board");
  const zero = await zeroAfter(rig.board, mutedAtS);
  await rig.next("stop-unconfirmed");
  rig.board.firmware.mute = false;
  await assertStaysStopped(rig, zero);
});

test("an unplugged board stops the trip, and comes back disarmed with nothing old sent", async (t) => {
  const rig = await startMotionRig(t);
  await rig.setOff();
  await rig.board.unplug();
  const { stop } = await rig.next("stopped");
  assert.equal(stop.cause, "board");
  const heard = rig.board.commands.length;
  await rig.board.replug();
  await eventually("the board", () => rig.link.status().board.ready && !rig.link.status().stopUnconfirmed);
  await assertStaysStopped(rig, rig.board.commands[heard]);
  assert.match((await rig.arm()).remedy, /--at/);
  await rig.setOff();
});

test("a killed motion is replaced by one that is disarmed and still shows the cause", async (t) => {
  const rig = await startMotionRig(t);
  await rig.setOff();
  const { pid } = rig.link;
  const killedAtS = monotonicS();
  process.kill(pid, "SIGKILL");
  assert.equal((await rig.next("trip-ended")).outcome, "stopped");
  assert.equal((await rig.arm(ORIGIN)).type, "arm-refused", "a request is answered while motion is down");
  const zero = await zeroAfter(rig.board, killedAtS);
  await eventually("a new motion", () => rig.link.status().board.ready);
  assert.notEqual(rig.link.pid, pid);
  assert.equal(rig.link.status().stop.cause, "motion-process");
  await assertStaysStopped(rig, zero);
  await rig.setOff();
});

test("closing the link in mid-trip leaves a zero as the last command", async (t) => {
  const { board, link, next, setOff } = await startMotionRig(t);
  await setOff();
  const { pid } = link;
  await link.close();
  assert.equal((await next("stopped")).stop.cause, "shutdown");
  assert.throws(() => process.kill(pid, 0), /ESRCH/);
  await eventually("a zero", () => !isMoving(board.commands.at(-1)));
});

test("a second motion on the same port or socket fails, having sent nothing", async (t) => {
  const { board, folder, settings, link, arm } = await startMotionRig(t);
  await arm(ORIGIN);
  const other = await startBoardEmulator();
  t.after(() => other.close());
  const heard = board.firmware.lines.length;

  const samePort = { ...settings, stopSocketPath: join(folder, "second.sock") };
  await assert.rejects(startMotionProcess(samePort), /Another program holds it/);
  await assert.rejects(startMotionProcess(settingsFor(other.path, folder)), /Another daemon/);

  assert.deepEqual(other.firmware.lines, []);
  // The first motion's lines alternate strictly, so any other writer would break the pattern.
  assert.match(board.firmware.lines.slice(heard).join(), /^(m 0 0,e,?|e,?)+$/);
  assert.equal(link.status().state, "idle");
  await requestStop(settings.stopSocketPath, "The first one's socket still works.");
});

test("a port that cannot be opened is named", async (t) => {
  const { folder } = await startMotionRig(t);
  const notAPort = join(folder, "plain-file");
  writeFileSync(notAPort, "");
  for (const port of [join(folder, "missing"), notAPort]) {
    const settings = { ...settingsFor(port, folder), stopSocketPath: join(folder, "second.sock") };
    await assert.rejects(startMotionProcess(settings), (error: Error) => error.message.includes(port));
  }
});

test("the zero-only helper stops a board that was left with half a command", async (t) => {
  const board = await startBoardEmulator();
  t.after(() => board.close());
  board.firmware.receive("m 50 50\rm 5", monotonicS());
  const { driver } = settingsFor(board.path, "");
  await zeroBoard(driver);
  await eventually("a zero", () => !isMoving(board.commands.at(-1)));
  await assert.rejects(
    zeroBoard({ ...driver, port: `${board.path}-gone` }),
    /Cannot zero the board on .*-gone/,
  );
});
