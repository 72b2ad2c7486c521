import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { startDaemon } from "../../../daemon/app/daemon.ts";
import { RecordedAssessor } from "../../../daemon/app/virtual-daemon.ts";
import { loadConfig } from "../../../daemon/config/config.ts";
import { InputError } from "../../../daemon/platform/input-error.ts";
import { loadMap, prepareMap } from "../../../daemon/site/map-file.ts";
import { StaleMapError } from "../../../daemon/site/maps/edit-map.ts";
import { gridPng } from "../../../daemon/site/maps/upload.ts";
import { mapWarnings } from "../../../daemon/site/maps/warnings.ts";
import { MapWorkers } from "../../../daemon/site/workers.ts";
import { installation, scratchFolder, surefoot } from "../../support/built-daemon.ts";
import { box, HOME_FILE, keepOut } from "../../support/home.ts";
import { pgm, writeRosMap } from "./pictures.ts";

/** 6 m by 3 m, with a wall across the middle, a door 0.6 m wide at its top, and a speck of unknown. */
const TWO_ROOMS = pgm(120, 60, (x, y) => (x === 60 && y < 48 ? 0 : x + y === 0 ? 205 : 254));

function runner(...common: string[]) {
  return async (status: number, ...args: string[]) => {
    const result = await surefoot(["map", ...args, ...common]);
    assert.equal(result.status, status, result.stderr);
    return result.stdout + result.stderr;
  };
}

test("a ROS map is imported, named, checked and drawn", async (t) => {
  const folder = scratchFolder(t);
  mkdirSync(join(folder, "ros maps"));
  const plan = writeRosMap(join(folder, "ros maps"), "flat", TWO_ROOMS, { free_thresh: 0.25 });
  const [file, svg, png] = ["site/flat.json", "flat.svg", "flat.png"].map((name) => join(folder, name));
  const [map, edit] = [runner(), runner("--map", file)];
  assert.match(await map(0, "import", plan, "-o", file), /Warning: free_thresh 0.25 turns 1 cells/);
  assert.equal(JSON.parse(readFileSync(file, "utf8")).floor_plan, "../ros maps/flat.yaml");

  await edit(0, "add", "room", "West", "--outline", "-1,0 3, 3");
  await Promise.all([
    edit(0, "mark", "desk", "--at", "1,1"),
    edit(0, "mark", "<b>&", "--at", "5,1"),
    edit(0, "add", "zone", "rug", "--outline", "4,2 5,3", "--max-speed", "0.1"),
  ]);
  assert.match(await edit(2, "mark", "Desk", "--at", "2,1"), /--move/);
  await edit(0, "add", "alias", "desk", "work spot");
  await edit(0, "rename", "room", "West", "Study");
  await map(0, "import", plan, "-o", file);
  const { places, document } = loadMap(file);
  assert.deepEqual([places.get("desk").roomId, places.get("desk").aliases], ["study", ["work spot"]]);
  assert.deepEqual(document.zones, [
    { id: "rug", kind: "speed", outline: box(4, 2, 5, 3), max_speed_mps: 0.1 },
  ]);

  assert.match(
    await map(2, "check", file, "--radius", "0.4", "--strict"),
    /is unreachable for a robot of radius 0.4/,
  );
  await map(0, "show", file, "-o", svg, "--from", "1,2", "--to", "5,0.5");
  assert.match(readFileSync(svg, "utf8"), /stroke="#0057d9".*>&#60;b&#62;&#38;</s);

  await edit(0, "add", "wall", "door", "--line", "3,2 3,3");
  assert.match(await map(4, "show", file, "-o", png, "--from", "1,2", "--to", "5,0.5"), /no route/);
  const { data, width, height } = PNG.sync.read(readFileSync(png));
  // The picture runs from -2 m to 7 m, and from -1 m to 4 m.
  const redAt = (x: number, y: number) =>
    data[4 * (Math.floor(((4 - y) / 5) * height) * width + Math.floor(((x + 2) / 9) * width))];
  assert.deepEqual([redAt(3.03, 1.5), redAt(4.5, 1.5), redAt(6.5, 1.5)], [0, 254, 205]);
});

test("mark saves where a running robot stands, and the daemon takes the new map", async (t) => {
  const driver = { kind: "simulator", start: { x: 2, y: 0.5, heading: 0 } };
  const site = await installation(t, { config: { driver, policy: { places: { deny: ["stove"] } } } });
  const map = runner("--config", site.configFile);
  assert.match(await map(1, "mark", "dock"), /No daemon.*--at/);
  const daemon = await site.start();
  await map(0, "mark", "charging", "spot");
  const { id, places } = loadMap(join(site.folder, "home.json"));
  const { position, roomId } = places.get("charging_spot");
  assert.deepEqual([position, roomId, (await daemon.status()).mapId], [{ x: 2, y: 0.5 }, "living_room", id]);
  assert.match(await map(2, "remove", "object", "stove"), /policy.places.deny/);
  await daemon.api.call("place", { id: "study", available: false });
  assert.match(await map(2, "rename", "room", "study", "office"), /--keep-id.*closed places/s);
  assert.match(await map(2, "remove", "object", "bed"), /main_bed, guest_bed/);
  assert.equal(loadMap(join(site.folder, "home.json")).id, id);
});

test("rename gives a place a new id, and says what held the old one or holds the new", async (t) => {
  const site = await installation(t, { config: { policy: { home: { place: "stove" } } } });
  const map = runner("--config", site.configFile);
  const daemon = await site.start();
  await daemon.pair("Ada", "operator", "desk");
  const saved = { place: "sofa", kind: "alias", words: "piano" };
  const asked = {
    id: "1",
    at: "2026-01-01",
    query: "piano, then desk",
    map: "home.json",
    start: { x: 0, y: 0 },
  };
  const decided = { category: "corrected", decision: "execute", ground_truth: ["sofa", "desk"], saved };
  site.write("state/corrections.jsonl", JSON.stringify({ ...asked, ...decided }));
  const holders = 'held by the token of "Ada", the correction of "piano, then desk"';
  assert.match(
    await map(0, "rename", "object", "desk", "bureau"),
    RegExp(`\\[bureau\\].*"desk" is ${holders}`, "s"),
  );
  assert.match(
    await map(0, "rename", "object", "bureau", "desk"),
    RegExp(`new id "desk" is already ${holders}`),
  );
  assert.doesNotMatch(await map(0, "rename", "object", "desk", "bureau", "--keep-id"), /held by/);
  assert.match(
    await map(2, "rename", "object", "stove", "cooker"),
    /held by policy.home.place. With --keep-id/,
  );
});

test("mark refuses a robot that does not know where it is", async (t) => {
  const site = await installation(t, { board: true });
  await site.start();
  assert.match(await runner("--config", site.configFile)(1, "mark", "dock"), /does not know where it is/);
  assert.ok(!existsSync(join(site.folder, "home.json.bak")));
});

test("show does not draw over the floor plan", async (t) => {
  const folder = scratchFolder(t);
  const [file, picture] = [join(folder, "map.json"), join(folder, "plan.png")];
  writeFileSync(picture, TWO_ROOMS);
  const floor_plan = writeRosMap(folder, "plan", "", { image: picture });
  writeFileSync(file, JSON.stringify({ floor_plan, rooms: [], objects: [] }));
  assert.match(await runner()(2, "show", file, "-o", picture), /part of the map/);
});

test("a daemon's saves take turns, and each is reloaded or refused", async (t) => {
  const { configFile } = await installation(t, { config: { policy: { places: { deny: ["stove"] } } } });
  const config = loadConfig(configFile);
  const startAssessor = () => new RecordedAssessor(new Map());
  const daemon = await startDaemon({ configFile, log: () => {}, startAssessor });
  const baseMapId = loadMap(config.map).id;
  const remove = (id: string, base?: string) =>
    daemon.reloader.save({ baseMapId: base, edits: [{ op: "remove", id }] });
  const [first, stale, denied] = await Promise.allSettled([
    remove("tv", baseMapId),
    remove("lamp", baseMapId),
    remove("stove"),
  ]).finally(daemon.close);
  assert.deepEqual([first.value.mapId, daemon.supervisor.site.map.id], Array(2).fill(loadMap(config.map).id));
  assert.deepEqual(first.value.effect.changed, ["map"]);
  assert.ok(stale.reason instanceof StaleMapError);
  assert.ok(denied.reason instanceof InputError && /stove/.test(denied.reason.message));
  assert.deepEqual(
    ["tv", "lamp", "stove"].map((id) => loadMap(config.map).places.has(id)),
    [false, true, true],
  );
});

test("objects in no room, in two, or in the wrong one are warned of, and the built-in home has none", () => {
  const object = (id: string, x: number) => ({ id, type: "box", position: { x, y: 1 } });
  const rooms = [
    { id: "a", type: "A", outline: box(0, 0, 3, 2), objects: ["fine", "both", "astray"] },
    { id: "b", type: "B", outline: box(2, 0, 5, 2) },
  ];
  const objects = [object("fine", 1), object("both", 2.5), object("astray", 4), object("loose", 9)];
  assert.deepEqual(
    mapWarnings(prepareMap({ rooms, objects }), { radiusM: 0.2, zones: [keepOut("pit", 7, -1, 11, 3)] }),
    [
      '"both" lies inside more than one room: "a" and "b"',
      '"astray" is listed in "a", but lies inside "b"',
      '"loose" is in no room',
      '"loose" lies in the keep-out zone "pit", so it may be unreachable',
    ],
  );
  assert.deepEqual(mapWarnings(loadMap(HOME_FILE), { radiusM: 0.25 }), []);
});

test("a large floor plan is drawn the same in another process", async (t) => {
  const workers = new MapWorkers();
  t.after(() => workers.close());
  const cells = new Uint8Array(800 * 700).map((_, index) => index % 3);
  const grid = { columns: 800, rows: 700, cellM: 0.05, origin: { x: 0, y: 0, heading: 0 }, cells };
  assert.ok(gridPng(grid).equals(await workers.picture(grid)));
});
