import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { EMULATED_ROBOT, isMoving, startBoardEmulator } from "../support/board-emulator.ts";

/** Runs the hardware suite on a config with this driver, typing `answer` at its first question. */
function runSuite(t, driver, answer = "", lidar = undefined) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-hardware-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "surefoot.yaml");
  writeFileSync(
    file,
    JSON.stringify({ map: "map.json", state_dir: "state", driver, lidar, robot: EMULATED_ROBOT }),
  );
  return new Promise((resolve) => {
    const args = ["--import", "tsx", packageFile("test/drivers/conformance/real-board.ts"), "--config", file];
    if (lidar) args.push("--only", "lidar");
    const child = execFile(process.execPath, args, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, output: stdout + stderr }),
    );
    child.stdin.end(answer);
  });
}

test("with no board, the hardware suite says so and fails", async (t) => {
  const absent = await runSuite(t, { kind: "roboclaw", port: "no-such-port" });
  assert.equal(absent.status, 1);
  assert.match(absent.output, /No board was tested. Cannot open the serial port .*no-such-port/);
  const simulated = await runSuite(t, { kind: "simulator" });
  assert.equal(simulated.status, 2);
  assert.match(simulated.output, /names the simulator/);
  const blind = await runSuite(t, { kind: "roboclaw", port: "board" }, "", {
    kind: "ld06",
    port: "no-such-port",
  });
  assert.equal(blind.status, 1);
  assert.match(blind.output, /No lidar was tested. Cannot open the serial port/);
});

test("no wheel turns until someone says that they are off the floor", async (t) => {
  const board = await startBoardEmulator();
  t.after(() => board.close());
  const { status, output } = await runSuite(t, { kind: "ros-arduino-bridge", port: board.path }, "no\n");
  assert.equal(status, 1);
  assert.match(output, /Are they off the floor.*No board was tested/s);
  assert.ok(board.commands.length > 0 && !board.commands.some(isMoving));
});
