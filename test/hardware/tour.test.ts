// The main job, with every real part: the built daemon, the model, and a board and a lidar on pseudo-terminals.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { loadMap } from "../../daemon/site/map-file.ts";
import { Walls } from "../../drivers/simulator/walls.ts";
import { emulateLidar } from "../drivers/emulators/lidar.ts";
import { viewFrom } from "../drivers/emulators/views.ts";
import { installation } from "../support/built-daemon.ts";
import { EMULATED_ROBOT } from "../support/chassis.ts";
import { BOARDS } from "../support/emulated-robot.ts";
import { eventually } from "../support/motion-process-rig.ts";

const HOME_FILE = packageFile("daemon/cli/demo-home.json");
const TOUR = [
  ["Go to the sofa and then to the desk", "sofa", "desk"],
  ["Visit the lamp, then the coat rack", "lamp", "coat_rack"],
];
const STIFF_MOTORS = [
  { freeMps: 0.95, friction: 0.35, stiction: 0.43, lagS: 0.28 },
  { freeMps: 1.02, friction: 0.31, stiction: 0.39, lagS: 0.25 },
];

async function amongWalls(t, kind: string, chassis, policy = {}) {
  const robot = { ...EMULATED_ROBOT, ...chassis };
  const firmware = Object.assign(BOARDS[kind](), { robot, motors: STIFF_MOTORS });
  const site = await installation(t, {
    board: true,
    model: true,
    firmware,
  });
  const { board, configure, start } = site;
  board.delayMs = 20;
  const home = loadMap(HOME_FILE);
  const walls = Walls.of(home.grid);
  const lidar = emulateLidar(
    t,
    "ld19",
    viewFrom((ray) => walls.rangeM(ray, ray.heading, 12), board.pose),
  );
  configure({
    map: HOME_FILE,
    robot,
    policy,
    driver: { kind, port: board.path },
    lidar: { kind: "ld19", port: lidar.port },
  });
  const daemon = await start();
  await eventually("it to find itself", async () => (await daemon.api.call("arm", {})).armed);
  return { ...site, daemon, robot, firmware, home, walls };
}

for (const [kind, chassis] of [
  ["ros-arduino-bridge", { ticks_per_rev: 660 }],
  ["waveshare", { ticks_per_rev: 660, wheel_radius_m: 0.04, track_width_m: 0.172 }],
]) {
  test(`${kind}, with coarse encoders and stiff motors, tours four places among walls on one arming`, async (t) => {
    const { robot, firmware, board, cli, log, home, walls } = await amongWalls(t, kind, chassis);

    const [visited, contacts] = [new Set(), []];
    const watch = setInterval(() => {
      const pose = board.pose();
      if (walls.touches(pose, robot.radius_m)) contacts.push(pose);
      const beside = home.document.objects.filter(({ position }) => distanceM(position, pose) <= 0.75);
      if (firmware.isAtRest) for (const { id } of beside) visited.add(id);
    }, 40);
    t.after(() => clearInterval(watch));
    for (const [sentence] of TOUR) {
      const { status, stdout, stderr } = await cli("ask", sentence, "--yes", "--wait");
      assert.equal(status, 0, stdout + stderr);
    }

    const stops = TOUR.flatMap(([, ...ids]) => ids);
    assert.deepEqual(
      [...visited].filter((id) => stops.includes(id)),
      stops,
    );
    assert.deepEqual(contacts, []);
    assert.deepEqual(await log("--type", "stop"), []);
    assert.equal((await log("--type", "armed")).length, 1);
  });
}

test("with recovery, a trip outlasts a frozen supervisor and a killed daemon, but not a stop while it is down", async (t) => {
  const site = await amongWalls(t, "ros-arduino-bridge", {}, { recovery: { attempts: 5 } });
  const { cli, log, start, firmware } = site;
  let { daemon } = site;
  const drives = () => eventually("motion", async () => (await daemon.status()).speedMps > 0.1, 60);
  const kill = () => {
    daemon.child.kill("SIGKILL");
    return eventually("a standstill", () => sleep(500).then(() => firmware.isAtRest));
  };
  await cli("ask", "go to the desk, then the sofa", "--yes");
  await drives();
  daemon.child.kill("SIGSTOP");
  await eventually("a standstill", () => firmware.isAtRest);
  daemon.child.kill("SIGCONT");
  await eventually("the recovery", async () => (await daemon.status()).recovering);
  await eventually("its end", async () => !(await daemon.status()).recovering, 60);
  await drives();
  await kill();
  daemon = await start();
  await drives();
  assert.deepEqual(await log("--type", "trip-ended"), []);
  assert.deepEqual([...new Set((await log("--type", "armed")).map(({ by }) => by))], ["local", "robot"]);

  await kill();
  await cli("stop");
  const { state, recovering, resumable } = await (await start()).status();
  assert.deepEqual([state, recovering, resumable.at(-1)], ["disarmed", false, "sofa"]);
});
