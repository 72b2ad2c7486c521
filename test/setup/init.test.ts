import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { parseConfig } from "../../daemon/config/config.ts";
import { configText } from "../../daemon/setup/init/config-text.ts";
import { unanswered } from "../../daemon/setup/init/questions.ts";
import { DRIVER_KINDS } from "../../daemon/setup/init/settings.ts";
import { defaultMapPath } from "../../daemon/setup/init/starter-map.ts";
import { listSerialPorts, maySwap, stableNameFor } from "../../daemon/setup/serial-ports.ts";
import { loadSite } from "../../daemon/site/site.ts";
import { emulateLidar } from "../drivers/emulators/lidar.ts";
import { box, ROOM, viewFrom, worldOfOutlines } from "../drivers/emulators/views.ts";
import { EMULATED_ROBOT } from "../support/board-emulator.ts";
import { POSTS } from "../support/bring-up.ts";
import { scratchFolder, surefoot } from "../support/built-daemon.ts";
import { ORIGIN } from "../support/motion-process-rig.ts";
import { atTerminal } from "../support/terminal-user.ts";

const ROBOT_FLAGS =
  "--radius 0.17 --wheel-radius 0.033 --track-width 0.29 --ticks-per-rev 3436 --max-speed 0.3";
const FLAGS = ["--driver", "ros-arduino-bridge", ...ROBOT_FLAGS.split(" ")];

test("ports are listed once each, by their most stable name", (t) => {
  const dev = scratchFolder(t);
  for (const name of ["ttyACM0", "ttyUSB0", "ttyUSB1", "ttyAMA0", "tty1"]) writeFileSync(join(dev, name), "");
  for (const folder of ["by-id", "by-path"]) mkdirSync(join(dev, "serial", folder), { recursive: true });
  symlinkSync("../../ttyACM0", join(dev, "serial/by-id/usb-Arduino"));
  symlinkSync("../../ttyACM9", join(dev, "serial/by-id/usb-unplugged"));
  symlinkSync("../../ttyACM0", join(dev, "serial/by-path/usb-1"));
  symlinkSync("../../ttyUSB0", join(dev, "serial/by-path/usb-2"));
  symlinkSync("ttyAMA0", join(dev, "serial0"));
  assert.deepEqual(
    listSerialPorts(dev).map(({ path, stable }) => `${relative(dev, path)} ${stable}`),
    ["serial/by-id/usb-Arduino true", "serial/by-path/usb-2 true", "serial0 true", "ttyUSB1 false"],
  );
  assert.equal(stableNameFor(join(dev, "ttyACM0"), dev), join(dev, "serial/by-id/usb-Arduino"));
  assert.equal(stableNameFor(join(dev, "ttyUSB1"), dev), undefined);
});

test("two identical adapters are named by their sockets, whichever of them has their one id", (t) => {
  for (const last of ["ttyUSB0", "ttyUSB1"]) {
    const dev = scratchFolder(t);
    const [id, ...sockets] = ["by-id/usb-CP2102_0001", "by-path/usb-0", "by-path/usb-1"].map((name) =>
      join(dev, "serial", name),
    );
    for (const link of [id, ...sockets]) mkdirSync(dirname(link), { recursive: true });
    for (const [index, socket] of sockets.entries()) {
      writeFileSync(join(dev, `ttyUSB${index}`), "");
      symlinkSync(`../../ttyUSB${index}`, socket);
    }
    symlinkSync(`../../${last}`, id);
    assert.deepEqual(
      listSerialPorts(dev).map(({ path }) => path),
      sockets,
    );
    assert.equal(stableNameFor(id, dev), sockets[last.at(-1)]);
    assert.ok(maySwap(id, dev) && !maySwap(sockets[0], dev));
  }
});

test("a simulator needs no wheel sizes, however small it is, and keeps any that are given", () => {
  const answers = new Map(Object.entries({ map: "m.json", state_dir: "s", "driver.kind": "simulator" }));
  assert.deepEqual(
    unanswered(answers).map(({ key }) => key),
    ["robot.radius_m", "robot.max_speed_mps"],
  );
  answers.set("robot.radius_m", 0.08).set("robot.max_speed_mps", 0.3).set("robot.ticks_per_rev", 2000);
  assert.equal(parseConfig(parse(configText(answers))).robot.ticks_per_rev, 2000);
});

for (const kind of DRIVER_KINDS) {
  test(`the config for ${kind} is valid, and means the same with its defaults uncommented`, () => {
    const answers = new Map(Object.entries({ map: "m.json", state_dir: "s", "driver.kind": kind }));
    for (const [index, { key }] of unanswered(answers).entries()) {
      answers.set(key, key === "driver.port" ? "tty" : (EMULATED_ROBOT[key.slice(6)] ?? index + 2));
    }
    const text = configText(answers);
    const uncommented = text.replace(/^ {2}# /gm, "  ");
    assert.match(uncommented, /^ {2}max_coast_m: 0.75 # /m);
    assert.deepEqual(parseConfig(parse(uncommented)), parseConfig(parse(text)));
  });
}

test("flags write a config that loads, and neither it nor a map is ever overwritten", async (t) => {
  const folder = scratchFolder(t);
  const file = join(folder, "new", "robot.yaml");
  const port = join(folder, "a #1: port");
  const args = ["init", ...FLAGS, "--port", relative(".", port), "policy.max_speed_mps=0.2", "--json"];
  const first = await surefoot([...args, "--config", file]);
  assert.equal(first.status, 0, first.stderr);
  const { config } = loadSite(file);
  assert.deepEqual([config.driver.port, config.policy.max_speed_mps], [port, 0.2]);

  for (const path of [file, config.map]) writeFileSync(path, "mine");
  assert.match((await surefoot([...args, "--config", file])).stderr, /already exists/);
  const second = await surefoot([...args, "--config", join(folder, "new", "other.yaml")]);
  assert.equal(JSON.parse(second.stdout).mapIsNew, false);
  for (const path of [file, config.map]) assert.equal(readFileSync(path, "utf8"), "mine");
});

test("bad or missing flags are named, and nothing is written", async (t) => {
  const folder = scratchFolder(t);
  for (const [args, cause] of [
    [FLAGS, /needs --port PATH/],
    [[...FLAGS, "--port", "tty", "--lidar", "ld06"], /needs --lidar-port PATH/],
    [[...FLAGS, "--lidar", "sonar"], /lidar must be one of ld06/],
    [["--driver", "roomba"], /one of .*simulator/],
    [
      [...FLAGS, "--port", "tty", "--wheel-radius", "33", "robot.colour=red"],
      /wheel_radius_m.*colour: unknown/s,
    ],
  ]) {
    const { status, stderr } = await surefoot(["init", ...args, "--config", join(folder, "robot.yaml")]);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
  assert.deepEqual(readdirSync(folder), []);
});

test("on a terminal it asks for what is missing, again after a bad answer, and finds how the lidar faces", async (t) => {
  const folder = scratchFolder(t);
  const file = join(folder, "robot.yaml");
  let world = worldOfOutlines(ROOM);
  const truth = { heading_deg: 180, upside_down: true };
  const lidar = emulateLidar(
    t,
    "ld19",
    viewFrom(
      (ray) => world(ray),
      () => ORIGIN,
      truth,
      POSTS,
    ),
  );
  const user = await atTerminal(t, ["init", "--config", file, "--max-speed", "0.25"]);
  await user.answer(/Which motor board\?/, "99");
  await user.answer(/Which motor board\?/, "ros-arduino-bridge");
  await user.answer(/Which port is the board.*\?/, join(folder, "tty"));
  await user.answer(/robot.radius_m.*\?/, "170");
  await user.answer(/Too big.*robot.radius_m.*\?/s, "0.17");
  await user.answer(/wheel_radius_m.*\?/, "0.033");
  await user.answer(/track_width_m.*\?/, "0.29");
  assert.equal(existsSync(file), false);
  await user.answer(/ticks_per_rev.*\?/, "3436");
  await user.answer(/Which lidar\?/, "ld19");
  await user.answer(/Which port is the lidar.*\?/, lidar.port);
  await user.answer(/lidar.x_m.*\?/, "0");
  await user.answer(/recover by itself\?/, "y");
  await user.answer(/a tray.*\?/, "y");
  await user.answer(/floor plan.*\?/, join(folder, "absent.yaml"));
  await user.answer(/absent.yaml.*floor plan.*\?/s, "");
  await user.answer(/which way the lidar faces/, "yes");
  await user.answer(/Clear a metre/, "");
  for (const [question, standing] of [
    [/in front of/, box(0.6, 0, 0.3)],
    [/to its left/, box(0, 0.6, 0.3)],
  ]) {
    await user.read(question);
    world = worldOfOutlines(ROOM, standing);
    user.type("\r");
  }
  await user.answer(/faces backwards, and is upside down.*Write that/s, "yes");
  assert.equal(await user.ended, 0);
  const { config } = loadSite(file);
  assert.deepEqual([config.robot.radius_m, config.robot.max_speed_mps], [0.17, 0.25]);
  assert.deepEqual([config.robot.tray, config.policy.carrying.hand_over], [true, true]);
  assert.deepEqual(
    [config.lidar.heading_deg, config.lidar.upside_down, config.lidar.mask.length],
    [180, true, 3],
  );
});

test("flags add a lidar, and a ROS map as the floor plan of a new map only", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(
    join(folder, "flat.pgm"),
    Buffer.concat([Buffer.from("P5 4 3 255\n"), Buffer.alloc(11, 254), Buffer.from([205])]),
  );
  const plan = {
    image: "flat.pgm",
    resolution: 0.05,
    origin: [0, 0, 0],
    negate: 0,
    occupied_thresh: 0.65,
    free_thresh: 0.25,
  };
  writeFileSync(join(folder, "flat.yaml"), JSON.stringify(plan));
  const lidar = ["--lidar", "rplidar-c1", "--lidar-port", join(folder, "lidar"), "lidar.x_m=0.05"];
  const args = [
    "init",
    ...FLAGS,
    "--port",
    "tty",
    ...lidar,
    "--floor-plan",
    relative(".", join(folder, "flat.yaml")),
  ];
  const init = (name: string) => surefoot([...args, "--config", join(folder, "new", name)]);
  assert.match((await init("robot.yaml")).stderr, /^Warning: .*free_thresh 0.25.*--keep-unknown`.\n$/);
  assert.match((await init("other.yaml")).stderr, /map.json already exists.*map import/);
  rmSync(join(folder, "flat.pgm"));
  const { config, map } = loadSite(join(folder, "new", "robot.yaml"));
  assert.deepEqual([config.lidar.kind, config.lidar.x_m, map.grid.columns], ["rplidar-c1", 0.05, 4]);
  assert.equal(existsSync(join(folder, "new", "other.yaml")), false);
});

test("the service's map goes in maps/, unless one is already beside the config", (t) => {
  const file = join(scratchFolder(t), "robot.yaml");
  assert.equal(defaultMapPath(file, "state"), "map.json");
  assert.equal(defaultMapPath(file, "/var/lib/surefoot/"), "maps/map.json");
  writeFileSync(join(dirname(file), "map.json"), "");
  assert.equal(defaultMapPath(file, "/var/lib/surefoot"), "map.json");
});
