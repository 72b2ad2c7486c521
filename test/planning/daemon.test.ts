// The built daemon, with the processes that do its slow work frozen or killed in mid-trip.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hall } from "../support/hall.ts";
import { eventually } from "../support/motion-process-rig.ts";

test("a trip goes on while a plan, a query or a read of the map takes for ever, or its process dies", async (t) => {
  const { api, status, setOff, go, running, reload, writeMap, zone } = await hall(t);
  await setOff();
  async function drivesOn(): Promise<void> {
    const fromX = (await status()).pose.x;
    await eventually("it to drive on", async () => {
      const { stop, pose } = await status();
      assert.equal(stop, null);
      return pose.x > fromX + 0.3;
    });
  }
  function freeze(name: string): number {
    const [pid] = running(name);
    process.kill(pid, "SIGSTOP");
    return pid;
  }

  await t.test("the planner", async () => {
    const pid = freeze("the planning process");
    const reply = go("sofa");
    await drivesOn().finally(() => process.kill(pid, "SIGKILL"));
    assert.match((await reply).answer, /The planning process ended \(SIGKILL\)\. Ask again/);
    assert.equal((await go("sofa")).outcome, "queued");
  });

  await t.test("a query", async () => {
    await api.call("log", {});
    const pid = freeze("reads the journal");
    const summary = api.call("summary", {}).catch((error) => error);
    await drivesOn().finally(() => process.kill(pid, "SIGKILL"));
    assert.match((await summary).message, /reads the journal ended/);
    assert.equal((await api.call("summary", {})).instructions, 3);
  });

  await t.test("but a save that cannot be read holds it, and nothing starts until a reload", async () => {
    const pid = freeze("reads the map");
    writeMap({ zones: [zone(11, 0)] });
    const reloading = reload().catch((error) => error);
    const isHeld = ({ speedMps, mapUpdate }) => speedMps === 0 && mapUpdate.stage === "reading";
    await eventually("it to wait", async () => isHeld(await status())).finally(() =>
      process.kill(pid, "SIGKILL"),
    );
    assert.match((await reloading).message, /reads the map ended/);
    assert.equal((await go("sofa")).refusal.check, "saved-map");
    assert.deepEqual((await reload()).changed, ["map"]);
  });
});
