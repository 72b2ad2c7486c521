import assert from "node:assert/strict";
import { test } from "node:test";
import { decisionSettingsSchema } from "../../../daemon/core/decision/decision-layer.ts";
import { actSchema, linkSchema, roleSchema } from "../../../daemon/core/language/evidence.ts";
import { reassess } from "../../../daemon/reader/reassess.ts";
import { clinic, decideLine } from "../../support/clinic.ts";

const editWord = (word, edit) => ({
  change: ({ tags }) =>
    Object.assign(
      tags.words.find((tag) => tag.word === word),
      edit,
    ),
});

test("the probability of another order is ambiguity, and makes a question", () => {
  const result = decideLine(
    "go: [1 {sofa}] after [2 {tv}]",
    editWord("tv", { links: { end: 0.6, before: 0.4 } }),
  );
  assert.deepEqual([result.decision, result.risk.ambiguity, result.confidence], ["clarify", 0.4, 0.6]);
});

test("readings that give the same plan are no doubt", () => {
  const result = decideLine(
    "go: [1 {sofa}] and [1 {toilet}]",
    editWord("toilet", { links: { and: 0.5, end: 0.5 } }),
  );
  assert.deepEqual([result.decision, result.risk.ambiguity, result.confidence], ["execute", 0, 1]);
});

test("links that mean the same leave no doubt, however long the list", () => {
  const names = "sofa tv toilet fridge cup coat desk armchair zimbler".split(" ");
  const change = ({ tags }) => {
    for (const word of tags.words) word.links = { end: 0.5, after: 0.5 };
  };
  const line = `go: ${names.map((name, at) => `[${at + 1} {${name}}]`).join(" then ")}`;
  const { plan, confidence } = decideLine(line, { change });
  assert.deepEqual([plan.length, confidence], [names.length, 1]);
});

test("a place whose every mention is taken for an echo of another is still a stop", () => {
  const change = ({ tags }) => {
    for (const word of tags.words.filter(({ word }) => word === "tv")) word.named = "thing";
    tags.words.find(({ word }) => word === "tv").roles = { name: 0.45, again: 0.55 };
  };
  const line = "go: [1 {sofa}] then [2 {tv}], and after the {again=tv} [3 {toilet}]";
  assert.deepEqual(decideLine(line, { change }).plan, ["sofa_l", "tv_l", "toilet_b"]);
});

test("the room that a thing is said to be in is no stop of its own", () => {
  const change = ({ tags }) => {
    for (const word of tags.words) word.named = { sink: "thing", kitchen: "room" }[word.word];
  };
  const planOf = (line) => decideLine(line, { change }).plan;
  assert.deepEqual(planOf("go: see if [2 the {sink}] is in [1 the {kitchen}]"), ["sink_k"]);
  assert.deepEqual(planOf("go: [1 the {bathroom} {sink}] and then in [2 the {kitchen}]"), [
    "sink_b",
    "kitchen",
  ]);
});

test("the probability of naming something absent is hallucination", () => {
  const doubt = editWord("piano", { roles: { aside: 0.7, near: 0.3 } });
  const result = decideLine("go: [1 {sofa}] {aside=piano}", doubt);
  assert.deepEqual([result.decision, result.risk.hallucination], ["clarify", 0.3]);
});

test("doubt whether it is a trip at all makes a question", () => {
  const change = ({ tags }) => Object.assign(tags, { acts: { go: 0.55, other: 0.45 } });
  assert.equal(decideLine("go: get [1 {sofa}]", { change }).decision, "clarify");
});

test("a place that the reading does not account for makes a question", () => {
  const { decision, answer } = decideLine("go: [1 {sofa}] and the fridge");
  assert.equal(decision, "clarify");
  assert.match(answer, /fridge"/);
});

test("a constraint that the model missed is not dropped", () => {
  assert.equal(decideLine("go: [1 {sofa}] slowly").constraints.slow, true);
  assert.equal(decideLine("go: [1 {sofa}], avoiding the {aside=kitchen}").decision, "clarify");
});

test("an alternative, a way back or a retraction is never driven through", () => {
  for (const line of ["[1 {sofa}] or [1 {tv}]", "[1 {sofa}] and come back when you can", "[1 {sofa}]? no"]) {
    assert.equal(decideLine(`go: ${line}`).decision, "clarify", line);
  }
  for (const line of [
    "go back to [1 {sofa}]",
    "[1 {sofa}], no rush",
    "see if [1 {tv}] is on or off, then [2 {sofa}]",
  ]) {
    assert.equal(decideLine(`go: ${line}`).decision, "execute", line);
  }
});

test("calling a trip off stops the robot", () => {
  assert.ok(decideLine("forbid: stop going to the {never=sofa}").halt);
  assert.ok(!decideLine("other: stop by [1 the {tv}] and switch it on").halt);
});

test("a kind that is also a verb is no such place", () => {
  const verb = editWord("plant", { common: true });
  assert.equal(decideLine("go: plant yourself by [1 the {sofa}]", verb).decision, "execute");
});

test("the model's guess at an unknown word is offered, and never driven to unasked", () => {
  const change = (evidence) => evidence.guesses.push({ name: "davvy", kind: "sofa", probability: 0.99 });
  const { decision, answer, question } = decideLine("go: [1 {davvy}]", { change });
  assert.equal(decision, "clarify");
  assert.match(answer, /sofa/);
  assert.deepEqual(decideLine("yes: yes", { question }).plan, ["sofa_l"]);
});

test("whatever the model says and however lax the thresholds, a plan is whole and on the map", () => {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const split = (first, second) =>
    first === second || random() < 0.7 ? { [first]: 1 } : { [first]: 0.7, [second]: 0.3 };
  const ceilings = { ambiguity: 1, hallucination: 1, conflict: 1 };
  const settings = decisionSettingsSchema.parse({
    ceilings,
    execute_up_to: 1,
    clarify_up_to: 1,
    min_confidence: 0,
  });
  const names = [
    "sofa",
    "sink",
    "ward",
    "2",
    "kitchen",
    "piano",
    "red",
    "the",
    "of",
    "room",
    ",",
    "corridor",
    "bed",
  ];
  let executed = 0;
  for (let trial = 0; trial < 1500; trial++) {
    const words = Array.from({ length: 1 + Math.floor(random() * 6) }, () => ({
      word: pick(names),
      common: true,
      roles: split(pick(["name", "name", "none", pick(roleSchema.options)]), pick(roleSchema.options)),
      links: split(pick(linkSchema.options), pick(linkSchema.options)),
    }));
    const tags = { words, acts: split("go", pick(actSchema.options)), way: 0, slow: random() };
    const { decision, plan, answer } = reassess({ ...clinic, settings, text: "any" }, { tags, guesses: [] });
    assert.equal(plan.length > 0, decision === "execute", JSON.stringify(tags));
    assert.ok(plan.every((id) => clinic.places.get(id)?.position));
    assert.doesNotMatch(answer, /^$|undefined/);
    if (decision === "execute") executed++;
  }
  assert.ok(executed > 50);
});
