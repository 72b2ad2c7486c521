import assert from "node:assert/strict";
import { test } from "node:test";
import { spotNames } from "../../../daemon/core/grounding/spotting.ts";
import { termsOf } from "../../../daemon/core/language/names.ts";
import { splitWords } from "../../../daemon/core/language/words.ts";
import { indexOf } from "../../../daemon/reader/reassess.ts";
import { decideLine, requestOn } from "../../support/clinic.ts";

const named = (names) =>
  Object.entries(names).map(([id, type], at) => ({ id, type, position: { x: 3 * at, y: at % 4 } }));

const site = requestOn({
  rooms: named({
    suite_2: "Suite 305",
    s3: "Suite 3",
    s5: "Suite 5",
    s27: "Suite 27",
    s4_18: "4.18",
    s9c: "Suite 9C",
    study_3: "2nd Study",
    study_2: "3rd Study",
    goods: "Goods and Returns",
    qa: "Q&A",
    wet: "Workshop (wet)",
    dry: "Workshop (dry)",
    west: "Wing, west",
    wing: "Wing",
    mensah: "Dr. Mensah's Office",
    ito: "Dr Ito's office",
    muller: "Müllerstraße",
    guest: "Guest",
    theatre: "Theatre II",
    store: "Store",
    store2: "Store 2",
    pizza: "🍕",
    a: "A",
  }).map((room) => ({ ...room, objects: [] })),
  objects: named({ jo: "Jo's bench", cot1: "cot 1", cot3: "cot 3", freezer: "freezer" }),
});

test("a spoken number is the number", () => {
  for (const [spoken, digits] of Object.entries({
    "three oh five": "305",
    "three hundred and five": "305",
    "a hundred": "100",
    "four eighteen": "418",
    "twenty-seven": "27",
    "two twenty one": "221",
    "one two three": "123",
    "four point one eight": "4.18",
    "two thousand and twelve": "2012",
    "twenty third": "23rd",
  })) {
    assert.deepEqual(termsOf(spoken), termsOf(digits), spoken);
  }
});

for (const [said, plan] of Object.entries({
  "suite three oh five": "suite_2",
  suite_2: "suite_2",
  "suite 2": "reject",
  "suite 35": "reject",
  "suite nine c": "s9c",
  "9C": "s9c",
  "4.18": "s4_18",
  "four eighteen": "s4_18",
  "room 18": "reject",
  "second study": "study_3",
  "study 3": "study_2",
  "fourth study": "reject",
  "third cot": "cot3",
  "second cot": "reject",
  "goods & returns": "goods",
  returns: "goods",
  "q and a": "qa",
  "dry workshop": "dry",
  workshop: "clarify",
  "west wing": "west",
  "doctor Mensah's office": "mensah",
  "Dr Mensah's room": "mensah",
  "doctor's office": "clarify",
  "Dr Quist's office": "reject",
  mullerstrasse: "muller",
  muellerstrasse: "muller",
  "guest bedroom": "guest",
  "theatre two": "theatre",
  store: "store",
  "🍕": "pizza",
  "person=Jo": "jo",
  Jo: "jo",
  "person=Professor Ito": "ito",
  "person=doctor": "clarify",
  "person=Bartholomew": "reject",
})) {
  test(`"${said}" gives ${plan}`, () => {
    const result = decideLine(`go: to [1 {${said}}]`, site);
    assert.equal(result.plan.join() || result.decision, plan, result.answer);
  });
}

test("a kind's last word is enough where the plain kind is elsewhere", () => {
  const rooms = [
    { id: "mess", type: "Mess", objects: ["plain"] },
    { id: "dispensary", type: "Dispensary", objects: ["drugs"] },
  ];
  const both = requestOn({ rooms, objects: named({ plain: "fridge", drugs: "drug fridge" }) });
  assert.deepEqual(decideLine("go: [1 {fridge}]", both).plan, ["plain"]);
  assert.deepEqual(decideLine("go: [1 {fridge} in the {in=dispensary}]", both).plan, ["drugs"]);
});

test("a bare number in a list is of the kind before it", () => {
  assert.deepEqual(decideLine("go: [1 {cots 1}] then [2 {3}]", site).plan, ["cot1", "cot3"]);
});

test("the longest name is spotted, and a number only whole", () => {
  for (const [text, names] of Object.entries({
    "to Goods and Returns and Q & A": ["goods and returns", "q & a"],
    "wing, west, then the wing": ["wing , west", "wing"],
    "Dr. Mensah's office. Suite three oh five": ["dr . mensah's office", "suite three oh five"],
    "suite three oh six or suite 3.5": ["suite", "suite"],
    "from 9C to Dr. Ito": ["9c", "dr . ito"],
    "take a box to A": ["a"],
    "avoid the store the freezer the dry workshop": ["store", "freezer", "dry workshop"],
  })) {
    const spotted = spotNames(splitWords(text), indexOf(site.places)).filter((word) => word.named);
    assert.deepEqual(
      spotted.map(({ word }) => word),
      names,
    );
  }
});

test("a suggestion is near in number or in kind, and is shown as its owner typed it", () => {
  assert.match(decideLine("go: [1 {suite 6}]", site).answer, /it has: Suite 5, Suite 3 and Suite 9C\./);
  assert.match(decideLine("go: [1 {x-ray machine}]", site).answer, /It has: Jo's bench, /);
});
