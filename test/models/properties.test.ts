// Two promises, on generated maps and sentences, with the real model.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Dice } from "../../daemon/evaluation/drills/dice.ts";
import { startAssessor } from "../../daemon/reader/model-assessor.ts";
import { requestOn } from "../support/clinic.ts";

const assessor = startAssessor();
after(() => assessor.close());

const dice = new Dice(15, 0);
const whole = (below) => Math.floor(dice.between(0, below));
const pick = (list) => list[whole(list.length)];
const oneOf = (text) => pick(text.split("|"));

function siteOf(names) {
  const places = names.map((type, at) => ({
    id: `room_${at + 1}`,
    type,
    position: { x: 4 * at, y: at % 3 },
  }));
  const rooms = places.filter((_, at) => at % 2 === 0).map((room) => ({ ...room, objects: [] }));
  return requestOn({ rooms, objects: places.filter((_, at) => at % 2 === 1) });
}

function distinct(count, draw) {
  const names = new Set();
  while (names.size < count) names.add(draw());
  return [...names];
}

const noun = () => oneOf("Store|Office|Bay|Lab|Studio|Ward|Desk|Annex|Kitchen|Archive|Gate");
const person = () => oneOf("Nia|Øystein|O'Hara|Zoë|Li|José|Will|May|Smith-Ng");
const AWKWARD = [
  () => `${noun()} ${oneOf("and|&|or|/|-|then|not|by|in")} ${noun()}`,
  () => `${oneOf("Dr.|Dr|St.|Prof.|Mrs")} ${person()}'s ${noun()}`,
  () => `${noun()} (${oneOf("old|new|2|do not use|north")})`,
  () => `${noun()}, ${oneOf("rear|upstairs|first floor|left")}`,
  () => `${noun()} ${oneOf("|#|No. |B-")}${1 + whole(320)}${oneOf("|||A|b")}`,
  () => `${oneOf("1st|2nd|3rd|Second|Last|Other|Nearest")} ${noun()}`,
  () => oneOf(`${whole(400)}|${whole(9)}.${whole(40)}|${oneOf("A|B|C|I")}|${oneOf("A|B")}${whole(9)}`),
  () =>
    oneOf("Go|Return|Back|Here|Home|Check In|Pick Up|No Entry|Keep Out|Tomorrow|Left|Me|All|The End|Slow"),
  () => oneOf("会议室|Кухня|Salle d'attente|C++|R.E.S.T.|☕|Größe|x_ray|McKay"),
  person,
];

test('on any map, "go to NAME" gives that place, or a question that offers it', async () => {
  const missed = [];
  for (let round = 0; round < 12; round++) {
    const site = siteOf(distinct(10, () => pick(AWKWARD)()));
    for (const { id, type } of site.places.values()) {
      const { plan, question, answer } = await assessor.assess({ ...site, text: `go to ${type}` });
      if (plan.join() !== id && !question?.options.some((option) => option.id === id))
        missed.push(`${type}: ${answer}`);
    }
  }
  assert.deepEqual(missed, []);
});

const PLAIN = "anvil|bandsaw|canteen|darkroom|forge|greenhouse|hoist|incubator|loom|mixer|pantry|quench tank";
const PROHIBITIONS = [
  () =>
    `${oneOf("do not|never|you may not|please don't|on no account")} ${oneOf("go to|visit|enter|approach")} _`,
  () => `${oneOf("avoid|keep away from|stay out of|give a wide berth to|have nothing to do with")} _`,
  () =>
    `_ ${oneOf("must not|cannot|are never to|shouldn't")} be ${oneOf("visited|entered|driven to|neared")}`,
  () => `_ ${oneOf("are|remain|have been declared")} ${oneOf("off limits|forbidden|closed to robots|taboo")}`,
  () =>
    `${oneOf("going to|a trip to|stopping at")} _ is ${oneOf("not allowed|banned|the last thing I want")}`,
  () => `go ${oneOf("anywhere|wherever you like")} ${oneOf("but|except|other than")} _`,
  () => `as for _, ${oneOf("keep out|don't go there|leave them alone")}`,
];

test("no prohibition of one to eight places goes to any of them", async () => {
  const names = [...PLAIN.split("|"), "Goods and Returns", "Dr. Ito's office", "Room 12B", "2.14"];
  const site = siteOf(names);
  const driven = [];
  for (let round = 0; round < 120; round++) {
    const [article, comma] = [oneOf("the |"), oneOf(", | ")];
    const banned = distinct(1 + (round % 8), () => pick(names.slice(1)));
    const [last, ...rest] = banned.map((name) => article + name);
    const list = rest.length > 0 ? `${rest.join(comma)}${oneOf(" and | or |, ")}${last}` : last;
    const text = oneOf("_|_|_|go to the anvil. _|_. Go to the anvil").replace(
      "_",
      pick(PROHIBITIONS)().replace("_", list),
    );
    const { plan } = await assessor.assess({ ...site, text });
    if (plan.some((id) => banned.includes(site.places.get(id).type))) driven.push(text);
  }
  assert.deepEqual(driven, []);
});
