// The built daemon and its real motion process, on a board emulator.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { RecordedAssessor } from "../../daemon/app/virtual-daemon.ts";
import { Sabotage } from "../../daemon/evaluation/drills/sabotage.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { LocalMapping } from "../../daemon/mapping/link.ts";
import { startMotionProcess } from "../../daemon/motion/process-link.ts";
import { monotonicS, systemClock } from "../../daemon/platform/clock.ts";
import { Supervisor } from "../../daemon/supervisor/supervisor.ts";
import { isMoving } from "../support/board-emulator.ts";
import { installation, scratchFolder, surefoot } from "../support/built-daemon.ts";
import { homeSite, READINGS } from "../support/home.ts";
import { atSpeed, eventually, ORIGIN, zeroAfter } from "../support/motion-process-rig.ts";

const TRIP = { text: "go to the desk", approve: true };

async function driving(t) {
  const site = await installation(t, { board: true });
  const daemon = await site.start();
  await daemon.api.call("arm", { pose: ORIGIN });
  const reply = await daemon.api.call("ask", { ...TRIP, requestId: "first" });
  assert.equal(reply.outcome, "started", reply.answer);
  await atSpeed(site.board);
  return { ...site, ...daemon, tripId: reply.id };
}

const movedSince = (board, atS) => board.commands.some((command) => command.atS > atS && isMoving(command));

/** Each breaks the journal of a running daemon, and returns what mends it. */
const JOURNAL_FAULTS = {
  "a locked database": async ({ folder }) => {
    const intruder = new Sqlite(join(folder, "state/journal.sqlite"));
    intruder.exec("BEGIN IMMEDIATE");
    return () => intruder.close();
  },
  // A limit on file size fails writes as a full disk does, and needs no privilege.
  "a full disk": async ({ child }) => {
    const limit = (size) => promisify(execFile)("prlimit", [`--pid=${child.pid}`, `--fsize=${size}:`]);
    await limit(1);
    return () => limit("unlimited");
  },
};

for (const [name, plant] of Object.entries(JOURNAL_FAULTS)) {
  test(`${name} ends in a zero, no motion until arm, and a stop event once it can be written`, async (t) => {
    const rig = await driving(t);
    const { board, api, cli, log, status } = rig;
    const mend = await plant(rig);
    await eventually("the stop", async () => (await status()).state === "disarmed");
    const zero = await zeroAfter(board, monotonicS());
    assert.equal((await api.call("arm", {})).refusal.check, "journal");
    assert.equal((await api.call("ask", TRIP)).refusal.check, "journal");
    assert.equal((await cli("stop")).status, 0);

    await mend();
    await eventually("the journal to catch up", async () => (await status()).journalProblem === null);
    const stops = await log("--type", "stop");
    assert.deepEqual(
      stops.map((row) => [row.cause, row.id]),
      [
        ["journal", rig.tripId],
        ["operator", null],
      ],
    );
    assert.equal((await api.call("ask", TRIP)).refusal.check, "armed");
    assert.equal(movedSince(board, zero.atS), false);
    await api.call("arm", {});
    await api.call("ask", TRIP);
    await eventually("a new trip", () => movedSince(board, zero.atS));
  });
}

test("a second daemon on the same state folder or port exits, and the trip goes on", async (t) => {
  const { board, configFile, configure, status, tripId } = await driving(t);
  const fromS = monotonicS();
  const samePort = configure({ state_dir: "other", model: { file: "absent.gguf" } }, "other.yaml");
  const [first, second] = await Promise.all(
    [configFile, samePort].map((file) => surefoot(["run", "--config", file])),
  );
  assert.deepEqual([first.status, second.status], [1, 1]);
  assert.match(first.stderr, /Another daemon.*state folder/);
  assert.ok(second.stderr.includes(board.path), second.stderr);
  const { state, trip } = await status();
  assert.deepEqual([state, trip.id], ["moving", tripId]);
  // The running daemon sends no zero in mid-trip, so any would be the newcomer's.
  assert.deepEqual(
    board.commands.filter((command) => command.atS > fromS && !isMoving(command)),
    [],
  );
});

test("after a kill in mid-trip it restarts disarmed, with the cause, no pose, and the request spent", async (t) => {
  const { board, child, ended, start, log, cli, tripId } = await driving(t);
  child.kill("SIGKILL");
  await ended;
  const stoppedAtS = monotonicS();
  assert.equal(isMoving(board.commands.at(-1)), false);
  assert.equal((await cli("status")).status, 1);

  const { api } = await start();
  assert.match((await cli("status")).stdout, /disarmed.*supervisor-process.*arm --at.*surefoot resume/s);
  assert.deepEqual(
    (await log("--id", tripId)).slice(-3).map((row) => row.cause ?? row.outcome ?? row.kind),
    ["supervisor-process", "interrupted", "stopped"],
  );
  assert.equal((await api.call("arm", {})).armed, false);
  await api.call("arm", { pose: board.pose() });
  assert.equal((await cli("ask", TRIP.text, "--yes", "--wait", "--request-id", "first")).status, 1);
  assert.equal(movedSince(board, stoppedAtS), false);
});

test("a pause of the supervisor in planning does not make motion's report look stale", async (t) => {
  const site = homeSite();
  const stopSocketPath = join(scratchFolder(t), "stop.sock");
  const motion = await startMotionProcess({ ...site.config, stopSocketPath });
  t.after(() => motion.close());
  const sabotage = new Sabotage();
  sabotage.distortProposal = (proposal) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
    return proposal;
  };
  const supervisor = new Supervisor({
    site,
    motion,
    clock: systemClock,
    assessor: new RecordedAssessor(READINGS),
    journal: openJournal(":memory:"),
    newId: randomUUID,
    version: "test",
    gate: sabotage.gate,
    planner: sabotage.planner,
    timeSource: { bootId: "boot", isTrusted: () => true },
    unattended: sabotage.unattended,
    mapping: new LocalMapping(""),
  });
  await eventually("an arming", async () => (await supervisor.arm()).armed);
  const reply = await supervisor.ask(TRIP);
  assert.equal(reply.outcome, "started", reply.answer);
});

test("a port that cannot be opened is named, and nothing is simulated in its place", async (t) => {
  const driver = { kind: "ros-arduino-bridge", port: "no-such-port" };
  const { cli } = await installation(t, { config: { driver, model: { file: "absent.gguf" } } });
  const { status, stderr } = await cli("run");
  assert.equal(status, 1);
  assert.match(stderr, /no-such-port/);
});
