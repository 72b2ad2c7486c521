// The built daemon, with the process that builds its tables frozen or killed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startDaemon } from "../../../daemon/app/daemon.ts";
import { RecordedAssessor } from "../../../daemon/app/virtual-daemon.ts";
import type { Reply } from "../../../daemon/core/messages/replies.ts";
import { hall } from "../../support/hall.ts";
import { keepOut, READINGS } from "../../support/home.ts";
import { eventually } from "../../support/motion-process-rig.ts";

const START = { x: 0, y: 0, heading: 0 };

async function site(t) {
  const made = await hall(t, { board: true });
  const setOff = async () => {
    await made.api.call("stop", { detail: "The test starts again." });
    await eventually("rest", async () => (await made.status()).speedMps === 0);
    made.board.firmware.pose = { ...START };
    return made.setOff(START);
  };
  /** Gives the frozen builder, and the save that waits for it. */
  const saveSlowly = async (save) => {
    const saving = Promise.resolve(save()).catch((error) => error);
    return { saving, builder: await made.freezeBuilder() };
  };
  const travelM = async (ms: number) => {
    const from = made.board.pose();
    await sleep(ms);
    return Math.hypot(made.board.pose().x - from.x, made.board.pose().y - from.y);
  };
  return { ...made, setOff, saveSlowly, travelM };
}

test("every kind of save binds the trip before its tables are built, and only if it is in the way", async (t) => {
  const { ways, setOff, saveSlowly, travelM, status, undo, log, board } = await site(t);
  for (const [name, { save }] of Object.entries(ways)) {
    await t.test(name, async () => {
      const id = await setOff();
      const saveAt = async (x: number, y: number) => {
        const { mapId } = await status();
        return saveSlowly(() => save(x, y, mapId));
      };
      const aside = await saveAt(5, 2.5);
      await eventually("it to drive on", async () => (await travelM(300)) > 0.03);
      await Promise.all([undo(), aside.saving]);
      assert.deepEqual(await log("--type", "stop").then((rows) => rows.filter((row) => row.id === id)), []);

      const ahead = await saveAt(6, 0);
      await eventually("it to stand still", async () => (await travelM(500)) < 0.001);
      assert.equal((await status()).mapUpdate.stage, "measuring");
      assert.ok(board.pose().x < 5.5);
      await Promise.all([undo(), ahead.saving]);
    });
  }
});

test("no trip starts on an older map than the saved one", async (t) => {
  const { api, ways, setOff, saveSlowly, travelM, status, go, cli, reload, writeMap, zone, configure, undo } =
    await site(t);
  const idle = async () => {
    await setOff();
    await api.call("cancel", {});
  };

  await t.test("an instruction waits for the tables, and then goes round", async () => {
    await idle();
    const { builder } = await saveSlowly(() => ways["an edited map, a wall"].save(3, 0));
    const reply = go("desk");
    assert.ok((await travelM(700)) < 0.01);
    assert.match((await cli("status")).stdout, /new trips wait/);
    process.kill(builder, "SIGCONT");
    assert.ok((await reply).proposal.route.some(({ y }) => Math.abs(y) > 1));
    await undo();
  });

  await t.test("an approval is void, and a halt does not wait", async () => {
    await idle();
    const { id } = await api.call("ask", { text: "go to the desk" });
    const { builder } = await saveSlowly(() => ways["`policy.zones`"].save(3, 0));
    const approval = api.call("approve", { id });
    assert.ok((await travelM(700)) < 0.01);
    assert.equal((await api.call("ask", { text: "that will do" })).outcome, "stopped");
    process.kill(builder, "SIGCONT");
    assert.equal((await approval).outcome, "refused");
    await undo();
  });

  await t.test("a killed rebuild holds the queue, refuses trips and says so, until a reload", async () => {
    const id = await setOff();
    await go("sofa");
    const { builder, saving } = await saveSlowly(() => ways["an edited map, a wall"].save(7, 2.5));
    process.kill(builder, "SIGKILL");
    assert.match((await saving).message, /SIGKILL/);
    assert.match((await cli("status")).stdout, /No trip can start.*SIGKILL.*surefoot reload/);
    await api.call("cancel", { id });
    assert.ok((await travelM(700)) < 0.02);
    assert.equal((await go("desk")).refusal.check, "saved-map");
    await reload();
    const isDone = ({ trip, stop }) => assert.equal(stop, null) ?? trip?.remaining[0] === "sofa";
    await eventually("the queued trip", async () => isDone(await status()));
    await undo();
  });

  for (const [config, error] of [
    [{ inputs: { bumper: {} } }, /needs a restart/],
    [{ polcy: {} }, /polcy/],
  ]) {
    await t.test(`a map still binds when its reload fails with "${error.source}"`, async () => {
      await setOff();
      writeMap({ zones: [zone(6, 0)] });
      configure(config);
      await assert.rejects(reload(), error);
      await eventually("it to stand still", async () => (await travelM(500)) < 0.001);
      assert.equal((await status()).stop.cause, "keep-out");
      await api.call("arm", { pose: START });
      assert.equal((await go("desk")).refusal.check, "saved-map");
      await undo();
    });
  }

  await t.test("a zone that leaves the policy no longer bars the way", async () => {
    await idle();
    configure({ policy: { zones: [keepOut("closed", 4, -4, 5, 18)] } });
    await reload();
    assert.equal((await go("desk")).refusal.check, "route");
    configure();
    await reload();
    assert.equal((await go("desk")).outcome, "started");
  });
});

test("the console's edit holds while it is still being written", async (t) => {
  const { api, ways, setOff, freezeWriter, travelM, status, go } = await site(t);
  await setOff();
  const saving = ways["the console, a zone"].save(4, 0, (await status()).mapId);
  const writer = await freezeWriter();
  let reply: Promise<Reply>;
  try {
    await eventually("it to stand still", async () => (await travelM(500)) < 0.001, 5);
    assert.ok((await api.call("arm", {})).armed);
    reply = go("desk");
    assert.ok((await travelM(700)) < 0.01);
    assert.equal((await status()).mapUpdate.stage, "saving");
  } finally {
    process.kill(writer, "SIGCONT");
  }
  assert.equal((await saving).trip, "stopped");
  assert.ok((await reply).proposal.route.some(({ y }) => Math.abs(y) > 1));
});

test("a map that is saved while the daemon starts is the one that it drives on", async (t) => {
  const { child, ended, configFile, writeMap, zone } = await hall(t);
  child.kill();
  await ended;
  const daemon = await startDaemon({
    configFile,
    log: () => {},
    // By now the map has been read, and nothing listens yet.
    startAssessor: () => writeMap({ zones: [zone(3, 0)] }) && new RecordedAssessor(READINGS),
  });
  try {
    await daemon.supervisor.arm();
    const { proposal } = await daemon.supervisor.ask({ text: "go to the desk" });
    assert.ok(proposal.route.some(({ y }) => Math.abs(y) > 1));
  } finally {
    await daemon.close();
  }
});
