import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { type Chat, type ChatModel, loadChatModel } from "../../../daemon/evaluation/methods/chat.ts";
import { idsIn, oneOf } from "../../../daemon/evaluation/methods/plan-reply.ts";
import { raSgf } from "../../../daemon/evaluation/methods/ra-sgf.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { defaultModelFile } from "../../../models/manifest.ts";

const file = defaultModelFile("base");

describe("the base model", { skip: !existsSync(file) && "needs `surefoot model pull --base`" }, () => {
  let model: ChatModel;
  let chat: Chat;
  before(async () => {
    model = await loadChatModel(file);
    chat = await model.openChat();
  });
  after(() => model.close());

  async function ask(system, question) {
    const tokensBefore = model.tokensEvaluated();
    const reply = await chat({ system, turns: [question] }, 'root ::= "Paris" | "Rome"');
    return { reply, tokens: model.tokensEvaluated() - tokensBefore };
  }

  test("keeps to the grammar, and reads a shared prefix only once", async () => {
    const system = "Answer with the name of a city. ".repeat(8);
    const first = await ask(system, "What is the capital of France?");
    const second = await ask(system, "Name the capital of Italy.");
    const repeat = await ask(system, "Name the capital of Italy.");
    assert.deepEqual([first.reply, second.reply, repeat.reply], ["Paris", "Rome", "Rome"]);
    assert.ok(first.tokens > 64 && second.tokens < 25, `${first.tokens}, then ${second.tokens} tokens`);
  });

  test("refuses a prompt that would overflow the context", async () => {
    await assert.rejects(ask("word ".repeat(9000), "Which?"), /do not fit the context of 8192 tokens/);
  });

  test("can write an id that has quotes, commas and accents", async () => {
    const id = 'the "old" kiln\\1, é';
    assert.deepEqual(idsIn(await chat({ system: "", turns: ["Which?"] }, `root ::= ${oneOf([id])}`)), [id]);
  });

  test("runs both of RA-SGF's agents under their grammars", async () => {
    const map = prepareMap({
      rooms: [],
      objects: [{ id: "kiln_1", type: "kiln", position: { x: 1, y: 1 } }],
    });
    const decide = raSgf(chat, chat, { forcePlanner: true });
    const { plan, risk } = await decide({ query: "Drive over to the kiln.", map, start: { x: 0, y: 0 } });
    assert.deepEqual(plan, ["kiln_1"]);
    assert.ok(risk.overall >= 0 && risk.overall <= 1);
  });
});
