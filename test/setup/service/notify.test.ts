import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Notifier } from "../../../daemon/app/notifier.ts";
import { monotonicS } from "../../../daemon/platform/clock.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { installation, scratchFolder, surefoot } from "../../support/built-daemon.ts";
import { virtualHome } from "../../support/home.ts";
import { eventually, ORIGIN } from "../../support/motion-process-rig.ts";
import { listenAsSystemd, needs } from "../../support/notify-socket.ts";

const skip = needs("systemd-notify --version");
const WATCHDOG_S = 0.6;

test("the daemon reports to a real notify socket", { skip }, async (t) => {
  const heard = await listenAsSystemd(t, WATCHDOG_S);
  const { board, configure, folder, start } = await installation(t, { board: true });

  await t.test("a daemon that cannot open its board never says that it is ready", async () => {
    const driver = { kind: "ros-arduino-bridge", port: join(folder, "absent") };
    assert.equal((await surefoot(["run", "--config", configure({ driver }, "unplugged.yaml")])).status, 1);
    assert.deepEqual([...heard("READY=1"), ...heard("WATCHDOG=1")], []);
  });

  const daemon = await start();
  await t.test("it says once that it is ready, then feeds the watchdog and shows its state", async () => {
    await eventually("three pulses", () => heard("WATCHDOG=1").length >= 3);
    assert.equal(heard("READY=1").length, 1);
    assert.ok(heard("STATUS=disarmed").length > 0);
    await daemon.api.call("arm", { pose: ORIGIN });
    await eventually("the new state", () => heard("STATUS=idle")[0]);
  });

  await t.test("a supervisor that answers does not feed it while motion cannot tick", async () => {
    const { pid } = daemon.child;
    const isMotion = (child) =>
      spawnSync("grep", ["-q", "motion/main", `/proc/${child}/cmdline`]).status === 0;
    const motion = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").find(isMotion);
    await board.unplug();
    process.kill(Number(motion), "SIGKILL");
    await eventually("the loss", async () => /motion process/.test((await daemon.status()).board.detail));
    const pulses = heard("WATCHDOG=1").length;
    await sleep(5 * WATCHDOG_S * 1000);
    assert.equal((await daemon.status()).state, "disarmed");
    assert.ok(heard("WATCHDOG=1").length <= pulses + 1, "only a pulse that was on its way may arrive");

    const repluggedAtS = monotonicS();
    await board.replug();
    await eventually("pulses again", () => heard("WATCHDOG=1", repluggedAtS).length >= 2, 60);
  });

  await t.test("its last word is that it is stopping", async () => {
    daemon.child.kill("SIGTERM");
    assert.equal((await daemon.ended).status, 0);
    const { atS } = await eventually("the farewell", () => heard("STOPPING=1")[0]);
    assert.deepEqual(heard("WATCHDOG=1", atS), []);
  });
});

test("a motion that answers messages but no longer ticks feeds no watchdog", { skip }, async (t) => {
  // A pulse is due at any newer tick, so only the lack of one can hold it back.
  const heard = await listenAsSystemd(t, 1e-6);
  const { daemon, motion } = virtualHome();
  let statuses = 0;
  motion.subscribe((event) => {
    if (event.type === "status") statuses += 1;
  });
  const pulsesDuring = async (act) => {
    motion.advance(1);
    motion.requestStop("This brings the status up to date.");
    await sleep(0);
    const [notifier, sinceS, statusesBefore] = [new Notifier(), monotonicS(), statuses];
    notifier.follow(daemon);
    await act();
    assert.ok(statuses > statusesBefore);
    await notifier.stopping();
    await eventually("the farewell", () => heard("STOPPING=1", sinceS)[0]);
    return heard("WATCHDOG=1", sinceS).length;
  };
  assert.equal(await pulsesDuring(() => daemon.supervisor.arm()), 0);
  assert.equal(await pulsesDuring(() => motion.advance(1)), 1);
});

test("a daemon that cannot reach systemd says so, and still works", { skip }, async (t) => {
  const { folder, start } = await installation(t);
  Object.assign(process.env, { NOTIFY_SOCKET: join(folder, "nobody"), WATCHDOG_USEC: "600000" });
  const daemon = await start();
  await eventually("the complaint", () => /Cannot notify systemd/.test(daemon.output.stderr));
  assert.ok((await daemon.api.call("arm", {})).armed);
});

test("each log line has a priority only where standard error is systemd's stream", (t) => {
  const file = join(scratchFolder(t), "stream");
  const script = `import { log } from ${JSON.stringify(packageFile("dist/daemon/platform/log.js"))};
    log("one\\ntwo", "critical");`;
  const logged = (streamOf) => {
    const fd = openSync(file, "w");
    const env = { JOURNAL_STREAM: streamOf(fstatSync(fd, { bigint: true })) };
    spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      env,
      stdio: ["ignore", "ignore", fd],
    });
    closeSync(fd);
    return readFileSync(file, "utf8");
  };
  assert.equal(
    logged(({ dev, ino }) => `${dev}:${ino}`),
    "<2>one\n<2>two\n",
  );
  assert.equal(
    logged(() => "8:1"),
    "one\ntwo\n",
  );
});
