// The installed service under a real systemd, booted in namespaces of its own: npm run test:systemd
// It needs root, so `npm test` leaves it out. It changes no service or user of this machine.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { monotonicS } from "../../../daemon/platform/clock.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { EMULATED_ROBOT, isMoving, startBoardEmulator } from "../../support/board-emulator.ts";
import { scratchFolder } from "../../support/built-daemon.ts";
import { HOME, positionOf } from "../../support/home.ts";
import { atSpeed, eventually, zeroAfter } from "../../support/motion-process-rig.ts";
import { migratingRelease, run, succeeds, unpackedBundle } from "../../support/releases.ts";

const NAMESPACES = "--pid --fork --kill-child --mount --net --uts --ipc --cgroup";

async function boot(t) {
  const hierarchy = / (\S+) cgroup2 /.exec(readFileSync("/proc/mounts", "utf8"))[1];
  const own = /^0::(.*)/m.exec(readFileSync("/proc/self/cgroup", "utf8"))[1];
  const cgroup = mkdtempSync(join(hierarchy, own, "surefoot-test-"));
  t.after(async () => {
    child.kill("SIGKILL");
    const remove = async () => (await run("find", [cgroup, "-depth", "-type", "d", "-delete"])).status === 0;
    await eventually("its processes to end", remove);
  });
  const root = join(scratchFolder(t), "root");
  mkdirSync(root);
  const script = `echo $$ >"$0/cgroup.procs" && exec unshare ${NAMESPACES} sh "$@"`;
  const child = spawn("sh", ["-c", script, cgroup, packageFile("test/service/boot.sh"), root], {
    stdio: ["ignore", "inherit", "inherit"],
  });
  const childrenOf = (parent) => readFileSync(`/proc/${parent}/task/${parent}/children`, "utf8").trim();
  const pid = await eventually("the first process", async () => {
    const first = Number(childrenOf(child.pid));
    return first && readFileSync(`/proc/${first}/comm`, "utf8") === "systemd\n" && first;
  });
  const env = { PATH: "/usr/local/bin:/usr/bin:/usr/sbin" };
  const inside = (line: string) => run("nsenter", ["--all", `--target=${pid}`, "sh", "-c", line], { env });
  await eventually("systemd", async () => (await inside("systemctl start systemd-journald")).status === 0);
  return { root, inside };
}

test("the service runs under systemd, on a machine with no network and no Node", async (t) => {
  assert.equal(process.getuid(), 0, "Run this as root.");
  const { root, inside } = await boot(t);
  const board = await startBoardEmulator();
  t.after(() => board.close());
  const shell = async (line: string) => (await succeeds(inside(line))).trim();
  const property = (name: string) => shell(`systemctl show --value --property=${name} surefoot`);
  const state = async () => JSON.parse(await shell("surefoot status --json")).state;
  const first = await unpackedBundle(root);
  const port = realpathSync(board.path);

  async function setOff(text: string) {
    const { x, y, heading } = board.pose();
    await shell(`surefoot arm --at ${x},${y},${heading} && surefoot ask "${text}" --yes`);
    await atSpeed(board);
  }

  async function restarted(earlierPid: string) {
    const isBack = async () =>
      (await property("MainPID")) !== earlierPid && (await property("SubState")) === "running";
    await eventually("a restart", isBack, 120);
    assert.equal(await state(), "disarmed");
  }

  await t.test("the manual's first steps work, as root and before there is a service", async () => {
    assert.match(await shell(`/${basename(first)}/surefoot install`), /Write \/etc\/surefoot\/surefoot.yaml/);
    const robot = Object.entries(EMULATED_ROBOT).map(([key, value]) => `robot.${key}=${value}`);
    const places = "--config /etc/surefoot/surefoot.yaml --state-dir /var/lib/surefoot";
    await shell(`surefoot init ${places} --driver ros-arduino-bridge --port ${port} ${robot.join(" ")}`);
    await shell("surefoot doctor");
    writeFileSync(join(root, "etc/surefoot/maps/map.json"), JSON.stringify(HOME));
    // As `sudo surefoot jog` leaves it.
    await shell("touch /var/lib/surefoot/journal.sqlite /var/lib/surefoot/daemon.lock");
  });

  await t.test("a port that was not given to it cannot be opened, and install says so", async () => {
    const { status, stderr } = await inside("surefoot install");
    assert.equal(status, 1);
    assert.match(stderr, /did not start[\s\S]*[Pp]ermission denied/);
  });

  await t.test("once install returns, it is ready, as its own user and inside the sandbox", async () => {
    // As the udev rule does for a real port.
    chownSync(port, 0, Number(await shell("id -g surefoot")));
    await shell(`chmod 660 ${port} && surefoot install`);
    assert.equal(await state(), "disarmed");
    const status = await shell(`cat /proc/${await property("MainPID")}/status`);
    for (const line of [/^Uid:\s+[1-9]/m, /^Seccomp:\s+2/m, /^CapBnd:\s+0+$/m]) assert.match(status, line);
  });

  await t.test("a member of its group drives the robot", async () => {
    const member = "setpriv --reuid=1000 --regid=1000 --groups=$(id -g surefoot) surefoot";
    await shell(`${member} arm --at 0,0,0 && ${member} ask "go to the sofa" --yes --wait && ${member} log`);
    const [pose, sofa] = [board.pose(), positionOf("sofa")];
    assert.ok(Math.hypot(pose.x - sofa.x, pose.y - sofa.y) <= 0.7);
    await shell("systemctl reload surefoot");
  });

  await t.test(
    "a member of its group pairs, and the console saves the map but cannot touch the config",
    async () => {
      const member = "setpriv --reuid=1000 --regid=1000 --groups=$(id -g surefoot)";
      const { url, token } = JSON.parse(await shell(`${member} surefoot pair ann --role operator --json`));
      const script = `const headers = { authorization: "Bearer ${token}" };
      const { id } = await (await fetch("${url}v1/map", { headers })).json();
      const body = JSON.stringify({ baseMapId: id, edits: [{ op: "add-alias", id: "sofa", text: "nap spot" }] });
      console.log(await (await fetch("${url}v1/map", { method: "PUT", headers, body })).text());`;
      const saved = await shell(`/opt/surefoot/current/runtime/node --input-type=module -e '${script}'`);
      assert.match(readFileSync(join(root, "etc/surefoot/maps/map.json"), "utf8"), /nap spot/, saved);

      assert.match((await inside(`${member} cat /var/lib/surefoot/token`)).stderr, /Permission denied/);
      assert.doesNotMatch(await shell("journalctl -u surefoot"), /token=/);
      const asDaemon = `nsenter --mount --target=${await property("MainPID")} setpriv --reuid=surefoot`;
      const replace = "mv -f /etc/surefoot/surefoot.yaml /etc/surefoot/moved.yaml";
      assert.match((await inside(`${asDaemon} ${replace}`)).stderr, /Read-only file system/);
    },
  );

  await t.test("when all its processes die in mid-trip, the board gets a zero and it restarts", async () => {
    await setOff("go to the fridge");
    const pid = await property("MainPID");
    // Frozen first, so that neither process can stop the robot for the other.
    await shell("systemctl kill --signal=STOP surefoot");
    const frozenAtS = monotonicS();
    assert.ok(isMoving(board.commands.at(-1)));
    await shell("systemctl kill --signal=KILL surefoot");
    const zero = await zeroAfter(board, frozenAtS);
    assert.notEqual(await property("SubState"), "running", `the zero at ${zero.atS} came from a new daemon`);
    await restarted(pid);
  });

  await t.test("the watchdog replaces a frozen supervisor, and has left healthy ones alone", async () => {
    assert.doesNotMatch(await shell("journalctl -u surefoot"), /Watchdog timeout/);
    const pid = await property("MainPID");
    await shell(`kill -STOP ${pid}`);
    await restarted(pid);
    assert.match(await shell("journalctl -u surefoot"), /Watchdog timeout/);
  });

  await t.test(
    "an upgrade in mid-trip stops the robot, and can be rolled back after a migration",
    async () => {
      await migratingRelease(first, join(root, "second"));
      await setOff("go to the fridge");
      await shell("/second/surefoot install");
      assert.equal(await state(), "disarmed");
      assert.match(await shell("surefoot install --rollback"), /newer one is kept/);
      assert.match(await shell("surefoot log"), /go to the sofa/);
      assert.ok(existsSync(join(root, "opt/surefoot/previous")));
    },
  );

  await t.test("a stop of the service in mid-trip is orderly, and logged as a warning", async () => {
    await setOff("go to the desk");
    await shell("systemctl stop surefoot");
    assert.ok(!isMoving(board.commands.at(-1)));
    assert.equal(await property("Result"), "success");
    assert.match(await shell("journalctl -t surefoot -p warning..warning -o cat"), /^Stopped \(shutdown\)/m);
  });
});
