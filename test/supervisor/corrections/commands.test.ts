import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installation } from "../../support/built-daemon.ts";

test("corrections and the summary, against one running daemon", async (t) => {
  const site = await installation(t, { model: true });
  const { api } = await site.start();
  const ask = (text) => api.call("ask", { text });
  const json = async (...args) => JSON.parse((await site.cli(...args, "--json")).stdout);
  const cases = join(site.folder, "state/corrections.jsonl");
  await api.call("arm", {});
  const unknown = await ask("go to the piano");
  const vague = await ask("go to the bed");
  const reply = await ask("the second");

  await t.test("a correction is in force at once, and is kept on the map", async () => {
    assert.match((await site.cli("correct", unknown.id, "desk")).stdout, /Saved the alias "piano" for desk/);
    assert.equal((await json("correct", vague.id, "main_bed")).kind, "phrase");
    assert.deepEqual((await ask("visit the piano, then the bed")).plan, ["desk", "main_bed"]);
    assert.match(readFileSync(join(site.folder, "home.json"), "utf8"), /"piano"/);
  });

  await t.test("what cannot be corrected is refused with its reason, and nothing is saved", async () => {
    for (const [id, placeId, reason] of [
      [unknown.id, "sofa", /has a correction/],
      [reply.id, "sofa", /answered a question/],
      [reply.id, "moon", /no room or object with the id "moon"/],
      ["nothing", "sofa", /no instruction "nothing"/],
    ]) {
      await assert.rejects(api.call("correct", { id, placeId }), reason);
    }
    assert.deepEqual(
      (await json("corrections")).map(({ words }) => words),
      ["piano", "bed"],
    );
  });

  await t.test("the saved cases are eval's, and a map that loses one is found out", async () => {
    assert.equal((await site.cli("map", "rename", "object", "desk", "bureau")).status, 0);
    assert.match((await site.cli("eval", cases)).stdout, /[Ff]ully right\s+100/);
    await site.cli("map", "remove", "alias", "bureau", "piano");
    const { status, stdout } = await site.cli("corrections", "check");
    assert.equal(status, 1);
    assert.match(stdout, /replayed: 2. Different: 1.\n.*go to the piano\n.*desk\n.*no "piano"/);
  });

  await t.test("removing a correction takes its words off the map", async () => {
    assert.equal((await site.cli("map", "rename", "object", "main_bed", "Bed")).status, 0);
    assert.doesNotMatch(JSON.stringify(await api.call("places", {})), /"main_bed"/);
    for (const { id } of [unknown, vague])
      assert.equal((await site.cli("corrections", "remove", id)).status, 0);
    assert.equal((await ask("go to the bed")).outcome, "question");
    assert.ok(!existsSync(cases));
  });

  await t.test("the summary counts all of that", async () => {
    const summary = await json("summary");
    assert.deepEqual([summary.instructions, summary.questions], [4, 2]);
    assert.deepEqual(summary.unknownWords, [{ word: "piano", count: 1 }]);
    assert.deepEqual(await api.call("summary", {}), summary);
    assert.equal((await site.cli("summary", "--day", "2026-02-30")).status, 2);
  });
});
