import assert from "node:assert/strict";
import { test } from "node:test";
import { MapTools } from "../../../daemon/evaluation/methods/map-tools.ts";
import { idsIn, written } from "../../../daemon/evaluation/methods/plan-reply.ts";
import { raSgf } from "../../../daemon/evaluation/methods/ra-sgf.ts";
import { sllmp } from "../../../daemon/evaluation/methods/sllmp.ts";
import { MAX_TOOL_CALLS, taLlmpa } from "../../../daemon/evaluation/methods/tool-agent.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { clinicMap } from "../../support/clinic.ts";

const map = prepareMap(clinicMap);
const start = { x: 0, y: 0 };
const instruction = { query: "over to a locker", map, start };

/** A model that gives these replies in turn. */
function scriptedChat(...replies) {
  const seen = [];
  const chat = async ({ turns }, grammar) => replies[seen.push({ last: turns.at(-1), grammar }) - 1];
  return { chat, seen };
}

test("SLLmP is shown names and properties, and no position", async () => {
  const { chat, seen } = scriptedChat("execute locker_w2, kitchen");
  assert.deepEqual(await sllmp(chat)(instruction), { decision: "execute", plan: ["locker_w2", "kitchen"] });
  assert.match(seen[0].last, /sofa_l: navy sofa\n/);
  assert.doesNotMatch(seen[0].last, /\d\.\d/);
});

test("a reply that is no plan on the map is an error, not a rejection", async () => {
  for (const reply of ["execute kiln_1", "execute", ""]) {
    await assert.rejects(sllmp(scriptedChat(reply).chat)(instruction), /not a plan on this map/);
  }
});

test("ids with commas, spaces or percent signs survive a list", () => {
  const ids = ["bay 1, north", "a%002cb", "dock (old)", "plain_1"];
  assert.deepEqual(idsIn(ids.map(written).join(", ")), ids);
});

test("the tools find by kind, property, room and alias, and measure", () => {
  const tools = new MapTools(map, start);
  const found = (words) => tools.run(`find(${words})`).match(/^\w+/gm);
  assert.deepEqual(found("lockers"), ["locker_w1", "locker_w2"]);
  assert.deepEqual(found("the locker in Ward 2"), ["locker_w2"]);
  assert.deepEqual(found("oak chair"), ["chair_k1"]);
  assert.deepEqual(found("check-in"), ["desk_l"]);
  for (const words of ["kitchen locker", "the"]) assert.equal(tools.run(`find(${words})`), "nothing found");
  assert.equal(tools.run("distance(robot, fridge_k)"), "9.0 m");
  assert.equal(tools.run("distance(sink_k, sink_b)"), "8.0 m");
  assert.equal(tools.run("distance(robot, corridor)"), "unknown");
  assert.equal(tools.run("order(toilet_b, sofa_l, fridge_k)"), "sofa_l, fridge_k, toilet_b");
});

test("TA-LLmPA must call a tool first, gets its result, and may then name what it found", async () => {
  const { chat, seen } = scriptedChat("find(locker)", "distance(robot, locker_w1)", "execute locker_w1");
  assert.deepEqual((await taLlmpa(chat)(instruction)).plan, ["locker_w1"]);
  assert.doesNotMatch(seen[0].grammar, /^root.*verdict|locker_w1/);
  assert.match(seen[1].last, /locker_w2: locker in ward_2 at 13.0,10.0/);
  assert.match(seen[1].grammar, /^root.*verdict.*"locker_w1"/s);
  assert.equal(seen[2].last, "10.4 m");
});

test("the agent must answer after a repeated call, or after its last call", async () => {
  const distinct = Array.from({ length: MAX_TOOL_CALLS }, (_, at) => `find(thing ${at})`);
  for (const calls of [["find(bed)", "find(bed)"], distinct]) {
    const { chat, seen } = scriptedChat(...calls, "clarify");
    assert.equal((await taLlmpa(chat)(instruction)).decision, "clarify");
    assert.match(seen.at(-2).grammar, /^root ::= "find/);
    assert.match(seen.at(-1).grammar, /^root ::= verdict\n/);
  }
});

for (const [scores, options, decision] of [
  [[0.2, 0.1, 0.0], {}, "execute"],
  [[0.2, 0.1, 0.1], {}, "clarify"],
  [[0.0, 0.9, 0.0], {}, "reject"],
  [[0.0, 0.9, 0.0], { forcePlanner: true }, "execute"],
]) {
  test(`RA-SGF on scores ${scores} with ${JSON.stringify(options)} decides to ${decision}`, async () => {
    const [a, h, c] = scores.map((score) => score.toFixed(1));
    const risk = scriptedChat(`ambiguity ${a}, hallucination ${h}, conflict ${c}`);
    const planner = scriptedChat("find(fridge)", "execute fridge_k");
    const verdict = await raSgf(risk.chat, planner.chat, options)(instruction);
    assert.equal(verdict.decision, decision);
    assert.equal(verdict.risk.hallucination, scores[1]);
    assert.equal(planner.seen.length, decision === "execute" ? 2 : 0);
  });
}
