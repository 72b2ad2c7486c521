import assert from "node:assert/strict";
import { test } from "node:test";
import { isStopCommand } from "../../../daemon/core/risk/stop-command.ts";

test("stop, said as a command of its own, needs no model", () => {
  const commands = [
    "stop",
    "STOP!!",
    "ｓｔｏｐ",
    "please stop now",
    "Halt.",
    "whoa whoa, stop right there",
    "don’t move",
  ];
  for (const text of [...commands, "emergency stop", "stop ".repeat(600)])
    assert.ok(isStopCommand(text), text);
});

test("a trip with the word in it is no stop", () => {
  for (const text of [
    "stop by the desk",
    "don't stop",
    "go to the bus stop",
    "wait by the door",
    "",
    "please",
  ]) {
    assert.ok(!isStopCommand(text), text);
  }
});
