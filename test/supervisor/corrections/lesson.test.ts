import assert from "node:assert/strict";
import { test } from "node:test";
import { learnFrom } from "../../../daemon/supervisor/records/corrections/lesson.ts";
import { clinic, decideLine } from "../../support/clinic.ts";
import { scripted } from "../../support/scripted-evidence.ts";

/** Corrects a line, and gives the lesson and a way to decide other lines with it in force. */
async function teach(line, rightId, { wrongId, places = clinic.places } = {}) {
  const { text, evidence } = scripted(line);
  const right = places.get(rightId);
  const lesson = await learnFrom({ request: { ...clinic, places, text }, evidence, right, wrongId });
  const list = lesson.kind === "alias" ? "aliases" : "phrases";
  const taught = new Map(places).set(rightId, { ...right, [list]: [...right[list], lesson.words] });
  return { lesson, places: taught, planOf: (other) => decideLine(other, { places: taught }).plan.join(" ") };
}

test("a word that means nothing yet becomes an alias, and works in other sentences", async () => {
  const { lesson, planOf } = await teach("go: go to [1 the {beast}]", "fridge_k");
  assert.deepEqual(lesson, { kind: "alias", words: "beast", plan: ["fridge_k"] });
  assert.equal(planOf("go: [1 {sofa}] then [2 the {beast} in the {in=kitchen}]"), "sofa_l fridge_k");
});

test("a name that fits several becomes a phrase, which hides none of the others", async () => {
  const { lesson, planOf } = await teach("go: go to [1 the {sink}]", "sink_b");
  assert.deepEqual(lesson, { kind: "phrase", words: "sink", plan: ["sink_b"] });
  assert.equal(planOf("go: please visit [1 the {sink}]"), "sink_b");
  assert.equal(planOf("go: [1 the {sink} in the {in=kitchen}]"), "sink_k");
  assert.equal(planOf("go: [1 {fridge}] then [2 the {sink}]"), "fridge_k sink_k");
  assert.equal(planOf("go: [1 {all=both} {sinks}]"), "sink_k sink_b");
  assert.equal(planOf("go: [1 {sink}], not the {never=bathroom}"), "sink_k");
});

test("a description that went to the wrong place is mended, and the answer says why", async () => {
  const line = "go: [1 the {plant} by the {near=television}]";
  const { lesson, planOf, places } = await teach(line, "plant_b");
  assert.equal(lesson.words, "plant near television");
  assert.equal(planOf("go: [1 {sofa}] then [2 the {plant} next to the {near=television}]"), "sofa_l plant_b");
  assert.match(decideLine(line, { places }).answer, /An operator has confirmed/);
  await assert.rejects(teach(line, "plant_a", { places }), /Remove that correction first/);
});

test("a sentence with no place in it is confirmed word for word", async () => {
  const { lesson, planOf } = await teach("other: Coffee time!", "kitchen");
  assert.deepEqual([lesson.kind, lesson.words], ["phrase", "Coffee time!"]);
  assert.equal(planOf("other: coffee time"), "kitchen");
  assert.equal(planOf("other: no coffee time"), "");
  assert.equal(planOf("halt: coffee time"), "");
});

test("in a trip with several stops, only the wrong one changes", async () => {
  const line = "go: [1 the {couch}] then [2 the {fridge}]";
  await assert.rejects(teach(line, "armchair_l"), /Say which stop was wrong: sofa_l, fridge_k/);
  await assert.rejects(teach(line, "armchair_l", { wrongId: "tv_l" }), /not among the stops/);
  assert.deepEqual((await teach(line, "armchair_l", { wrongId: "sofa_l" })).lesson.plan, [
    "armchair_l",
    "fridge_k",
  ]);
});

for (const [line, reason] of [
  ["go: [1 the {nearest=nearest} {sink}]", /depends on/],
  ["go: come [1 {here=here}]", /depends on/],
  ["halt: that will do", /not read as a trip/],
  ["go: [1 the {bathroom sink}]", /already goes/],
]) {
  test(`"${line}" cannot be corrected`, () => assert.rejects(teach(line, "sink_b"), reason));
}

test("a phrase that two places claim confirms neither", () => {
  const places = new Map(clinic.places);
  for (const id of ["sink_k", "sink_b"]) places.set(id, { ...places.get(id), phrases: ["sink"] });
  assert.equal(decideLine("go: to [1 the {sink}]", { places }).decision, "clarify");
});
