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
  "you may leave [1 the {kitchen}] now",
  "come away from [1 the {sofa}]",
  "[1 the {sofa}] is the last place you should be",
  "[2 the {sofa}], with a call at [1 the {tv}] afterwards",
  "[1 the {sofa}] and [1 the {tv}], with [1 the {sofa}] last",
  "[2 the {sofa}] without passing [1 the {tv}], then [3 the {tv}]",
  "[1 {sofa}] and [2 {tv}], with the {again=tv} before the {again=sofa}",
  "[1 {sofa}] and [1 {tv}]. The {again=sofa} must come after the {again=tv}",
  "[1 {sofa}], [2 {tv}] and [3 {toilet}], in reverse",
  "a round trip to [1 the {sofa}]",
  "see [1 the {sofa}] and bring a {aside=cushion} back",
  "I want the {aside=cushion} off [1 the {sofa}]",
  "please leave [1 the {kitchen}]",
  "visit none of [1 the {sofa}] and [1 the {tv}]",
  "[1 the {toilet}] and [1 the {sofa}] in just that order",
  "go wherever you please but [1 the {sofa}]",
  "[1 the {sofa}] and the fridge",
  "[1 the {sofa}] and come back",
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
  "on Sundays",
  "every couple of hours",
  "at teatime",
  "{time=around dusk}",
  "{say=tomorrow}",
  "but not till six",
  "continually",
]) {
  test(`"${line}" is never dropped`, () => {
    const { decision, answer } = decideLine(`go: [1 the {sofa}] ${line}`);
    assert.equal(decision, "reject");
    assert.match(answer, /for when to go/);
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
  "[1 {sofa}] and [2 {tv}], with the {again=sofa} before the {again=tv}",
  "[1 {sofa}] and [2 {tv}], but never the {again=tv} before the {again=sofa}",
]) {
  test(`"${line}" forbids nothing that it goes to`, () => {
    assert.equal(decideLine(`go: ${line}`).plan[0], "sofa_l");
  });
}

test("a place that is ruled out for now is avoided if it never gets its turn, and is never the first stop", () => {
  const { plan, constraints } = decideLine("go: [1 {sofa}] without passing the {notyet=fridge}");
  assert.deepEqual([plan, constraints.avoid], [["sofa_l"], ["fridge_k"]]);
  assert.equal(decideLine("go: not the {notyet=sofa} yet. [1 {sofa}] then [2 {tv}]").decision, "reject");
});

test("a stop that is forbidden after it is named is a conflict, in any order", () => {
  assert.equal(decideLine("go: [1 {sofa}] then [2 {tv}]. Never go to the {never=tv}").decision, "reject");
});

test("a stop that the model thinks may be forbidden is neither driven nor offered", () => {
  const change = ({ tags }) => {
    tags.words[0].roles = { name: 0.93, never: 0.04, avoid: 0.03 };
  };
  const { decision, question } = decideLine("go: [1 {sofa}]", { change });
  assert.deepEqual([decision, question], ["reject", undefined]);
});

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

test("a time or a condition that opens the sentence is never dropped", () => {
  for (const opening of ["at 9.15", "by seven", "when the bell rings", "once everyone has left"])
    assert.match(decideLine(`go: ${opening} go to [1 the {sofa}]`).answer, /for when to go/, opening);
});

test("a stop that is forbidden after it is named is a conflict, wherever it falls in the order", () => {
  assert.equal(decideLine("go: [1 {sofa}] then [2 {tv}]. Never go to the {never=tv}").decision, "reject");
  const forNow = "go: avoid the {avoid=tv} on the way to [1 the {sofa}], then go to [2 the {tv}]";
  assert.deepEqual(decideLine(forNow).plan, ["sofa_l", "tv_l"]);
});

test("a place that is named again to explain the order is one stop, if only one order fits", () => {
  const chain = "go: [2 {tv}] after [1 {sofa}], and [4 {fridge}] after [3 {tv}]";
  assert.deepEqual(decideLine(chain).plan, ["sofa_l", "tv_l", "fridge_k"]);
  const first = "go: [1 the {tv}], but before [3 the {tv}] see [2 the {sofa}]";
  assert.deepEqual(decideLine(first).plan, ["sofa_l", "tv_l"]);
  const twice = "go: [2 {tv}] after [1 {sofa}], and [3 {sofa}] again";
  assert.deepEqual(decideLine(twice).plan, ["sofa_l", "tv_l", "sofa_l"]);
  assert.equal(
    decideLine("go: [2 {tv}] after [1 {sofa}], and [4 {sofa}] after [3 {tv}]").decision,
    "clarify",
  );
});

test("where someone is said to be is never passed over", () => {
  const change = ({ tags }) => {
    for (const word of tags.words) if (word.word === "fridge") word.named = "thing";
  };
  for (const line of [
    "go: Ola is by the {aside=fridge}, walk her to [1 the {sofa}]",
    "carry: get Ola at the {aside=fridge} a {aside=cushion} from [1 the {sofa}]",
    "go: I've moved to the {aside=fridge}, come [1 {here=here}]",
  ]) {
    const { decision, question } = decideLine(line, { tray: true, here: "tv_l", change });
    assert.deepEqual([decision, question], ["clarify", undefined], line);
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
