import assert from "node:assert/strict";
import { test } from "node:test";
import { placeChoices } from "../../daemon/api/mqtt/discovery.ts";
import { Inbox } from "../../daemon/api/mqtt/inbox.ts";
import { replyEvent } from "../../daemon/api/mqtt/messages.ts";
import { MOST_EVENTS, Outbox } from "../../daemon/api/mqtt/outbox.ts";
import { OPERATIONS } from "../../daemon/api/operations/table.ts";
import { parseConfig } from "../../daemon/config/config.ts";
import { armedHome, CONFIG } from "../support/home.ts";

test("a config cannot hold the broker's password, and its error does not repeat one", () => {
  const refused = [
    [{ url: "mqtt://ada:hunter2@broker" }, /mqtt\.url: .*password_file/],
    [{ url: "mqtt://broker?password=hunter2" }, /mqtt\.url/],
    [{ password: "hunter2" }, /mqtt\.password: unknown key/],
    [{ url: "mqtt://broker:99999" }, /mqtt\.url/],
    [{ role: "operator" }, /mqtt\.role/],
    [{ name: "ada/#" }, /mqtt\.name/],
    [{ password_file: "secret" }, /mqtt\.username: missing/],
    [{ ca_file: "ca.crt" }, /mqtt\.url: must begin with mqtts/],
  ];
  for (const [keys, problem] of refused) {
    assert.throws(
      () => parseConfig({ ...CONFIG, mqtt: { url: "mqtt://broker", name: "ada", ...keys } }),
      ({ message }) => problem.test(message) && !message.includes("hunter2"),
    );
  }
});

test("a broker that does not answer is owed only the newest status and a few fresh events", () => {
  const sent = [];
  let nowS = 0;
  const outbox = new Outbox(
    ({ payload }) => sent.push(payload),
    () => nowS,
  );
  const drain = () => {
    while (outbox.isSending) outbox.published();
    return sent.splice(0);
  };
  outbox.connected();
  for (let count = 0; count < 1000; count++) {
    outbox.retain("status", `status ${count}`);
    outbox.tell("event", `event ${count}`);
  }
  assert.deepEqual(sent.splice(0), ["status 0"]);
  const owed = drain();
  assert.deepEqual([owed.length, owed[0], owed.at(-1)], [1 + MOST_EVENTS, "status 999", "event 999"]);

  outbox.lost();
  outbox.tell("event", "old");
  nowS = 100;
  outbox.tell("event", "fresh");
  outbox.connected();
  assert.deepEqual(drain(), ["status 999", "fresh"]);
});

test("no limit and no retained flag loses a stop or a pause, even one in words", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const topics = [];
  const inbox = new Inbox((event) => event.type === "request" && topics.push(event.topic));
  const ask = (text: string, isRetained = false) =>
    inbox.take(OPERATIONS.ask.mqtt, Buffer.from(text), isRetained);
  for (let count = 0; count < 100; count++) ask("go to the sofa");
  assert.ok(topics.splice(0).length < 20);

  ask("wait a moment");
  assert.deepEqual(topics.splice(0), ["pause"]);
  ask("Stop!", true);
  assert.deepEqual(topics, ["stop"]);
  for (let count = 0; count < 100; count++) inbox.take(OPERATIONS.stopAndConfirm.mqtt, Buffer.alloc(0), true);
  t.mock.timers.tick(1000);
  t.mock.timers.tick(1000);
  assert.deepEqual(topics, ["stop", "stop"]);
});

test("an answer quotes the instruction only where words are shared", async () => {
  const reply = await (await armedHome()).go("go to the piano");
  assert.match(replyEvent(reply, true).text, /piano/);
  assert.doesNotMatch(replyEvent(reply, false).text, /piano/);
});

test("places that share a label can each be picked, and a large map offers its rooms", () => {
  const place = (id: string, isRoom = false) => [
    id,
    { id, type: isRoom ? id : "chair", isRoom, position: {} },
  ];
  const few = [place("Hall", true), place("a"), place("b")];
  assert.deepEqual(Object.fromEntries(placeChoices(new Map(few))), {
    Hall: "Hall",
    "chair [a]": "a",
    "chair [b]": "b",
  });
  const many = Array.from({ length: 300 }, (_, index) => place(`chair${index}`));
  assert.deepEqual([...placeChoices(new Map([...many, ...few])).keys()], ["Hall"]);
});
