// Two drafts on one map file, through the editor's own merge and the daemon's own save.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DraftSession } from "../../daemon/console/editor/draft-session.ts";
import { itemsIn, withFields } from "../../daemon/console/editor/items.ts";
import { erased } from "../../daemon/console/editor/picture.ts";
import { mapEditSchema } from "../../daemon/core/world/edit-schema.ts";
import { unusedId } from "../../daemon/core/world/edits.ts";
import { CELL } from "../../daemon/core/world/grid.ts";
import { loadMap } from "../../daemon/site/map-file.ts";
import { editMap, StaleMapError } from "../../daemon/site/maps/edit-map.ts";
import { gridPng } from "../../daemon/site/maps/upload.ts";
import { rosYaml } from "../site/maps/pictures.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { box } from "../support/home.ts";
import { seededRandom } from "../support/virtual-rig.ts";

const SIDE = 40;
const START = {
  rooms: [{ id: "hall", type: "hall", objects: ["sofa"], outline: box(0, 0, 5, 5) }],
  objects: [{ id: "sofa", type: "sofa", position: { x: 1, y: 1 }, asset: "A-17" }],
  zones: [{ id: "stairs", kind: "keepout", outline: box(8, 8, 9, 9) }],
};

/** All wall. Plans are told apart by their origins. */
function plan(x: number) {
  const cells = new Uint8Array(SIDE * SIDE).fill(CELL.occupied);
  return { columns: SIDE, rows: SIDE, cellM: 0.25, origin: { x, y: 0, heading: 0 }, cells };
}

function uploadOf(grid) {
  const yaml = rosYaml({ image: "plan.png", resolution: grid.cellM, origin: [grid.origin.x, 0, 0] });
  return { yaml, image: gridPng(grid).toString("base64") };
}

/** An operator's `cut` loses their next save's "request" or its "answer". */
function twoOperators(t) {
  const file = join(scratchFolder(t), "map.json");
  writeFileSync(file, JSON.stringify(START));
  editMap(file, { floorPlan: uploadOf(plan(0)) });
  const saved = () => {
    const { id, document, floorPlan } = loadMap(file);
    return { id, document, grid: floorPlan };
  };
  const operator = () => {
    const link = { cut: undefined };
    const session = new DraftSession({
      load: async () => saved(),
      async save({ document, renamed, floorPlan }, baseMapId) {
        const { cut } = link;
        link.cut = undefined;
        if (cut === "request") throw new Error("no answer");
        const edits = JSON.parse(JSON.stringify([{ op: "replace", document, renamed }]));
        try {
          editMap(file, { baseMapId, edits, floorPlan: floorPlan && uploadOf(floorPlan.grid) });
        } catch (error) {
          if (!(error instanceof StaleMapError)) throw error;
          if (!cut) return { conflict: error.message };
        }
        if (cut) throw new Error("no answer");
        return saved();
      },
    });
    session.moveOnto(saved());
    return Object.assign(session, {
      make: (edit) => session.edit(mapEditSchema.parse(edit)),
      erase: (at) => session.change({ floorPlan: { grid: erased(session.grid.value, at, at, 0.25) } }),
      saveUnanswered(cut: string) {
        link.cut = cut;
        return assert.rejects(session.save(), /no answer/);
      },
    });
  };
  return { ada: operator(), bob: operator(), saved, file };
}

const chairAt = (x: number, y = 2) => ({ op: "add-object", name: "chair", position: { x, y } });
const zone = (id: string, x: number) => ({
  op: "add-zone",
  zone: { id, kind: "keepout", outline: box(x, 6, x + 1, 7) },
});
const renaming = (id: string, name: string, among = "places") => ({
  op: "rename",
  among,
  id,
  name,
  keepId: true,
});
const idsOf = (items = []) => items.map(({ id }) => id);

test("a rename is merged with a move and an addition, whoever saves first and wherever it was made", async (t) => {
  for (const way of ["first", "second", "map rename"]) {
    const { ada, bob, saved, file } = twoOperators(t);
    const names = [
      renaming("sofa", "couch"),
      renaming("hall", "lobby"),
      renaming("stairs", "steps", "zones"),
    ];
    if (way === "map rename") editMap(file, { edits: names.map((edit) => ({ ...edit, keepId: false })) });
    else names.map(ada.make);
    bob.make({ op: "move", id: "sofa", position: { x: 3, y: 3 } });
    bob.make(chairAt(2));
    const { document } = bob.draft.value;
    bob.change({ document: withFields(document, document.zones[0], { outline: box(7, 7, 9, 9) }) });
    for (const operator of way === "second" ? [bob, ada] : [ada, bob]) await operator.save();
    const { rooms, objects, zones } = saved().document;
    const [hall, sofa] = way === "map rename" ? ["lobby", "couch"] : ["hall", "sofa"];
    assert.deepEqual(
      rooms.map(({ id, type, objects }) => [id, type, objects]),
      [[hall, "lobby", [sofa, "chair"]]],
    );
    assert.deepEqual(
      objects.map(({ type, position }) => [type, position.x]),
      [
        ["couch", 3],
        ["chair", 2],
      ],
    );
    assert.deepEqual(zones, [{ id: "steps", kind: "keepout", outline: box(7, 7, 9, 9) }]);
    assert.match(readFileSync(file, "utf8"), /A-17/);
    assert.deepEqual([...ada.clashes.value, ...bob.clashes.value], []);
  }
});

test("a place joins the room that the other was drawing round it, and stays selected under a new id", async (t) => {
  const { ada, bob, saved } = twoOperators(t);
  ada.make({ op: "add-room", name: "den", outline: box(5, 0, 9, 5) });
  ada.make(chairAt(1));
  await ada.save();
  bob.selection.value = { among: "places", id: bob.make(chairAt(6)) };
  await bob.save();
  assert.deepEqual(
    saved().document.rooms.map(({ objects }) => objects),
    [["sofa", "chair"], ["chair_2"]],
  );
  assert.equal(bob.selection.value.id, "chair_2");
});

test("a removed place's id is not given again, by a later draft, an older one or a command", async (t) => {
  const { ada, bob, saved, file } = twoOperators(t);
  bob.make(chairAt(4));
  for (const edit of [
    chairAt(1),
    { op: "remove", id: "chair" },
    chairAt(2),
    { op: "remove", id: "chair_2" },
  ]) {
    ada.make(edit);
    await ada.save();
  }
  await bob.save();
  assert.deepEqual(idsOf(saved().document.objects), ["sofa", "chair_3"]);
  editMap(file, { edits: [{ op: "replace", document: { rooms: [], objects: [], retired_ids: [] } }] });
  assert.deepEqual(editMap(file, { edits: [chairAt(1), { op: "add-room", name: "sofa" }] }).ids, [
    "chair_4",
    "sofa_2",
  ]);
});

test("what was changed or taken back after a save with no answer is saved so", async (t) => {
  for (const cut of ["request", "answer"]) {
    const { ada, saved } = twoOperators(t);
    [chairAt(1), zone("pit", 1), zone("wet", 3), renaming("sofa", "couch")].map(ada.make);
    ada.erase({ x: 1, y: 1 });
    ada.make({ op: "remove", among: "zones", id: "stairs" });
    await ada.saveUnanswered(cut);
    for (const _ of ["the removal", "the erasing", "the name"]) ada.stepBy(-1);
    ada.make({ op: "move", id: "chair", position: { x: 4, y: 4 } });
    ada.make(renaming("pit", "hole", "zones"));
    ada.make({ op: "remove", among: "zones", id: "wet" });
    await ada.save();
    const { document, grid } = saved();
    assert.deepEqual(
      document.objects.map(({ id, type, position }) => [id, type, position.x]),
      [
        ["sofa", "sofa", 1],
        ["chair", "chair", 4],
      ],
    );
    assert.deepEqual(idsOf(document.zones).sort(), ["hole", "stairs"]);
    assert.deepEqual([grid.cells.includes(CELL.free), ada.clashes.value], [false, []]);
  }
});

test("where both change one thing, or one removes what the other changed, no limit is lost and the later is told", async (t) => {
  const reshape = (operator, outline) => {
    const { document } = operator.draft.value;
    operator.change({ document: withFields(document, document.zones[0], { outline }) });
  };
  const remove = (operator) => operator.make({ op: "remove", among: "zones", id: "stairs" });
  const [wide, tall] = [box(6, 8, 9, 9), box(8, 6, 9, 9)];
  for (const [first, second, outlines, told] of [
    [wide, tall, [wide, tall], /Both versions are kept/],
    [wide, undefined, [wide], /changed the keep-out zone "stairs", which you removed/],
    [undefined, tall, [tall], /removed the keep-out zone "stairs", which you changed/],
  ]) {
    const { ada, bob, saved } = twoOperators(t);
    for (const [operator, outline] of [
      [ada, first],
      [bob, second],
    ]) {
      if (outline) reshape(operator, outline);
      else remove(operator);
      await operator.save();
    }
    assert.deepEqual(
      saved().document.zones.map(({ outline }) => outline),
      outlines,
    );
    assert.match(bob.clashes.value.join("|"), told);
    assert.equal(bob.clashes.value.length, 1);
  }
});

/** Each addition has a mark of its own, which no later edit changes: a place's property, or a shape's first corner. */
function markOf({ kind, part, points }) {
  return kind === "place" ? part.properties[0]?.value : points[0].x;
}

async function randomSitting(t, seed: number, seen: Set<string>) {
  const between = seededRandom(seed);
  const pick = (list) => list[Math.floor(between(0, list.length))];
  const { ada, bob, saved } = twoOperators(t);
  const [added, removed, words] = [new Set(), new Set(), []];
  const idsByMark = new Map();
  /** What the saved plan must hold, and what each has done to it since their last save. */
  const floor = { originX: 0, spots: [] };
  const pending = new Map([ada, bob].map((operator) => [operator, []]));
  let count = 0;

  const add = (operator) => {
    const mark = 1 + ++count / 100;
    const { zones = [], walls = [] } = operator.draft.value.document;
    const outline = box(mark, 1, mark + 3, 4);
    const id = unusedId(pick(["keep out", "stairs"]), zones);
    operator.make(
      pick([
        {
          ...chairAt(between(0, 6), between(0, 6)),
          name: pick(["chair", "lab"]),
          properties: [{ name: "mark", value: mark }],
        },
        { op: "add-room", name: "lab", outline },
        { op: "add-wall", wall: { id: unusedId("wall", walls), points: outline } },
        { op: "add-zone", zone: { id, kind: "keepout", outline } },
        { op: "add-zone", zone: { id, kind: "speed", outline, max_speed_mps: 0.1 } },
      ]),
    );
    added.add(mark);
  };
  const alter = (operator) => {
    const item = pick(itemsIn(operator.draft.value.document));
    if (!item) return;
    const { among, id, kind } = item;
    const word = `word ${++count}`;
    const op = pick([
      "remove",
      "rename",
      ...(among === "places" ? ["add-alias"] : []),
      ...(kind === "place" ? ["move"] : []),
    ]);
    if (op === "remove") removed.add(markOf(item));
    if (op === "add-alias") words.push([markOf(item), word]);
    const position = { x: between(0, 6), y: between(0, 6) };
    const edits = {
      remove: { op, among, id },
      rename: renaming(id, word, among),
      "add-alias": { op, id, text: word },
      move: { op, id, position },
    };
    operator.make(edits[op]);
  };
  const erase = (operator) => {
    const [column, row] = [0, 1].map(() => Math.floor(between(0, SIDE)));
    operator.erase({ x: operator.grid.value.origin.x + (column + 0.5) / 4, y: (row + 0.5) / 4 });
    pending.get(operator).push({ spot: row * SIDE + column, originX: operator.grid.value.origin.x });
  };
  const importPlan = (operator) => {
    operator.change({ floorPlan: { grid: plan(++count) } });
    pending.set(operator, [{ originX: count, isImport: true }]);
  };
  const save = async (operator) => {
    const before = saved().grid;
    if (operator.isChanged.value && !operator.draft.value.isPlanContested && between(0, 1) < 0.4) {
      await operator.saveUnanswered(pick(["request", "answer"]));
      seen.add("no answer");
      if (between(0, 1) < 0.5) add(operator);
    }
    await operator.save();
    if (operator.draft.value.isPlanContested) {
      assert.deepEqual(saved().grid, before, "a contested plan is not saved");
      operator.change({ isPlanContested: false, floorPlan: undefined });
      pending.set(operator, []);
      seen.add("contested");
      await operator.save();
    }
    assert.equal(operator.isChanged.value, false);
    for (const { spot, originX, isImport } of pending.get(operator).splice(0)) {
      // An import replaces only what its maker has seen.
      if (isImport) Object.assign(floor, { originX, spots: [] });
      else floor.spots.push(spot);
    }
    const { document, grid } = saved();
    assert.equal(grid.origin.x, floor.originX);
    for (const spot of floor.spots) assert.equal(grid.cells[spot], CELL.free);
    for (const item of itemsIn(document).filter(({ among }) => among === "places")) {
      assert.equal(idsByMark.get(markOf(item)) ?? item.id, item.id, "a place keeps its id");
      idsByMark.set(markOf(item), item.id);
    }
    assert.equal(new Set(idsByMark.values()).size, idsByMark.size, "no id is used twice");
  };
  const hear = (operator) => operator.moveOnto(saved());

  const moves = [
    add,
    add,
    add,
    add,
    add,
    alter,
    alter,
    alter,
    alter,
    erase,
    erase,
    importPlan,
    hear,
    save,
    save,
    save,
  ];
  for (let step = 0; step < 40; step++) await pick(moves)(pick([ada, bob]));
  for (const operator of [ada, bob]) await save(operator);

  const items = itemsIn(saved().document);
  const marks = items.map(markOf);
  const told = [...ada.clashes.value, ...bob.clashes.value].join("\n");
  for (const kind of ["also used the name", "which you"]) if (told.includes(kind)) seen.add(kind);
  for (const mark of added) assert.ok(removed.has(mark) || marks.includes(mark), `${mark} is lost`);
  assert.equal(new Set(marks).size, marks.length, "nothing is doubled");
  for (const [mark, word] of words.filter(([mark]) => !removed.has(mark)))
    assert.ok(items[marks.indexOf(mark)].part.aliases.includes(word), `${word} is lost`);
}

test("in two operators' random edits, nothing that either added is lost or doubled, unless they remove it", async (t) => {
  const seen = new Set<string>();
  for (let seed = 1; seed <= 25; seed++) {
    await randomSitting(t, seed, seen).catch((error) => {
      throw new Error(`seed ${seed}: ${error.message}`, { cause: error });
    });
  }
  assert.deepEqual([...seen].sort(), ["also used the name", "contested", "no answer", "which you"]);
});
