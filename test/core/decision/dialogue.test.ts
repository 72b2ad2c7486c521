import assert from "node:assert/strict";
import { test } from "node:test";
import { namedOption } from "../../../daemon/core/decision/named-option.ts";
import { splitWords } from "../../../daemon/core/language/words.ts";
import { decideLine } from "../../support/clinic.ts";

// A question is kept as JSON between turns.
function converse(first, ...replies) {
  return replies.reduce(
    (last, reply) => decideLine(reply, { question: JSON.parse(JSON.stringify(last.question)) }),
    decideLine(first),
  );
}

const SINK = "go: [1 {sofa}] then [2 {sink}]";

test("a question lists the candidates by what tells them apart", () => {
  assert.match(converse(SINK).answer, /\(1\) the sink in the Kitchen or \(2\) the sink in the Bathroom/);
  assert.match(converse("go: [1 {kitchen chair}]").answer, /material: oak.*material: plastic/);
  assert.match(converse("go: [1 {plant}]").answer, /by the television.*by the armchair/);
});

for (const [reply, plan] of Object.entries({
  "go: [1 the {prop=bathroom} {it=one}]": "sofa_l sink_b",
  "go: [1 the {it=one} by the {near=fridge}]": "sofa_l sink_k",
  "go: [1 the {it=one} in the {in=kitchen}]": "sofa_l sink_k",
  "go: [1 the {it=one} in the {in=bathroom}]": "sofa_l sink_b",
  "go: [1 in the {in=kitchen}]": "sofa_l sink_k",
  "go: [1 {kitchen}] please": "sofa_l sink_k",
  "go: [1 the {bathroom sink}]": "sofa_l sink_b",
  "go: [1 the {prop=second}]": "sofa_l sink_b",
  "go: [1 the {prop=last} {it=one}]": "sofa_l sink_b",
  "forbid: not the {never=kitchen} one": "sofa_l sink_b",
  "go: no, [1 the {bathroom}]": "sofa_l sink_b",
  "go: not the {never=kitchen}, [1 the {bathroom}]": "sofa_l sink_b",
  "go: go to [1 the {bathroom}] [2 {it=one}]": "sofa_l sink_b",
  "go: go to [1 the {prop=first} {it=one}]": "sofa_l sink_k",
  "go: [1 {bathroom}], I suppose": "sofa_l sink_b",
  "other: that would be the {aside=kitchen}": "sofa_l sink_k",
  "no: not 1": "sofa_l sink_b",
  "other: 1": "sofa_l sink_k",
  "other: number two": "sofa_l sink_b",
  "go: [1 {all=both}]": "sofa_l sink_k sink_b",
  "go: [1 {nearest=either}]": "sofa_l sink_k",
  "go: go to [1 the {kitchen}]": "kitchen",
  "go: [1 {tv}]": "tv_l",
})) {
  test(`the reply "${reply}" gives ${plan}`, () => assert.equal(converse(SINK, reply).plan.join(" "), plan));
}

for (const reply of [
  "other: 3",
  "go: lets do [1 the {kitchen}]",
  "yes: yes",
  "go: [1 the {prop=lobby} {it=one}]",
  "go: [1 that {it=one}]",
]) {
  test(`after "${reply}" the question stays open`, () => {
    assert.equal(converse(SINK, reply).decision, "clarify");
    assert.deepEqual(converse(SINK, reply, "other: 2").plan, ["sofa_l", "sink_b"]);
  });
}

test("a reply's words must stand together in one option, and a number in a name is no pronoun", () => {
  const options = ["bed 1 in Ward 2", "bed 2 in Ward 1", "the cot in the Nursery"].map((label, at) => ({
    id: `option_${at + 1}`,
    label,
  }));
  const named = (reply) => namedOption(splitWords(reply), options);
  assert.deepEqual(["bed 2", "ward one", "not the cot, not ward 2"].map(named), Array(3).fill("option_2"));
  for (const reply of ["ward", "ward 3", "not the cot", "no nursery", "nursery, slowly", "1, no, 2", "the"])
    assert.equal(named(reply), undefined, reply);
});

test("neither ends the question", () => {
  const { decision, question } = converse(SINK, "no: neither");
  assert.deepEqual([decision, question], ["reject", undefined]);
});

test("two open stops are asked about in turn, and the constraints last", () => {
  const { plan, constraints } = converse(
    "go+slow: [1 {sink}] then [2 {bed}]",
    "other: 2",
    "go: [1 {ward 1}]",
  );
  assert.deepEqual([plan, constraints.slow], [["sink_b", "bed_w1"], true]);
});

test("a doubtful plan is driven after a yes, and only then", () => {
  const doubtful = "go: [1 {sofa}]? no";
  assert.deepEqual(converse(doubtful, "yes: yes").plan, ["sofa_l"]);
  assert.equal(converse(doubtful, "no: no").decision, "reject");
  assert.equal(decideLine("yes: yes").decision, "reject");
});

test("choosing a candidate does not clear doubt about the rest of the sentence", () => {
  assert.equal(converse("go: [1 {sink}]? no", "other: 1").decision, "clarify");
});
