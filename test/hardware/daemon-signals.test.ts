// The built daemon on a real pseudo-terminal. Each verdict rests on what the board received. The
// times are printed and not asserted: the budgets are tested on the virtual clock.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { isMoving } from "../support/board-emulator.ts";
import { installation } from "../support/built-daemon.ts";
import { atSpeed, eventually, ORIGIN, zeroAfter } from "../support/motion-process-rig.ts";

const TRIP = { text: "go to the fridge", approve: true };
const SIGNALS = ["SIGTERM", "SIGKILL", "SIGSTOP"] as const;

function readProcess(pid: string, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function motionPid(supervisorPid: number) {
  const pid = readdirSync("/proc").find(
    (each) =>
      readProcess(each, "status").includes(`\nPPid:\t${supervisorPid}\n`) &&
      readProcess(each, "cmdline").includes("motion/main.js"),
  );
  assert.ok(pid, "the supervisor has a motion process");
  return Number(pid);
}

function recovered(daemon) {
  return eventually("the daemon to recover", async () => {
    const { board, model, stopUnconfirmed } = await daemon.status();
    return board.ready && model.state === "ready" && !stopUnconfirmed;
  });
}

/**
 * Injects a fault in mid-trip, and checks for a zero, one stop in the journal, and no motion until
 * the next arming. `recover` undoes the fault, and may return a new daemon.
 */
async function drill(t, { board, log }, daemon, { inject, recover = () => {}, cause }) {
  const stopsBefore = (await log()).filter((row) => row.type === "stop").length;
  await daemon.api.call("arm", { pose: ORIGIN });
  const { outcome, answer } = await daemon.api.call("ask", TRIP);
  assert.equal(outcome, "started", answer);
  await atSpeed(board);
  assert.ok(isMoving(board.commands.at(-1)), "the robot is moving when the fault comes");
  const faultAtS = monotonicS();
  inject();
  const zero = await zeroAfter(board, faultAtS);
  t.diagnostic(`zero on the wire after ${Math.round((zero.atS - faultAtS) * 1000)} ms`);

  const next = (await recover()) ?? daemon;
  const newStops = async () => (await log()).filter((row) => row.type === "stop").slice(stopsBefore);
  await eventually("a stop in the journal", async () => (await newStops()).length > 0);
  await recovered(next);
  assert.equal((await next.api.call("ask", TRIP)).outcome, "refused");
  const heard = board.commands.length;
  await eventually("more commands", () => board.commands.length >= heard + 10);
  assert.deepEqual(board.commands.slice(board.commands.indexOf(zero)).filter(isMoving), []);

  const { state, stop } = await next.status();
  assert.equal(state, "disarmed");
  assert.match(stop.cause, cause);
  assert.deepEqual(
    (await newStops()).map((row) => row.cause),
    [stop.cause],
  );
  return next;
}

const signalTo = (pid: number, signal: string) => () => process.kill(pid, signal);

test("a signal to the supervisor in mid-trip", async (t) => {
  const site = await installation(t, { board: true });
  let daemon = await site.start();
  for (const [signal, cause] of [
    ["SIGSTOP", /^lease$/],
    ["SIGTERM", /^shutdown$/],
    ["SIGKILL", /^supervisor-process$/],
  ] as const) {
    await t.test(signal, async (subtest) => {
      const orphan = String(motionPid(daemon.child.pid));
      async function recover() {
        if (signal === "SIGSTOP") return void daemon.child.kill("SIGCONT");
        await daemon.ended;
        await eventually("motion to exit", () => readProcess(orphan, "cmdline") === "");
        return site.start();
      }
      const inject = signalTo(daemon.child.pid, signal);
      daemon = await drill(subtest, site, daemon, { inject, recover, cause });
    });
  }
});

test("a signal to motion, or a silent board, in mid-trip", async (t) => {
  const site = await installation(t, { board: true });
  const daemon = await site.start();
  for (const signal of SIGNALS) {
    await t.test(signal, async (subtest) => {
      const pid = motionPid(daemon.child.pid);
      const recover = async () => {
        await eventually("motion to end", () => readProcess(String(pid), "status") === "");
      };
      const cause = signal === "SIGTERM" ? /^shutdown$/ : /^motion-process$/;
      await drill(subtest, site, daemon, { inject: signalTo(pid, signal), recover, cause });
    });
  }
  await t.test("a silent board", async (subtest) => {
    const mute = (muted: boolean) => () => {
      site.board.firmware.mute = muted;
    };
    await drill(subtest, site, daemon, { inject: mute(true), recover: mute(false), cause: /^board$/ });
  });
});

test("a signal to the model in mid-trip stops nothing, and another model takes its place", async (t) => {
  const { board, log, start } = await installation(t, { board: true, model: true });
  const daemon = await start();
  for (const signal of SIGNALS) {
    await t.test(signal, async () => {
      const { pid } = (await daemon.status()).model;
      await daemon.api.call("arm", { pose: ORIGIN });
      const { id } = await daemon.api.call("ask", TRIP);
      await atSpeed(board);
      process.kill(pid, signal);
      assert.equal((await daemon.api.call("wait", { id })).outcome, "completed");
      await eventually(
        "another model",
        async () => ![pid, undefined].includes((await daemon.status()).model.pid),
      );
      assert.deepEqual(
        (await log()).filter((row) => row.type === "stop"),
        [],
      );
    });
  }
});
