import assert from "node:assert/strict";
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { mapEditSchema } from "../../../daemon/core/world/edit-schema.ts";
import { applyEdit } from "../../../daemon/core/world/edits.ts";
import { parseJson } from "../../../daemon/platform/json-text.ts";
import { loadMap } from "../../../daemon/site/map-file.ts";
import { editMap } from "../../../daemon/site/maps/edit-map.ts";
import { gridPng, previewFloorPlan } from "../../../daemon/site/maps/upload.ts";
import { scratchFolder } from "../../support/built-daemon.ts";
import { box } from "../../support/home.ts";
import { seededRandom } from "../../support/virtual-rig.ts";
import { rosYaml, writeRosMap } from "./pictures.ts";

const TYPED = `// Ground floor
{
  "surveyed": "in May", // by tape
  "rooms": [
    { "id": "hall", "type": "Hall", "objects": ["mat"], "outline": ${JSON.stringify(box(0, 0, 4, 4))}, },
  ],
  "objects": [
    // the old one
    { "id": "mat", "type": "mat", "position": { "x": "1", "y": 1 }, "asset": 7 }, // worn
    { "id": "urn", /* a, b */ "type": "urn", "position": { "x": 9, "y": 1 } } // last
  ]
}
`;

function mapFile(t: TestContext, text = TYPED): string {
  const file = join(scratchFolder(t), "my map.json");
  writeFileSync(file, text);
  return file;
}

const addLamp = { op: "add-object", name: "Café Lamp", position: { x: 2, y: 2 } } as const;

test("an edit changes only its own text, and keeps the old file and its mode", (t) => {
  const file = mapFile(t);
  chmodSync(file, 0o640);
  const { ids, backup } = editMap(file, { edits: [addLamp, { op: "rename", id: "mat", name: "door mat" }] });
  assert.deepEqual(ids, ["café_lamp", "door_mat"]);
  const expected = TYPED.replace('["mat"]', '["door_mat", "café_lamp"]')
    .replace("}], },", "}] }")
    .replace(/]\n}\n$/, '],\n  "retired_ids": ["mat"]\n}\n')
    .replace('"id": "mat", "type": "mat"', '"id": "door_mat", "type": "door mat"')
    .replace(
      " // last",
      ', // last\n    { "id": "café_lamp", "type": "Café Lamp", "position": { "x": 2, "y": 2 } }',
    );
  assert.equal(readFileSync(file, "utf8"), expected);
  assert.equal(readFileSync(backup, "utf8"), TYPED);
  assert.equal(statSync(file).mode & 0o777, 0o640);
});

test("after any edits the file holds the edited map, and every comment between its items", (t) => {
  const between = seededRandom(1);
  const random = (bound: number) => Math.floor(between(0, bound));
  for (const text of [TYPED, JSON.stringify(loadMap(mapFile(t)).document)]) {
    for (let round = 0; round < 4; round++) {
      const file = mapFile(t, text);
      let expected = loadMap(file).document;
      const edits = Array.from({ length: 12 }, (_, step) => {
        const places = [...expected.rooms, ...expected.objects];
        const id = places[random(places.length)]?.id;
        const position = { x: random(8), y: random(4) };
        const choices = [
          { ...addLamp, position },
          { op: "add-room", name: 'a "room", // too', outline: box(4, 0, 8, 4) },
          { op: "add-wall", wall: { id: `w${step}`, points: [position, { x: 0, y: 0 }] } },
          { op: "add-zone", zone: { id: `z${step}`, kind: "keepout", outline: box(0, 0, 1, 1) } },
          { op: "remove", id },
          { op: "remove", id },
          { op: "move", id, position },
          { op: "rename", id, name: "urn" },
          { op: "add-alias", id, text: "thing" },
          { op: "add-phrase", id, text: "the usual spot" },
        ];
        const edit = mapEditSchema.parse(choices[random(id ? choices.length : 4)]);
        expected = applyEdit(expected, edit).map;
        return edit;
      });
      editMap(file, { edits });
      assert.deepEqual(loadMap(file).document, JSON.parse(JSON.stringify(expected)));
      const saved = readFileSync(file, "utf8");
      for (const comment of text.match(/\/\/ .*/g) ?? []) assert.ok(saved.includes(comment), comment);
    }
  }
});

test("objects join the room that they are put in, and outlast it", (t) => {
  const file = mapFile(t);
  const roomsAfter = (edit) => {
    const { places } = editMap(file, { edits: [edit] }).map;
    return [places.get("mat").roomId, places.get("urn").roomId];
  };
  assert.deepEqual(roomsAfter({ op: "add-room", name: "Den", outline: box(0, 0, 10, 4) }), ["hall", "den"]);
  assert.deepEqual(roomsAfter({ op: "move", id: "mat", position: { x: 6, y: 1 } }), ["den", "den"]);
  assert.deepEqual(roomsAfter({ op: "move", id: "mat", position: { x: 20, y: 1 } }), [undefined, "den"]);
  assert.deepEqual(roomsAfter({ op: "remove", id: "den" }), [undefined, undefined]);
});

test("a phrase that is added and removed leaves the same map", (t) => {
  const file = mapFile(t);
  const { id } = loadMap(file);
  const phrase = { id: "urn", text: "Where Gran is" };
  assert.deepEqual(
    editMap(file, { edits: [{ op: "add-phrase", ...phrase }] }).map.places.get("urn").phrases,
    [phrase.text],
  );
  assert.equal(editMap(file, { edits: [{ op: "add-phrase", ...phrase }] }).backup, undefined);
  assert.equal(
    editMap(file, { edits: [{ op: "remove-phrase", id: "urn", text: "where gran is" }] }).map.id,
    id,
  );
});

const UPLOAD = {
  yaml: rosYaml({ image: "../../elsewhere.pgm" }),
  image: Buffer.from("P2 3 2 255 0 254 205 254 254 0").toString("base64"),
};

test("a refused change leaves no trace", (t) => {
  const file = mapFile(t);
  const { document } = loadMap(file);
  const twice = { ...document, objects: [...document.objects, document.objects[1]] };
  const refusals = [
    [{ edits: [addLamp, { op: "remove", id: "ghost" }] }, /no room or object with the id "ghost"/],
    [{ edits: [{ op: "remove-alias", id: "mat", text: "rug" }] }, /no alias "rug"/],
    [{ edits: [{ op: "replace", document: twice }] }, /"urn" is already the id/],
    [{ edits: [{ ...addLamp, name: " " }] }, /edits\[0\]\.name/],
    [{ edits: [addLamp], baseMapId: "older", floorPlan: UPLOAD }, /has changed since/],
    [{ floorPlan: { ...UPLOAD, image: "AAAA" } }, /neither a PGM/],
  ];
  for (const [change, cause] of refusals) assert.throws(() => editMap(file, change), cause);
  assert.throws(
    () => editMap(file, { floorPlan: UPLOAD }, { accept: () => assert.fail("not so") }),
    /not so/,
  );
  assert.deepEqual(readdirSync(dirname(file)), ["my map.json"]);
  assert.equal(readFileSync(file, "utf8"), TYPED);
});

test("an edit that races with another is made on top of it", (t) => {
  const file = mapFile(t);
  const rivals = [{ edits: [{ op: "remove", id: "urn" }] }];
  editMap(
    file,
    { edits: [addLamp] },
    { accept: () => rivals.splice(0).map((rival) => editMap(file, rival)) },
  );
  assert.deepEqual([...loadMap(file).places.keys()], ["mat", "café_lamp", "hall"]);
});

test("a held lock refuses an edit, and one left by a crash does not", (t) => {
  const file = mapFile(t);
  writeFileSync(`${file}.lock`, "");
  utimesSync(`${file}.lock`, Date.now() / 1000 + 5, Date.now() / 1000 + 5);
  assert.throws(() => editMap(file, { edits: [addLamp] }), /Something else is writing/);
  utimesSync(`${file}.lock`, 0, 0);
  assert.ok(editMap(file, { edits: [addLamp] }).backup);
});

test("five backups are kept, and a link is written through", (t) => {
  const file = mapFile(t);
  const link = join(scratchFolder(t), "link.json");
  symlinkSync(file, link);
  for (let count = 0; count < 7; count++) editMap(link, { edits: [addLamp] });
  const counts = readdirSync(dirname(file)).map(
    (name) => loadMap(join(dirname(file), name)).document.objects.length,
  );
  assert.deepEqual(counts, [9, 8, 7, 6, 5, 4]);
});

test("an uploaded floor plan is saved beside the map, as its preview showed it", (t) => {
  const file = mapFile(t);
  const { id } = loadMap(file);
  editMap(file, { floorPlan: UPLOAD, baseMapId: id });
  const { grid } = loadMap(file);
  assert.deepEqual([...grid.cells], [0, 0, 1, 1, 0, 2]);
  const image = gridPng(grid).toString("base64");
  assert.equal(previewFloorPlan(UPLOAD).floorPlan.png, image);
  assert.deepEqual(editMap(file, { floorPlan: { ...UPLOAD, image } }).map.grid, grid);
  assert.equal(editMap(file, { floorPlan: null }).map.id, id);
});

test("an upload is deleted once no backup and no map beside it names it", (t) => {
  const file = mapFile(t);
  const inFolder = (name: string) => join(dirname(file), name);
  const plans = () => readdirSync(dirname(file)).filter((name) => name.includes("-plan-"));
  const upload = (note: string) =>
    editMap(file, { floorPlan: { ...UPLOAD, yaml: `${UPLOAD.yaml}# ${note}` } });
  upload("copied");
  writeFileSync(inFolder("copy.json"), readFileSync(file));
  writeFileSync(inFolder("my map-plan-old.png"), "the user's own");
  const kept = plans();
  upload("replaced");
  const replaced = plans().filter((name) => !kept.includes(name));
  upload("current");
  const all = plans();
  for (const name of all) utimesSync(inFolder(name), 0, 0);
  for (let count = 0; count < 4; count++) editMap(file, { edits: [addLamp] });
  assert.deepEqual(plans(), all);
  editMap(file, { edits: [addLamp] });
  assert.deepEqual([replaced.length, plans()], [2, all.filter((name) => !replaced.includes(name))]);
});

test("a draft's renamed items keep their unknown keys, also where ids are swapped or used again", (t) => {
  const assetsAfter = (ids: string[], ...pairs: string[][]) => {
    const file = mapFile(t);
    const [mat] = loadMap(file).document.objects;
    const document = { rooms: [], objects: ids.map((id) => ({ ...mat, id })) };
    const renamed = pairs.map(([from, to]) => ({ from, to }));
    editMap(file, { edits: [{ op: "replace", document, renamed }] });
    return parseJson(readFileSync(file, "utf8"), file).objects.map(
      ({ id, asset }) => `${id} ${asset ?? "-"}`,
    );
  };
  assert.deepEqual(assetsAfter(["mat", "urn"], ["mat", "urn"], ["urn", "mat"]), ["urn 7", "mat -"]);
  assert.deepEqual(assetsAfter(["mat", "rug"], ["mat", "rug"]), ["rug 7", "mat -"]);
  assert.deepEqual(assetsAfter(["mat"], ["urn", "mat"]), ["mat -"]);
});

test("root writes as the folder's owner, so a link there reaches nothing of root's", {
  skip: process.getuid() !== 0 && "needs root",
}, (t) => {
  const [file, rootsOwn] = [mapFile(t), mapFile(t, "root's own")];
  for (const path of [dirname(file), file]) chownSync(path, 12_345, 12_345);
  const draft = `${file}.${process.pid}.tmp`;
  symlinkSync(rootsOwn, draft);
  assert.throws(() => editMap(file, { edits: [addLamp] }), /the map is unchanged/);
  assert.deepEqual([readFileSync(rootsOwn, "utf8"), statSync(rootsOwn).uid], ["root's own", 0]);
  rmSync(draft, { force: true });
  assert.equal(statSync(editMap(file, { edits: [addLamp] }).backup).uid, 12_345);
  assert.equal(process.geteuid(), 0);
});

test("a save that cannot write its draft pushes out no backup", (t) => {
  const file = mapFile(t);
  editMap(file, { edits: [addLamp] });
  mkdirSync(`${file}.${process.pid}.tmp`);
  assert.throws(() => editMap(file, { edits: [addLamp] }), /the map is unchanged/);
  assert.equal(readFileSync(`${file}.bak`, "utf8"), TYPED);
  assert.deepEqual(
    readdirSync(dirname(file)).filter((name) => /bak|lock/.test(name)),
    ["my map.json.bak"],
  );
});

test("a closed place keeps its id, and a moved one the other keys of its position", (t) => {
  const file = mapFile(t, TYPED.replace('"x": 9,', '"z": 3, "x": 9,'));
  const edit = (one) => editMap(file, { edits: [one] }, { closedIds: ["urn"] });
  const { document } = loadMap(file);
  assert.throws(() => edit({ op: "rename", id: "urn", name: "vase" }), /marked unavailable/);
  assert.throws(
    () => edit({ op: "replace", document, renamed: [{ from: "urn", to: "vase" }] }),
    /marked unavailable/,
  );
  edit({ op: "rename", id: "urn", name: "vase", keepId: true });
  edit({ op: "move", id: "urn", position: { x: 8, y: 1 } });
  assert.match(readFileSync(file, "utf8"), /"vase", "position": \{ "z": 3, "x": 8, "y": 1 \}/);
});

test("a mask outlasts a new floor plan and goes with a removed one, each with a warning", (t) => {
  const file = mapFile(t);
  const [floor_plan, keepout_mask] = [254, 0].map((grey) =>
    writeRosMap(dirname(file), `g${grey}`, `P2 1 1 255 ${grey}`),
  );
  assert.deepEqual(editMap(file, {}, { layers: { floor_plan, keepout_mask } }).map.warnings, []);
  assert.match(editMap(file, { floorPlan: UPLOAD }).map.warnings.join(), /made for the old floor plan/);
  assert.match(editMap(file, { floorPlan: null }).map.warnings.join(), /no longer hold/);
  assert.deepEqual(loadMap(file).maskZones, []);
});
