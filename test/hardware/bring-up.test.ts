// The built commands on one pseudo-terminal, and an emulated board on another. A busy machine may stop the
// robot at any moment, so the person here arms it again, as a real one would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../../daemon/config/config.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { EMULATED_ROBOT, isMoving } from "../support/board-emulator.ts";
import { miswireFirmware, observer } from "../support/bring-up.ts";
import { installation } from "../support/built-daemon.ts";
import { eventually, zeroAfter } from "../support/motion-process-rig.ts";
import { atTerminal } from "../support/terminal-user.ts";

const UP_ARROW = "\x1b[A";

function driveOff(user, board) {
  const sinceS = monotonicS();
  return eventually("the wheels to turn", async () => {
    user.type(`\r${UP_ARROW}`);
    await sleep(20);
    const last = board.commands.at(-1);
    return (
      last.atS > sinceS && isMoving(last) && board.firmware.wheels.every((wheel) => wheel.speedMps > 0.05)
    );
  });
}

test("jog needs no map, is journalled, and stops on release, on `stop` and when it is killed", async (t) => {
  const { board, configFile, cli, log } = await installation(t, {
    board: true,
    config: { map: "absent.json" },
  });
  assert.match((await cli("jog")).stderr, /needs a keyboard/);
  const user = await atTerminal(t, ["jog", "--config", configFile]);
  await user.read(/Enter arms/);
  assert.ok(!board.commands.some(isMoving));
  let fastestMps = 0;
  const watching = setInterval(() => {
    fastestMps = Math.max(fastestMps, ...board.firmware.wheels.map((wheel) => wheel.speedMps));
  }, 10);
  t.after(() => clearInterval(watching));

  await driveOff(user, board);
  await zeroAfter(board, monotonicS());
  await user.read(/the wheels counted|Stopped/);
  assert.equal((await cli("status")).status, 1);

  await driveOff(user, board);
  const holding = setInterval(() => user.type(UP_ARROW), 30);
  t.after(() => clearInterval(holding));
  assert.equal((await cli("stop")).status, 0);
  await user.read(/`surefoot stop` was run/);
  const zero = await zeroAfter(board, monotonicS());
  await sleep(1000);
  assert.ok(!board.commands.some((command) => command.atS > zero.atS && isMoving(command)));
  clearInterval(holding);

  await driveOff(user, board);
  user.child.kill("SIGKILL");
  await zeroAfter(board, monotonicS());
  const entries = await log();
  assert.ok(entries.find(({ type }) => type === "manoeuvre").monotonicS < board.commands.find(isMoving).atS);
  assert.ok(entries.some(({ cause }) => cause === "operator"));
  assert.ok(fastestMps > 0.05 && fastestMps < 0.15, `a jog at 0.1 m/s reached ${fastestMps} m/s`);
});

test("when its terminal vanishes, jog stops the robot, journals that, and exits by itself", async (t) => {
  const { board, configFile, log } = await installation(t, { board: true });
  const user = await atTerminal(t, ["jog", "--config", configFile]);
  await user.read(/Enter arms/);
  await driveOff(user, board);
  user.hangUp();
  user.child.kill("SIGHUP");
  await zeroAfter(board, monotonicS());
  await user.ended;
  assert.equal(user.child.signalCode, null);
  assert.ok((await log("--type", "stop")).length > 0);
});

test("calibrate-wheels corrects a miswired, mismeasured robot", async (t) => {
  const robot = { ...EMULATED_ROBOT, wheel_radius_m: 0.036, track_width_m: 0.3 };
  const { board, configFile } = await installation(t, { board: true, config: { map: "absent.json", robot } });
  const faults = ["reverse_left_motor", "reverse_right_encoder", "swap_motors"];
  miswireFirmware(board.firmware, faults);
  const answer = observer(() => ({
    pose: board.pose(),
    wheels: board.firmware.wheels.map(({ ticks }) => ticks),
  }));
  const user = await atTerminal(t, ["calibrate-wheels", "--config", configFile]);
  for (let writes = 0; writes < 2; ) {
    const [question] = await user.read(
      /Type "go"|own wheels|Which way|Did it|How far|many degrees|Write that/,
    );
    user.type(`${answer(question)}\r`);
    writes += Number(question === "Write that");
  }
  assert.equal(await user.ended, 0, user.screen());

  const measured = loadConfig(configFile).robot;
  t.diagnostic(JSON.stringify(measured));
  assert.deepEqual(Object.keys(measured.wiring).sort(), faults);
  assert.ok(Math.abs(measured.wheel_radius_m / 0.033 - 1) < 0.01);
  assert.ok(Math.abs(measured.track_width_m / 0.29 - 1) < 0.01);
  assert.ok(
    Math.abs(measured.motors.dead_band - 0.19) < 0.06 && Math.abs(measured.motors.lag_s - 0.11) < 0.06,
  );
});
