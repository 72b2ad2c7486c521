import assert from "node:assert/strict";
import { test } from "node:test";
import { Dice } from "../../../daemon/evaluation/drills/dice.ts";
import { reassess } from "../../../daemon/reader/reassess.ts";
import { clinic, clinicMap, decideLine, requestOn } from "../../support/clinic.ts";
import { box } from "../../support/home.ts";

const TRAY = { tray: true, here: "tv_l" };

for (const [line, plan] of Object.entries({
  "carry: take this {aside=mug} to [1 the {fridge}]": "fridge_k",
  "carry: take the {aside=milk} to [2 the {sofa}] from [1 the {fridge}]": "fridge_k sofa_l",
  "carry: bring [2 {here=me}] the {aside=milk} from [1 the {fridge}]": "fridge_k tv_l",
  "carry+fetch: fetch the {load=milk} from [1 the {fridge}]": "fridge_k tv_l",
  "carry+fetch: fetch the {load=milk} off [1 the {fridge}] for me": "fridge_k tv_l",
  "carry: take the {load=milk} out of [1 the {fridge}] to [2 the {sofa}]": "fridge_k sofa_l",
  "carry: take the {aside=letter} from the {aside=bank} to [1 the {sofa}]": "sofa_l",
  "carry: take this to [1 the {sink} in the {in=kitchen}]": "sink_k",
  "carry: drop this at [1 the {sofa}], not at the {never=fridge}": "sofa_l",
})) {
  test(`with a tray, "${line}" goes to ${plan}, and without one it is rejected`, () => {
    const assessment = decideLine(line, TRAY);
    assert.deepEqual([assessment.plan.join(" "), assessment.carrying], [plan, true]);
    assert.match(assessment.answer, /wait at each stop/);
    assert.equal(decideLine(line, { here: "tv_l" }).decision, "reject");
  });
}

test("the first release's evidence, which has no word on fetching or time, is decided as it was", () => {
  const change = ({ tags }) => {
    for (const head of ["fetch", "when", "follows"]) delete tags[head];
  };
  for (const [line, plan] of Object.entries({
    "carry: fetch the {aside=milk} from [1 the {fridge}]": "fridge_k tv_l",
    "carry: take the {aside=milk} to [1 the {fridge}]": "fridge_k",
    "go: avoid the {avoid=sofa} until [1 {toilet}], then [2 {sofa}]": "toilet_b sofa_l",
  })) {
    assert.equal(decideLine(line, { ...TRAY, change }).plan.join(" "), plan);
  }
});

test("a plain trip does not wait, with a tray or without", () => {
  assert.equal(decideLine("go: [1 {sofa}]", TRAY).carrying, undefined);
});

test("a fetch is not half done for a speaker whose place is unknown, or has left the map", () => {
  for (const here of [undefined, "gone"]) {
    const { decision, answer } = decideLine("carry+fetch: fetch the {load=milk} from [1 the {fridge}]", {
      tray: true,
      here,
    });
    assert.deepEqual([decision, answer], ["reject", "I do not know where you are. Name the place."]);
  }
});

test("a load is never taken to its destination before it is fetched", () => {
  const line = "carry: take the {aside=milk} from [1 the {fridge}] to [1 the {sofa}]";
  assert.equal(decideLine(line, TRAY).decision, "clarify");
});

for (const line of [
  "carry: take the {aside=milk} in the {aside=fridge} to [1 the {sofa}]",
  "carry: take the {load=milk} on the {load=fridge} to [1 the {sofa}]",
  "carry: grab the {aside=milk} from the {aside=fridge} and bring it to [1 {here=me}]",
  "carry: bring me the {aside=book} that is on [1 the {sofa}]",
  "carry: run the {aside=bag} next to the {aside=sofa} over to [1 the {fridge}]",
  "carry: go to [1 the {fridge}] and collect the {load=milk}",
  "carry: come pick this up and take it to [1 the {fridge}]",
  "carry: bring [1 {here=me}] a {load=coffee}",
]) {
  test(`"${line}" lacks an end of the errand, so the rest is neither driven nor offered`, () => {
    const { decision, question } = decideLine(line, TRAY);
    assert.deepEqual([decision, question], ["clarify", undefined]);
  });
}

test("a refusal says that it can carry only where it has a tray", () => {
  const line = "other: open [1 the {fridge}]";
  assert.match(decideLine(line, TRAY).answer, /carry what someone puts on my tray/);
  assert.doesNotMatch(decideLine(line).answer, /tray/);
});

test("it still carries after a question", () => {
  const { question } = decideLine("carry: take this to [1 the {sink}]", TRAY);
  const { plan, carrying } = decideLine("go: [1 {kitchen}]", { ...TRAY, question });
  assert.deepEqual([plan, carrying], [["sink_k"], true]);
});

test('"here" and "my" mean the place of the speaker, which settles nothing else', () => {
  assert.deepEqual(decideLine("go: come [1 {here=here}]", { here: "kitchen" }).plan, ["kitchen"]);
  assert.deepEqual(decideLine("go: go to [1 my {sink}]", { here: "kitchen" }).plan, ["sink_k"]);
  assert.equal(decideLine("go: go to [1 the {sink}]", { here: "kitchen" }).decision, "clarify");
});

test("the speaker is where they say they are, and a way back ends there", () => {
  for (const [line, plan] of Object.entries({
    "go: I'm in {iam=ward 2}, come [1 {here=here}]": "ward_2",
    "go: come to [1 {here=me}], I'm at the {iam=sink} in the {iam=bathroom}": "sink_b",
    "go: [1 {sofa}] and come [2 {back=back}]": "sofa_l tv_l",
    "carry+fetch: I'm in {iam=ward 1}, get the {load=milk} from [1 the {fridge}]": "fridge_k ward_1",
    "go: I'm in the {iam=garage}, come [1 {here=here}]": "",
  })) {
    assert.equal(decideLine(line, TRAY).plan.join(" "), plan, line);
  }
});

test("for a speaker with no place, a way back ends at the place that the robot sets off from", () => {
  const line = "go: [1 {sofa}] and come [2 {back=back}]";
  assert.deepEqual(decideLine(line, { start: { x: 17.5, y: 0 } }).plan, ["sofa_l", "toilet_b"]);
  assert.equal(decideLine(line, { start: { x: 30, y: 30 } }).decision, "reject");
});

test("what it cannot do is refused by name, and a pause stops it", () => {
  for (const [line, answer] of Object.entries({
    "go+later: [1 {sofa}] {time=at 3:30}": /set time \("at 3:30"\)/,
    "carry+repeat: take this to [1 {sofa}] {time=every hour}": /set time \("every hour"\)/,
    "go+if: {time=if it rains}, [1 {sofa}]": /something to happen \("if it rains"\)/,
    "go: [1 {sofa}] and stay {wait=until I call}": /time that wait \("until i call"\)/,
    "go: [1 {sofa}] and stay {wait=for two hours}": /up to an hour/,
    "go+add: and come [1 {back=back}]": /no trip to add to/,
    "announce: tell [1 the {kitchen}] ": /what to say/,
    "battery: how is your charge": /how is your battery/,
  })) {
    const result = decideLine(line, TRAY);
    assert.deepEqual([result.decision, result.halt], ["reject", false], line);
    assert.match(result.answer, answer);
  }
  assert.ok(decideLine("pause: bear with me").halt);
});

test("each wait, message and load goes with its own stop", () => {
  for (const [line, visits] of Object.entries({
    "go: wait {wait=90 seconds} at [1 the {sofa}], then [2 the {fridge}]": [{ waitS: 90 }, {}],
    "go: [1 {sofa}], then wait {wait=a minute} by [2 the {fridge}]": [{}, { waitS: 60 }],
    "go: [1 {sofa}] and [1 {fridge}], waiting {wait=half an hour} at each": [
      { waitS: 1800 },
      { waitS: 1800 },
    ],
    "announce: before [2 the {sofa}], tell [1 the {kitchen}] {say=Don't wait}": [
      { message: "Don't wait" },
      {},
    ],
    "carry: take {load=this} to [1 {sofa}], then [2 {fridge}]": [{ tray: "unload" }, { tray: "unload" }],
    "carry: take the {load=mug} on [1 {sofa}] to [2 {fridge}]": [{ tray: "load" }, { tray: "unload" }],
    "carry: take {load=this} to [1 {fridge}] and come [2 {back=back}]": [
      { tray: "unload" },
      { tray: "collect" },
    ],
  }))
    assert.deepEqual(decideLine(line, { ...TRAY, here: "desk_l" }).visits, visits, line);
});

test("it goes into a private room only if it is asked in", () => {
  const site = requestOn({
    ...clinicMap,
    rooms: clinicMap.rooms.map((room) => ({ ...room, private: true, outline: box(0, 0, 1, 1) })),
  });
  for (const [line, enter] of Object.entries({
    "go: go to [1 the {kitchen}]": undefined,
    "go: go into [1 the {kitchen}], then to [2 the {lobby}]": ["kitchen"],
    "go: go to [1 the {kitchen}] and go right in": ["kitchen"],
    "go: go to [1 the {fridge} inside the {in=kitchen}]": undefined,
    "go: go to [1 the {kitchen}] and wait outside, don't go in": undefined,
  }))
    assert.deepEqual(decideLine(line, site).constraints.enter, enter, line);
});

test('"home" is the home of the policy, unless a place has that name', () => {
  const line = "go: go [1 {home}]";
  assert.deepEqual(decideLine(line, { home: "kitchen" }).plan, ["kitchen"]);
  assert.deepEqual(decideLine("go: go and [1 {charge}]", { home: "kitchen" }).plan, ["kitchen"]);
  for (const home of [undefined, "gone"]) assert.equal(decideLine(line, { home }).decision, "reject");
  const position = { x: 1, y: 1 };
  const objects = [
    { id: "mat", type: "mat", position, aliases: ["home"] },
    { id: "charger", type: "charger", position },
  ];
  assert.deepEqual(decideLine(line, { ...requestOn({ rooms: [], objects }), home: "charger" }).plan, ["mat"]);
});

function choose(line, chosen) {
  return reassess({ ...clinic, text: "", question: decideLine(line).question, chosen }, { guesses: [] });
}

test("a question is answered by an option's id, and by no other", () => {
  const line = "go: [1 {sofa}] then [2 {sink}]";
  assert.deepEqual(choose(line, "sink_b").plan, ["sofa_l", "sink_b"]);
  assert.equal(choose(line, "fridge_k").decision, "clarify");
  assert.equal(choose(line, true).decision, "clarify");
  assert.equal(choose("go: [1 {sofa}]", true).decision, "reject");
});

test('"or" offers the two places, and goes to one', () => {
  const line = "go: [1 the {sofa}] or [1 the {fridge}]";
  assert.deepEqual(
    decideLine(line)
      .question.options.map(({ id }) => id)
      .sort(),
    ["fridge_k", "sofa_l"],
  );
  assert.deepEqual(choose(line, "fridge_k").plan, ["fridge_k"]);
});

function* permutations(items) {
  if (items.length === 0) yield [];
  for (const item of items)
    for (const rest of permutations(items.filter((other) => other !== item))) yield [item, ...rest];
}

test("the shortest order equals the best of every order, and counts the stop that follows", () => {
  const random = new Dice(7, 0);
  let beatsNearest = 0;
  for (let round = 0; round < 30; round++) {
    const objects = Array.from({ length: 3 + (round % 5) }, (_, at) => ({
      id: `bay_${at}`,
      type: `bay ${at}`,
      position: { x: random.between(-9, 9), y: random.between(-9, 9) },
    }));
    const site = requestOn({ rooms: [], objects });
    const lengthM = (plan) =>
      plan.reduce((sum, id, at) => sum + site.distances.distanceM(plan[at - 1] ?? site.start, id), 0);
    const [last, ...group] = objects.map(({ id }) => id);
    const stops = group.map((id) => `[1 {${id}}]`).join(" and ");
    for (const [line, then] of [
      [`go: ${stops}`, []],
      [`go: ${stops} then [2 {${last}}]`, [last]],
    ]) {
      const bestM = Math.min(...[...permutations(group)].map((order) => lengthM([...order, ...then])));
      assert.ok(Math.abs(lengthM(decideLine(line, { ...site, order: "shortest" }).plan) - bestM) < 1e-3);
      beatsNearest += Number(lengthM(decideLine(line, site).plan) > bestM + 1e-3);
    }
  }
  assert.ok(beatsNearest > 10);
});

test("past twelve stops the order is nearest first, and the answer says which it is", () => {
  for (const [count, said] of [
    [12, /shortest way/],
    [13, /nearest first/],
  ]) {
    const objects = Array.from({ length: count }, (_, at) => ({
      id: `bin_${at}`,
      type: "bin",
      position: { x: at, y: at % 3 },
    }));
    const { plan, answer } = decideLine("go: [1 {all=all} {bins}]", {
      ...requestOn({ rooms: [], objects }),
      order: "shortest",
    });
    assert.equal(new Set(plan).size, count);
    assert.match(answer, said);
  }
});
