import assert from "node:assert/strict";
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildTableData } from "../../../daemon/core/planner/table-data.ts";
import { InputError } from "../../../daemon/platform/input-error.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { configurationSpaceOf } from "../../../daemon/site/tables/floors.ts";
import { codeBehind, readTables, tableKeyOf, writeTables } from "../../../daemon/site/tables/table-cache.ts";
import { loadRoutedMap, MapWorkers } from "../../../daemon/site/workers.ts";
import { CONFIG, keepOut } from "../../support/home.ts";
import { flat, flatValue, thing, wall } from "./flat.ts";
import { siteOn, tripOn } from "./trips.ts";

const ROOT = mkdtempSync(join(tmpdir(), "surefoot tables "));
after(() => rmSync(ROOT, { recursive: true }));
const newFolder = (): string => mkdtempSync(join(ROOT, "case"));
const keyOf = (map, fit = {}): string =>
  tableKeyOf(configurationSpaceOf(map, { radiusM: 0.17, ...fit }), map);
const SMALL = { unitsM: Float64Array.of(1, 2, 3) };

test("the key follows walls, places, zones and the robot, but not names", () => {
  const keys = [
    keyOf(flat()),
    keyOf(flat(), { radiusM: 0.18 }),
    keyOf(flat(), { zones: [keepOut("wet", 1, 1, 2, 2)] }),
    keyOf(flat({ walls: [wall("door", 6, 0.5, 6, 1.5)] })),
    keyOf(flat({ objects: [thing("lamp", 1, 1)] })),
    keyOf(flat({ objects: [thing("lamp", 1, 2)] })),
  ];
  assert.equal(new Set(keys).size, keys.length);
  assert.equal(keyOf(flat({ objects: [{ ...thing("lamp", 1, 2), aliases: ["light"] }] })), keys.at(-1));
});

test("the key covers the code that shapes the tables, as source and as built, or else fails", () => {
  for (const [root, extension] of [
    ["daemon", "ts"],
    ["dist/daemon", "js"],
  ]) {
    const file = (path: string) => packageFile(`${root}/${path}.${extension}`);
    const code = codeBehind(pathToFileURL(file("site/tables/table-cache")));
    for (const path of ["planner/roadmap", "planner/stopping", "geometry/geometry", "world/walls"])
      assert.ok(code.includes(readFileSync(file(`core/${path}`), "utf8")), path);
    assert.throws(() => codeBehind(pathToFileURL(file("platform/clock"))), /was not found/);
  }
});

test("a file that is cut short, altered, empty or made for another key is not used", () => {
  const [folder, key, other] = [newFolder(), "a".repeat(32), "b".repeat(32)];
  const file = join(folder, `${key}.tables`);
  writeTables(folder, key, SMALL);
  assert.deepEqual(readTables(folder, key), SMALL);
  copyFileSync(file, join(folder, `${other}.tables`));
  assert.equal(readTables(folder, other), undefined);
  const bytes = readFileSync(file);
  for (const damaged of [bytes.subarray(0, -1), bytes.map((byte, at) => byte ^ Number(at === 60)), ""]) {
    writeFileSync(file, damaged);
    assert.equal(readTables(folder, key), undefined);
  }
});

test("the cache keeps the eight most recently used tables, and leaves other files alone", () => {
  const folder = newFolder();
  writeFileSync(join(folder, "notes.txt"), "");
  for (let age = 0; age < 10; age++) {
    writeTables(folder, String(age).repeat(32), SMALL);
    utimesSync(join(folder, `${String(age).repeat(32)}.tables`), age, age);
    readTables(folder, "0".repeat(32));
  }
  assert.equal(
    readdirSync(folder)
      .sort()
      .map((name) => name[0])
      .join(""),
    "03456789n",
  );
});

test("a daemon's tables are built with progress, then read from its state folder, and rebuilt if damaged", async (t) => {
  const workers = new MapWorkers();
  t.after(() => workers.close());
  const folder = newFolder();
  const zones = [keepOut("wet", 4, 0, 5, 2)];
  writeFileSync(join(folder, "home.json"), JSON.stringify(flatValue({ zones })));
  writeFileSync(join(folder, "surefoot.yaml"), JSON.stringify(CONFIG));
  const routeOf = (site) => tripOn(site, { x: 1, y: 1 }, ["bed"]).route;
  const expected = routeOf(siteOn(flat({ zones })));
  const progressOfLoad = async (): Promise<number[]> => {
    const shares = [];
    const site = await workers.load(join(folder, "surefoot.yaml"), (share) => shares.push(share));
    assert.deepEqual(routeOf(site), expected);
    return shares;
  };
  const shares = await progressOfLoad();
  assert.deepEqual([shares[0], shares.at(-1), shares.length > 2], [0, 1, true]);
  assert.deepEqual(await progressOfLoad(), []);
  const cache = join(folder, "state", "tables");
  writeFileSync(join(cache, readdirSync(cache)[0]), "damaged");
  assert.deepEqual(await progressOfLoad(), shares);
});

test("a cache that cannot be written is a warning, and a bad map is the user's to mend", async (t) => {
  const workers = new MapWorkers();
  t.after(() => workers.close());
  const file = join(newFolder(), "file");
  writeFileSync(file, "{");
  const map = await loadRoutedMap(flat(), { cacheFolder: join(file, "tables") });
  assert.match(map.warnings.join(), /could not be cached/);
  assert.ok(map.distances.distanceM("desk", "bed") < 10);
  await assert.rejects(
    workers.read(file),
    (error) => error instanceof InputError && /JSON/.test(error.message),
  );
});

test("tables that would be too large are refused before they are allocated", () => {
  const map = prepareMap(flatValue());
  const places = new Map(
    Array.from({ length: 25_000 }, (_, index) => [String(index), map.places.get("desk")]),
  );
  assert.throws(
    () => buildTableData(configurationSpaceOf(map, { radiusM: 0.17 }), { ...map, places }),
    /limit is 1000 MB/,
  );
});
