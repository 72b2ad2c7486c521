import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { commandOf, remedyOf } from "../../daemon/core/contract/remedy.ts";
import { GUARD_CHECKS } from "../../daemon/core/control/guard/guard-checks.ts";
import { GATE_CHECKS } from "../../daemon/core/gate/checks.ts";
import { explain } from "../../daemon/journal/explain.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { ANA, BEN, household } from "./household.ts";

test("each check's action is the command in its remedy, and its advice names none", () => {
  for (const check of [...GATE_CHECKS, ...GUARD_CHECKS]) {
    const { remedy, action, advice } = remedyOf(check);
    assert.deepEqual(remedy.match(/`surefoot .*?`/g) ?? [], action ? [commandOf(action)] : [], check.name);
    assert.doesNotMatch(advice, /surefoot/, check.name);
  }
});

test("what refuses and stops names a command only through an action", () => {
  const folders = ["core/gate", "core/control", "core/decision", "motion", "lidar", "planning", "supervisor"];
  const files = folders.flatMap((folder) =>
    readdirSync(packageFile(`daemon/${folder}`), { recursive: true }).map(
      (name) => `daemon/${folder}/${name}`,
    ),
  );
  const naming = files.filter(
    (file) => file.endsWith(".ts") && /`surefoot /.test(readFileSync(packageFile(file), "utf8")),
  );
  assert.deepEqual(naming, []);
});

test("after a stop, the steps to go on are data, beside the terminal's words", async () => {
  const { supervisor, motion, send, journal } = await household();
  const { id } = await send(ANA, "go to the desk");
  const queued = await send(ANA, "go to the sofa");
  motion.advance(1);
  supervisor.stop("a test");
  motion.advance(2);
  const { stop, recovery, recoverySteps } = supervisor.status(ANA);
  assert.deepEqual([stop.action, (await supervisor.ending(id)).stop.action], ["arm", "arm"]);
  assert.deepEqual(recovery, [
    "Run `surefoot arm` when the robot may move again.",
    "To go on to desk, run `surefoot resume`.",
    `If the queued trip ${queued.id} is still wanted, run \`surefoot confirm ${queued.id}\`.`,
  ]);
  assert.deepEqual(
    recoverySteps.map(({ action, id }) => [action, id]),
    [
      ["arm", undefined],
      ["resume", undefined],
      ["confirm", queued.id],
    ],
  );
  const { lines, plainLines } = explain(journal, id);
  assert.match(lines.join(), /surefoot arm/);
  assert.doesNotMatch(plainLines.join(), /surefoot/);

  const { answer, refusal } = await send(BEN, "go to the sofa");
  assert.match(answer, /`surefoot arm`/);
  assert.deepEqual([refusal.action, refusal.advice], ["arm", "Give the instruction again once it is armed."]);
});

test("a refusal that reaches its requester as a notice has its action, also after a restart", async () => {
  const { supervisor, offer, journal } = await household();
  const { id } = await offer(ANA, "go to the sofa");
  supervisor.setPluggedIn(true);
  await supervisor.approve(id);
  const restarted = await household({ journal });
  for (const each of [supervisor, restarted.supervisor]) {
    const { text, plainText, action } = each.status(ANA).notices.find(({ kind }) => kind === "not-driven");
    assert.match(text, /`surefoot charger unplugged`/);
    assert.deepEqual([plainText, action], ["The robot is plugged in. Unplug it.", "mark-unplugged"]);
  }
});
