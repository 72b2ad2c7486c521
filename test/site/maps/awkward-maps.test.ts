import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startDaemon } from "../../../daemon/app/daemon.ts";
import { RecordedAssessor } from "../../../daemon/app/virtual-daemon.ts";
import { loadConfig } from "../../../daemon/config/config.ts";
import { editConfig } from "../../../daemon/config/edit-config.ts";
import { readConfigKey } from "../../../daemon/config/yaml-file.ts";
import { hasArea } from "../../../daemon/core/world/outlines.ts";
import { loadMap, prepareMap, restoreMap, storedMap } from "../../../daemon/site/map-file.ts";
import { editMap } from "../../../daemon/site/maps/edit-map.ts";
import { routeOn } from "../../../daemon/site/tables/floors.ts";
import { installation, scratchFolder, surefoot } from "../../support/built-daemon.ts";
import { box, keepOut } from "../../support/home.ts";

const DESK = { id: "desk", type: "desk", position: { x: 4, y: 0 } };
const PIT = keepOut("pit", 1, -1, 2, 1);
const points = (text: string) =>
  text.split(" ").map((pair) => ({ x: Number(pair.split(",")[0]), y: Number(pair.split(",")[1]) }));

function mapWith({ top = {}, room = {}, object = {} }) {
  const rooms = [{ id: "lab", type: "Lab", objects: ["desk"], ...room }];
  return { rooms, objects: [{ ...DESK, ...object }], ...top };
}

function saved(t, text: string): string {
  const file = join(scratchFolder(t), "map.json");
  writeFileSync(file, text);
  return file;
}

test("a zone or a wall inside a place holds, with a warning, also once stored", () => {
  const map = prepareMap(mapWith({ room: { zones: [PIT] } }));
  assert.match(map.warnings.join(), /the key "zones" in the room "lab".*"pit" holds/);
  assert.ok(routeOn(map, { radiusM: 0.2 }, { x: 0, y: 0 }, "desk").some(({ y }) => Math.abs(y) > 1.2));
  const restored = restoreMap(storedMap(map), "The stored map");
  assert.deepEqual([restored.id, restored.document.zones], [map.id, [PIT]]);
  const walls = [{ id: "pane", points: points("1,0 1,1") }];
  assert.equal(prepareMap(mapWith({ object: { walls } })).document.walls[0].id, "pane");
});

test("what cannot hold inside a place is named, and the map still opens", () => {
  const { document, warnings } = prepareMap(
    mapWith({ room: { zones: ["north", { ...PIT, kind: "no" }, PIT] } }),
  );
  assert.deepEqual(document.zones, [PIT]);
  assert.match(warnings[0], /item 1 DOES NOT HOLD/);
  assert.match(warnings[1], /item 2 DOES NOT HOLD.*kind/);
});

test("an edit moves nested zones to the top, so that they outlive their room", (t) => {
  const [other, third] = [keepOut("pit", 5, 5, 6, 6), keepOut("well", 7, 7, 8, 8)];
  const nested = {
    room: { zones: [other, third] },
    object: { zones: ["a note", keepOut("mat", 0, 3, 1, 4)] },
  };
  for (const top of [{}, { zones: [PIT] }]) {
    const text = JSON.stringify(mapWith({ top, ...nested }), null, 2).replace('"well",', '"well", // deep');
    const file = saved(t, text);
    const { zones } = loadMap(file).document;
    assert.deepEqual(
      zones.map(({ id }) => id),
      top.zones ? ["pit", "pit_2", "well", "mat"] : ["pit", "well", "mat"],
    );
    const { map } = editMap(file, {
      edits: [
        { op: "remove", id: "lab" },
        { op: "remove", among: "zones", id: "mat" },
      ],
    });
    assert.deepEqual(map.document.zones, zones.slice(0, -1));
    assert.match(readFileSync(file, "utf8"), /a note.*\/\/ deep/s);
  }
});

test("a misspelt or misplaced key is warned of by name, and a site's own notes are not", () => {
  const outline = box(0, 0, 1, 1);
  const stray = {
    top: { no_go: [PIT], "Off limits": "the cellar", Objects: [], aliases: {}, stairs: { outline } },
    room: {
      Outline: outline,
      alias: "den",
      postion: {},
      polygon: [],
      zone: PIT,
      keep_out: true,
      max_speed: 0.1,
    },
    object: { outline, propertys: [], phrase: "my seat", room: "lab", floor_plan: "a.yaml" },
  };
  for (const [level, fields] of Object.entries(stray)) {
    for (const [key, value] of Object.entries(fields)) {
      const { warnings } = prepareMap(mapWith({ [level]: { [key]: value } }));
      assert.ok(warnings.length === 1 && warnings[0].startsWith(`the key "${key}"`), key);
    }
  }
  const notes = {
    name: "Lab",
    notes: ["dusty"],
    version: 2,
    floor: 1,
    description: "",
    tags: [],
    size: { x: 1, y: 1 },
  };
  const own = { ...notes, wall_colour: "blue", wall_mounted: true, timezone: "CET" };
  assert.deepEqual(prepareMap(mapWith({ top: notes, room: own, object: own })).warnings, []);
});

test("an outline with no area is refused when new or changed, and only warned of in a saved map", (t) => {
  const flat = [
    "0,0 3,0 3,0 0,0",
    "0,0 3,0 3,0.02 0,0.02",
    "0,0 1,1 2,2.01",
    "0,0 2,0 2,2 2,0",
    "1,1 1,1 1,1",
  ];
  const sound = ["0,0 3,0 3,0.05 0,0.05", "0,0 0.1,0 0.1,0.1 0,0.1", "0,0 1,1 1,0 0,1"];
  assert.deepEqual(
    flat.filter((text) => hasArea(points(text))),
    [],
  );
  assert.deepEqual(
    sound.filter((text) => !hasArea(points(text))),
    [],
  );
  const line = { ...PIT, outline: points(flat[0]) };
  const file = saved(t, JSON.stringify(mapWith({ top: { zones: [line] } })));
  const { document, warnings } = loadMap(file);
  assert.match(warnings.join(), /the zone "pit" has no area/);
  const outline = points(flat[1]);
  const refused = [
    { op: "add-zone", zone: { ...PIT, id: "new", outline } },
    { op: "add-room", name: "Hall", outline },
    { op: "replace", document: { ...document, zones: [{ ...line, outline }] } },
  ];
  for (const edit of refused) assert.throws(() => editMap(file, { edits: [edit] }), /has no area.*4 cm wide/);
  const { map } = editMap(file, { edits: [{ op: "rename", among: "zones", id: "pit", name: "line" }] });
  assert.equal(map.document.zones[0].id, "line");
});

test("the status keeps the map's warnings current through reloads", async (t) => {
  const { configFile } = await installation(t);
  const file = loadConfig(configFile).map;
  const walls = [{ id: "pen", points: points("3,-1 5,-1 5,1 3,1 3,-1") }];
  const write = (top: object) => {
    const places = {
      rooms: [],
      objects: [DESK, ...[0, 1].map((x) => ({ id: `mat${x}`, type: "mat", position: { x, y: 0 } }))],
    };
    writeFileSync(file, JSON.stringify({ ...places, ...top }));
  };
  write({ walls, no_go: [] });
  const daemon = await startDaemon({
    configFile,
    log: () => {},
    startAssessor: () => new RecordedAssessor(new Map()),
  });
  const shown = () => daemon.supervisor.status().mapWarnings.map((warning) => /"(\w+)"/.exec(warning)[1]);
  try {
    assert.equal(shown()[0], "no_go");
    await daemon.reloader.warnings.checked;
    assert.deepEqual(shown(), ["no_go", "desk"]);
    assert.match(
      (await surefoot(["status", "--config", configFile])).stdout,
      /no_go.*\n.*"desk" is unreachable/,
    );
    const stopWatching = daemon.supervisor.subscribe(() => seen.add(shown().includes("desk")));
    const seen = new Set();
    await daemon.reloader.reload();
    write({ walls });
    await daemon.reloader.reload();
    stopWatching();
    assert.deepEqual([[...seen], shown()], [[true], ["desk"]]);
    await daemon.reloader.save({ edits: [{ op: "remove", among: "walls", id: "pen" }] });
    assert.deepEqual(shown(), []);
  } finally {
    await daemon.close();
  }
});

test("a config takes the booleans of YAML 1.1 where it wants one, and OpenCV's header", (t) => {
  const file = join(scratchFolder(t), "surefoot.yaml");
  const write = (word: string) =>
    writeFileSync(
      file,
      `%YAML:1.0\nmap: map.json\nstate_dir: state\ndriver: { kind: simulator }\n` +
        `robot: { radius_m: 0.2, wheel_radius_m: 0.03, track_width_m: 0.2, ticks_per_rev: 1000, max_speed_mps: 0.3,\n` +
        `  tray: ${word} }\npolicy: { places: { deny: [${word}] } }\n`,
    );
  for (const [word, value] of Object.entries({
    no: false,
    Off: false,
    N: false,
    yes: true,
    ON: true,
    '"true"': true,
  })) {
    write(word);
    const { robot, policy } = loadConfig(file);
    assert.deepEqual([robot.tray, policy.places.deny], [value, [word.replaceAll('"', "")]]);
  }
  editConfig(file, [["robot", "radius_m", 0.25]]);
  assert.deepEqual([loadConfig(file).robot.radius_m, readConfigKey(file, "state_dir")], [0.25, "state"]);
  write("maybe");
  assert.throws(() => loadConfig(file), /robot.tray: expected boolean/);
});
