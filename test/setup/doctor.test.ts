import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { loadConfig } from "../../daemon/config/config.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { checkNativeModule, checkNode, checkSystem } from "../../daemon/setup/doctor/machine.ts";
import { checkMotors } from "../../daemon/setup/doctor/motors.ts";
import { checkPortAccess } from "../../daemon/setup/doctor/port.ts";
import { checkBoard } from "../../daemon/setup/doctor/robot.ts";
import { checkClock, checkDisk } from "../../daemon/setup/doctor/storage.ts";
import { emulateLidar } from "../drivers/emulators/lidar.ts";
import { ROOM, ROOM_WALLS, viewFrom, worldOfOutlines } from "../drivers/emulators/views.ts";
import { isMoving } from "../support/board-emulator.ts";
import { installation, scratchFolder } from "../support/built-daemon.ts";
import { ORIGIN } from "../support/motion-process-rig.ts";

async function doctor(site) {
  const { status, stdout } = await site.cli("doctor", "--json");
  const { checks } = JSON.parse(stdout);
  const failures = checks.filter(({ verdict }) => verdict === "failed");
  for (const { fix } of failures) assert.ok(fix);
  const byName = Object.fromEntries(checks.map((finding) => [finding.check, finding]));
  return { status, failures: failures.map(({ check }) => check), ...byName };
}

test("a sound installation passes, names its back end, and nothing moves or is made", async (t) => {
  const site = await installation(t, { board: true });
  const lidar = emulateLidar(
    t,
    "rplidar-a1",
    viewFrom(worldOfOutlines(ROOM), () => ORIGIN),
  );
  const objects = [
    { id: "shed", type: "shed", position: { x: -3, y: 0 } },
    ...[0, 1].map((x) => ({ id: `desk${x}`, type: "desk", position: { x, y: 0 } })),
  ];
  site.board.firmware.pinVolts.A2 = 3;
  site.configure({
    driver: { kind: "ros-arduino-bridge", port: site.board.path, battery: { pin: "A2", divider: 4 } },
    lidar: { kind: "rplidar-a1", port: lidar.port },
    map: site.write("room.json", JSON.stringify({ rooms: [], objects, walls: ROOM_WALLS })),
  });
  const found = await doctor(site);
  assert.deepEqual([found.status, found.failures], [0, []]);
  assert.match(found.board.detail, /battery is at 12/);
  assert.match(found["floor-plan"].detail, /"shed" is out of reach/);
  assert.deepEqual(
    ["lidar", "lidar-mounting", "lidar-fit", "listen"].map((check) => found[check].verdict),
    ["ok", "ok", "ok", "ok"],
  );
  assert.match(found.model.detail, /runs on cpu/);
  assert.equal(found.board.verdict, "ok");
  assert.ok(site.board.commands.length > 0 && !site.board.commands.some(isMoving));
  assert.equal(existsSync(join(site.folder, "state")), false);
});

test("every fault is reported in one run, and a port that is held is not opened", async (t) => {
  const site = await installation(t, { board: true });
  const rival = createServer().listen(0, "127.0.0.1");
  t.after(() => rival.close());
  await once(rival, "listening");
  site.configure({
    listen: `127.0.0.1:${rival.address().port}`,
    lidar: { kind: "ld06", port: "no-such-port" },
    model: { gpu: "cuda" },
    map: site.write("broken.json", "{"),
    state_dir: site.write("a-file", "x"),
    calibration: { date: "2999-01-01" },
    policy: { calibration_valid_days: 30 },
  });
  const fd = openSync(site.board.path, constants.O_RDWR | constants.O_NOCTTY);
  t.after(() => closeSync(fd));
  // Hides the GPU of a machine that has one.
  process.env.CUDA_VISIBLE_DEVICES = "-1";
  const found = await doctor(site);
  assert.deepEqual(
    [found.status, found.failures],
    [1, ["model", "port-holders", "map", "lidar-port", "listen", "disk", "clock"]],
  );
  assert.match(found.model.detail, /model.gpu is cuda, but/);
  assert.match(found["port-holders"].detail, new RegExp(`pid ${process.pid}`));
  assert.deepEqual([found.board.verdict, site.board.firmware.lines], ["skipped", []]);
});

test("beside a running daemon it asks the daemon, which stays armed", async (t) => {
  const site = await installation(t);
  const daemon = await site.start();
  await daemon.api.call("arm", {});
  const found = await doctor(site);
  assert.deepEqual([found.failures, found.board.detail], [[], "The motor board is answering."]);
  assert.match(found.listen.detail, /console is at http/);
  assert.equal((await daemon.status()).state, "idle");
  const config = loadConfig(site.configFile);
  assert.equal(checkClock(config, Date.now()).verdict, "ok");
  assert.match(checkClock(config, Date.now() - 3_600_000).detail, /before the journal's last entry/);
});

test("motors, firmware and a link that are outside what was tried are each named", async (t) => {
  const { board, configFile } = await installation(t, { board: true });
  const config = loadConfig(configFile);
  const motors = { full_power_mps: 0.6, dead_band: 0.2, lag_s: 0.1 };
  const withRobot = (changes) => checkMotors({ ...config.robot, ...changes });
  assert.deepEqual([withRobot({}).verdict, withRobot({ motors }).verdict], ["skipped", "ok"]);
  for (const [changes, named] of [
    [{ ticks_per_rev: 90 }, /ticks_per_rev is 90, where 660 to 3436 was tried/],
    [{ motors: { ...motors, lag_s: 0.7 } }, /lag_s is 0.7/],
    [{ motors: { ...motors, dead_band: 0.55 } }, /dead_band is 0.55/],
    [{ motors: { ...motors, full_power_mps: 2.4 } }, /speed without friction.* is 3,/],
  ])
    assert.match(withRobot(changes).detail, named);

  board.delayMs = 135;
  assert.match((await checkBoard(config)).detail, /takes 1\d\d ms to answer/);
  board.delayMs = 0;
  board.firmware.takesRawPower = false;
  assert.match((await checkBoard(config)).fix, /has the command `o`/);
});

test("a silent board, a bad port, a small disk and a clock in 1970 are each named", async (t) => {
  const { board, configFile, folder } = await installation(t, { board: true });
  const config = loadConfig(configFile);
  board.firmware.mute = true;
  assert.match((await checkBoard(config)).detail, /has answered/);
  assert.match(checkPortAccess(join(folder, "absent")).detail, /does not exist/);
  assert.match(checkPortAccess(configFile).detail, /not a serial device/);
  assert.match(checkDisk({ ...config, journal: { max_size_mb: 1e15 } }, false).fix, /max_size_mb/);
  assert.match(checkClock(undefined, 0).detail, /before Surefoot was installed/);
});

test("a port that this user may not use fails, with the fix that suits its group", async (t) => {
  const { board } = await installation(t, { board: true });
  const port = realpathSync(board.path);
  // Root may use any port, so the check runs in a process that has given that up.
  const script = `const { checkPortAccess } = await import(process.argv[1]);
    if (process.getuid() === 0) process.setuid(65534);
    console.log(JSON.stringify(checkPortAccess(process.argv[2])));`;
  const args = [
    "--input-type=module",
    "--eval",
    script,
    packageFile("dist/daemon/setup/doctor/port.js"),
    port,
  ];
  for (const [mode, expected] of [
    [0o000, /udev rule/],
    [0o060, /usermod -aG/],
  ]) {
    if (process.getuid() === 0) chownSync(port, 0, 20);
    chmodSync(port, mode);
    const { verdict, fix } = JSON.parse(execFileSync(process.execPath, args).toString());
    assert.equal(verdict, "failed");
    assert.match(fix, expected);
  }
});

test("an old or 32-bit system fails, and so does a module that crashes as it loads", async (t) => {
  const pi = { platform: "linux", arch: "arm64", glibc: "2.36", node: "20.0.0" };
  assert.deepEqual([checkSystem(pi).verdict, checkNode(pi).verdict], ["ok", "ok"]);
  for (const change of [{ arch: "arm" }, { glibc: "2.4" }, { glibc: undefined }, { platform: "darwin" }]) {
    assert.equal(checkSystem({ ...pi, ...change }).verdict, "failed");
  }
  assert.equal(checkNode({ ...pi, node: "18.19.0" }).verdict, "failed");

  const root = scratchFolder(t);
  mkdirSync(join(root, "node_modules/serialport"), { recursive: true });
  writeFileSync(join(root, "node_modules/serialport/index.js"), 'process.kill(process.pid, "SIGKILL")');
  const { detail, fix } = await checkNativeModule("serialport", root);
  assert.match(`${detail} ${fix}`, /SIGKILL.*npm rebuild serialport/);
});
