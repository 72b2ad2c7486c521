import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { openJournal } from "../../daemon/journal/journal.ts";
import { readJournal } from "../../daemon/journal/reader.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { armedHome, CONFIG, HOME, virtualHome } from "../support/home.ts";
import { seededRandom } from "../support/virtual-rig.ts";

const KILLS = 200;

/** Gives the ids of the trips that turned a wheel before the kill. */
async function driveAndKill(setupFile: string, afterFirstTrip: boolean, delayMs: number) {
  const script = packageFile("test/support/driving-forever.mjs");
  const child = spawn(process.execPath, [script, setupFile], { stdio: ["ignore", "pipe", "inherit"] });
  const ids = () => output.split("\n").slice(1, -1);
  let output = "";
  let doomed = false;
  child.stdout.on("data", (text) => {
    output += text;
    if (doomed || (afterFirstTrip && ids().length === 0)) return;
    doomed = true;
    setTimeout(() => child.kill("SIGKILL"), delayMs);
  });
  assert.deepEqual(await once(child, "close"), [null, "SIGKILL"]);
  return ids();
}

test(`${KILLS} kills at random moments leave a journal that opens, with a permit for every trip that moved`, async (t) => {
  const folder = scratchFolder(t);
  const [file, setupFile] = [join(folder, "journal.sqlite"), join(folder, "setup.json")];
  const home = await armedHome();
  await home.go("go to the sofa");
  const [{ assessment }] = home.rows("proposal");
  writeFileSync(setupFile, JSON.stringify({ file, config: CONFIG, map: HOME, assessment }));

  const random = seededRandom(200);
  const moved = [];
  for (let kill = 0; kill < KILLS; kill++) {
    // Every fourth kill is aimed at the opening and the recovery from the last one.
    const ids = await driveAndKill(setupFile, kill % 4 !== 1, random(0, 30));
    const journal = readJournal(file);
    for (const id of ids) {
      const types = [...journal.rows({ id })].map((row) => row.type);
      assert.deepEqual(
        types.slice(0, 4),
        ["instruction", "proposal", "approval", "permit"],
        `kill ${kill}, trip ${id}`,
      );
    }
    journal.close();
    moved.push(...ids);
  }

  const { rows, journal } = virtualHome({ journal: openJournal(file) });
  const idsOf = (type) => rows(type).map((row) => row.id);
  assert.ok(moved.length >= 0.75 * KILLS);
  const permitted = new Set(idsOf("permit"));
  assert.deepEqual(
    moved.filter((id) => !permitted.has(id)),
    [],
  );
  assert.deepEqual(idsOf("trip-ended"), idsOf("permit"));
  journal.close();
  assert.equal(new Sqlite(file).pragma("integrity_check", { simple: true }), "ok");
  t.diagnostic(`${moved.length} trips moved`);
});
