import assert from "node:assert/strict";
import { test } from "node:test";
import { summariseDay } from "../../daemon/journal/day-summary.ts";
import { explain } from "../../daemon/journal/explain.ts";
import { search } from "../../daemon/journal/search.ts";
import { meaningsOn } from "../../daemon/supervisor/records/corrections/store.ts";
import { ANA, household } from "../supervisor/household.ts";
import { HOME, homeSite, keepOut } from "../support/home.ts";

const renamed = (id: string, changes) =>
  HOME.objects.map((object) => (object.id === id ? { ...object, ...changes } : object));

/** A trip to the desk in the Büro, and then an edit that calls it a piano. */
async function afterAnEdit() {
  const rooms = HOME.rooms.map((room) => (room.objects.includes("desk") ? { ...room, type: "Büro" } : room));
  const home = await household({ map: { rooms, zones: [keepOut("stairs", 20, 20, 21, 21)] } });
  const { id } = await home.send(ANA, "go to the desk");
  await home.settle();
  home.supervisor.reload(homeSite({}, { rooms, objects: renamed("desk", { type: "piano" }) }), "olga");
  const found = (text: string) =>
    search(home.journal, { text, last: 50, notTypes: ["progress"] }).map(({ shown }) => shown.title);
  return { ...home, id, found };
}

test("a place is shown by the name that it had at the time", async () => {
  const { journal, id, found } = await afterAnEdit();
  assert.ok(explain(journal, id).entries.some(({ shown }) => shown.title === "Arrived at desk (Büro)"));
  assert.deepEqual(found("piano"), ["Map saved by olga"]);
});

test("a search finds what is shown, in any case and without its accents, and not the stored keys", async () => {
  const { found } = await afterAnEdit();
  for (const text of ["BÜRO", "buro", "bu\u0308ro  arrived"])
    assert.ok(found(text).includes("Arrived at desk (Büro)"), text);
  assert.ok(found("Ana").includes("Approved by ana"));
  assert.deepEqual(["text", "moment", "%"].flatMap(found), []);
});

test("a map's save says who made it, and what it did", async () => {
  const [{ shown }] = search((await afterAnEdit()).journal, { type: "reloaded", last: 1 });
  assert.equal(shown.detail, 'Removed the keep-out zone "stairs"; renamed the place "desk" to "piano"');
});

test("answers, pressed or typed, are not counted as requests, and a refusal is put in words", async () => {
  const { supervisor, journal, send } = await household();
  const { id, options } = await send(ANA, "go to the bed");
  await supervisor.answer({ id, option: options[0].id }, ANA);
  await send(ANA, "go to the bed");
  assert.equal((await supervisor.ask({ text: "the guest bedroom" }, ANA)).outcome, "proposed");
  supervisor.stop("A test.");
  await new Promise(setImmediate);
  const refused = await send(ANA, "go to the sofa");
  const { instructions, refusals } = summariseDay(journal, "2026-01-01");
  assert.deepEqual([instructions, refusals[0].label], [3, "The robot was disarmed"]);
  assert.equal(explain(journal, refused.id).verdict, "Not authorised: the robot is disarmed");
});

test("a correction's words are followed to where they lead today", () => {
  const meaning = (objects) =>
    meaningsOn(homeSite({}, { objects }).map.places)({ place: "desk", kind: "alias", words: "piano" });
  assert.deepEqual(meaning(renamed("desk", { aliases: ["piano"] })), ["desk"]);
  assert.deepEqual(meaning(HOME.objects), []);
  assert.deepEqual(meaning(renamed("sofa", { type: "Piano" })), ["sofa"]);
});
