// The model is certain and wrong in each of these.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decideLine } from "../../support/clinic.ts";

for (const line of [
  "never go to [1 the {sofa}]",
  "you mustn't ever set foot near [1 the {sofa}]",
  "stay well away from [1 the {sofa}]",
  "[1 the {sofa}] and [1 the {tv}] are not to be visited",
  "[1 the {sofa}] is off limits",
  "avoid the {avoid=fridge}, the {avoid=toilet} and [1 the {sofa}]",
  "[1 the {sofa}] and the {never=tv} can't be visited",
  "keep off the {avoid=fridge} [1 the {tv}] [1 the {toilet}] and [1 the {sofa}]",
  "[1 the {sofa}] and [1 the {tv}] are to be left out",
  "please leave [1 the {kitchen}]",
  "visit none of [1 the {sofa}] and [1 the {tv}]",
  "[1 the {toilet}] and [1 the {sofa}] in just that order",
  "go wherever you please but [1 the {sofa}]",
  "[1 the {tv}], but before [3 the {tv}] see [2 the {sofa}]",
  "[1 the {sofa}] and the fridge",
  "[1 the {sofa}] and come back when you can",
]) {
  test(`"${line}" is neither driven nor offered`, () => {
    const { decision, question } = decideLine(`go: ${line}`);
    assert.deepEqual([decision === "execute", question], [false, undefined]);
  });
}

for (const line of [
  "tomorrow",
  "at 4",
  "at four",
  "over and over",
  "on Friday",
  "later",
  "when the cleaner has gone",
  "at 4pm",
  "in ten minutes",
  "every hour",
  "three times",
]) {
  test(`"${line}" is never dropped`, () => {
    const { decision, answer } = decideLine(`go: [1 the {sofa}] ${line}`);
    assert.equal(decision, "reject");
    assert.match(answer, /only go now/);
  });
}

for (const line of [
  "don't forget to visit [1 the {sofa}]",
  "why don't you go to [1 the {sofa}]",
  "[1 the {sofa}] must not be missed",
  "[1 the {sofa}] must not be left out",
  "[1 the {sofa}] is your next stop",
  "we have guests tonight, so check [1 the {sofa}]",
  "[1 the {sofa}] isn't where it was, go and look",
  "if you can, go to [1 the {sofa}]",
  "do not go to [2 the {tv}] until you have seen [1 the {sofa}]",
  "not the {never=tv}, [1 the {sofa}]",
]) {
  test(`"${line}" forbids nothing that it goes to`, () => {
    assert.equal(decideLine(`go: ${line}`).plan[0], "sofa_l");
  });
}

test("a negative that nothing accounts for is a question", () => {
  for (const line of [
    "be sure [1 the {sofa}] isn't on your route",
    "as for [1 the {sofa}], do not ever go there",
  ])
    assert.equal(decideLine(`go: ${line}`).decision, "clarify", line);
});

test("what is only said about a place, in whatever words, is never driven on", () => {
  for (const said of ["are under a curse", ": both haram", "remain in quarantine", "must be spared"]) {
    const { decision, answer } = decideLine(`go: [1 the {sofa}] and [1 the {tv}] ${said}`);
    assert.equal(decision, "clarify", said);
    assert.ok(answer.includes(said.replace(": ", "")), answer);
  }
});

test("where the speaker says they are is never passed over for their set place", () => {
  const line = "go: I'm in the {aside=kitchen}, come [1 {here=here}]";
  assert.equal(decideLine(line, { here: "tv_l" }).decision, "clarify");
});

test("each place in a list with no commas is avoided", () => {
  const { constraints } = decideLine("go: [1 {sofa}]. Avoid {avoid=toilet} {avoid=zimbler}");
  assert.deepEqual(constraints.avoid, ["toilet_b", "zimbler_w2"]);
});
