import assert from "node:assert/strict";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "yaml";
import { loadConfig, parseConfig } from "../../daemon/config/config.ts";
import { stateFolderOf } from "../../daemon/config/state-folder.ts";
import { InputError } from "../../daemon/platform/input-error.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { loadMap, prepareMap } from "../../daemon/site/map-file.ts";
import { loadSite } from "../../daemon/site/site.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { CONFIG, HOME, HOME_FILE, keepOut } from "../support/home.ts";

function fileWith(t, content) {
  const file = join(scratchFolder(t), "a file");
  writeFileSync(file, content);
  return file;
}

function messageFrom(load) {
  try {
    load();
  } catch (error) {
    assert.ok(error instanceof InputError, error.stack);
    return error.message;
  }
  assert.fail("it was accepted");
}

const keysIn = (message: string) =>
  message
    .split("\n")
    .slice(1)
    .map((line) => line.trim().split(":")[0])
    .sort();

test("every error in a config is reported at once, by key", () => {
  const config = {
    map: "home.json",
    sate_dir: "state",
    listen: "7447",
    driver: { kind: "ros-arduino-bridge", port: "/dev/ttyACM0" },
    robot: { ...CONFIG.robot, max_coast_m: 0.1 },
    policy: { required_inputs: ["bumper"], calibration_valid_days: 30, max_speed_mps: 0.001 },
    decision: { weights: { conflict: "high" } },
  };
  assert.deepEqual(keysIn(messageFrom(() => parseConfig(config))), [
    "calibration.date",
    "decision.weights.conflict",
    "listen",
    "policy.max_speed_mps",
    "policy.required_inputs",
    "robot.max_coast_m",
    "sate_dir",
    "state_dir",
  ]);
});

test("limits that are not finite numbers, and a missing driver, are refused", (t) => {
  for (const speed of [".nan", ".inf", "null", "-1", "0,3", "300"]) {
    const text = stringify(CONFIG).replace("max_speed_mps: 0.3", `max_speed_mps: ${speed}`);
    assert.match(
      messageFrom(() => loadConfig(fileWith(t, text))),
      /robot\.max_speed_mps/,
      speed,
    );
  }
  assert.match(
    messageFrom(() => parseConfig({ ...CONFIG, driver: undefined })),
    /driver: missing/,
  );
  for (const junk of [null, "text", [], 5])
    assert.match(
      messageFrom(() => parseConfig(junk)),
      /top level/,
    );
});

test("paths are relative to the config, and the shipped example is valid", (t) => {
  const folder = join(scratchFolder(t), "my robot");
  mkdirSync(folder);
  const driver = { kind: "ros-arduino-bridge", port: "tty" };
  writeFileSync(join(folder, "c.yaml"), stringify({ ...CONFIG, driver, model: { file: "m.gguf" } }));
  const config = loadConfig(join(folder, "c.yaml"));
  const paths = [config.map, config.state_dir, config.driver.port, config.model.file];
  assert.deepEqual(
    paths,
    ["home.json", "state", "tty", "m.gguf"].map((name) => join(folder, name)),
  );
  assert.equal(loadConfig(packageFile("systemd/surefoot.yaml")).driver.port, "/dev/ttyACM0");
});

test("a policy that names a place which the map lacks is refused", (t) => {
  const file = fileWith(
    t,
    stringify({ ...CONFIG, map: HOME_FILE, policy: { places: { deny: ["kitchn"] } } }),
  );
  assert.match(
    messageFrom(() => loadSite(file)),
    /policy\.places\.deny.*"kitchn"/,
  );
});

test("a half-edited config is refused, but still leads to the daemon", (t) => {
  const file = fileWith(t, "state_dir: /var/robot\nrobot:\n  radius_m: 1\n  radius_m: [2\n");
  assert.match(
    messageFrom(() => loadConfig(file)),
    /line 4/,
  );
  assert.equal(stateFolderOf(file).stopSocket, "/var/robot/stop.sock");
});

test("a tab or a pasted space in a config is named", (t) => {
  assert.match(
    messageFrom(() => loadConfig(fileWith(t, "robot:\n\tradius_m: 1\n"))),
    /line 2 is indented with a tab/,
  );
  assert.match(
    messageFrom(() => loadConfig(fileWith(t, "map:\u00a0a\nstate_dir: b\n"))),
    /line 1 holds a non-breaking/,
  );
});

test("a map is the same however it was saved", (t) => {
  const map = { rooms: [{ id: "café", type: "Café" }], objects: [] };
  const text = JSON.stringify(map, null, 2);
  const saved = [
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    Buffer.from(text, "utf16le"),
    `// drawn on Monday\n${text.replace('"objects": []', '"objects": [], "notes": "ours",')}`,
  ];
  for (const content of saved) assert.equal(loadMap(fileWith(t, content)).id, prepareMap(map).id);
  assert.match(
    messageFrom(() => loadMap(fileWith(t, Buffer.from(text, "latin1")))),
    /Save it as UTF-8/,
  );
});

test("a number in quotes is a number where one is wanted, and text elsewhere", () => {
  const lampAt = (x: unknown) => ({
    rooms: [],
    objects: [{ id: "7", type: "lamp", position: { x, y: 0 }, properties: [{ name: "watts", value: "40" }] }],
  });
  const given = lampAt(" -1.5e0");
  assert.deepEqual(prepareMap(given).document, prepareMap(lampAt(-1.5)).document);
  assert.deepEqual(given, lampAt(" -1.5e0"));
  for (const x of ["", "1,5", "0x10", "1 m", "Infinity", "1e999"]) {
    assert.deepEqual(keysIn(messageFrom(() => prepareMap(lampAt(x)))), ["objects[0].position.x"]);
  }
  const robot = Object.fromEntries(Object.entries(CONFIG.robot).map(([key, value]) => [key, String(value)]));
  assert.deepEqual(parseConfig({ ...CONFIG, robot }), parseConfig(CONFIG));
  assert.throws(
    () => parseConfig({ ...CONFIG, robot: { ...robot, max_speed_mps: "30" } }),
    /max_speed_mps: Too big/,
  );
});

test("a file that is not a map gets a message that names the cause", (t) => {
  const huge = fileWith(t, "{}");
  truncateSync(huge, 2 ** 25);
  const cases = [
    [fileWith(t, " \n"), /is empty/],
    [fileWith(t, '{"rooms": [],\n "objects": [{"id"'), /line 2.*end of the file/],
    [fileWith(t, '{"rooms": [], "objects": [], "zones": [1], "zones": []}'), /"zones" is repeated/],
    [fileWith(t, "```json\n{}\n```"), /Markdown fence/],
    [fileWith(t, '{"rooms": null, "objects": []}'), /rooms: has no value/],
    [fileWith(t, "[".repeat(100_000)), /nested too deeply/],
    [huge, /larger than 16 MB/],
    [scratchFolder(t), /not a file/],
    ["absent.json", /no such file/],
  ];
  for (const [file, cause] of cases)
    assert.match(
      messageFrom(() => loadMap(file)),
      cause,
    );
});

test("a map with a misspelt floor plan, wall or zone, or a mask alone, is never taken for open floor", () => {
  for (const key of ["floorplan", "wall", "mask", "keepout_mask", "speed_mask", "Zones", "keep_out"]) {
    assert.deepEqual(keysIn(messageFrom(() => prepareMap({ ...HOME, [key]: "walls.yaml" }))), [key]);
  }
});

test("repeated ids and broken memberships are all reported", () => {
  const lamp = { id: "lamp", type: "lamp", position: { x: 0, y: 0 } };
  const map = {
    rooms: [
      { id: "a", type: "A", objects: ["lamp", "ghost"] },
      { id: "b", type: "B", objects: ["lamp"] },
    ],
    objects: [lamp, { ...lamp, id: "a" }],
    zones: [keepOut("z", 0, 0, 1, 1), keepOut("z", 2, 2, 3, 3)],
  };
  assert.deepEqual(keysIn(messageFrom(() => prepareMap(map))), [
    "objects[1].id",
    "rooms[0].objects[1]",
    "rooms[1].objects[0]",
    "zones[1].id",
  ]);
});

test("a map past the limits is refused, and an empty one is fine", () => {
  const objects = Array.from({ length: 5001 }, (_, index) => ({
    id: `o${index}`,
    type: "box",
    position: { x: 0, y: 0 },
  }));
  assert.match(
    messageFrom(() => prepareMap({ rooms: [], objects })),
    /5000/,
  );
  assert.match(
    messageFrom(() => prepareMap({ rooms: [], objects: [{ ...objects[0], position: { x: 1e300, y: 0 } }] })),
    /position\.x/,
  );
  assert.equal(prepareMap({ rooms: [], objects: [] }).places.size, 0);
});
