import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { connect } from "../../../daemon/api/socket/client.ts";
import { readJournal } from "../../../daemon/journal/reader.ts";
import { JOURNAL_FORMAT } from "../../../daemon/journal/schema.ts";
import { startBoardEmulator } from "../../support/board-emulator.ts";
import { scratchFolder, surefoot } from "../../support/built-daemon.ts";
import { positionOf } from "../../support/home.ts";
import { eventually } from "../../support/motion-process-rig.ts";
import { needs } from "../../support/notify-socket.ts";
import {
  alteredCopy,
  migratingRelease,
  run,
  succeeds,
  unpackedBundle,
  writeServiceConfig,
} from "../../support/releases.ts";

const skip = needs("systemd-analyze --version", "unshare --map-root-user --net ip link set lo up");
const OFFLINE = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "offline"];

test("a bundle is installed, driven, upgraded and rolled back with only loopback", { skip }, async (t) => {
  const board = await startBoardEmulator();
  const daemons = [];
  t.after(async () => {
    await Promise.all(daemons.map((daemon) => daemon.stop()));
    await board.close();
  });
  const folder = realpathSync(scratchFolder(t));
  const root = join(folder, "root");
  mkdirSync(join(root, "etc"), { recursive: true });
  const command = join(root, "usr/local/bin/surefoot");
  const journal = join(root, "var/lib/surefoot/journal.sqlite");
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const current = () => basename(realpathSync(join(root, "opt/surefoot/current")));
  // An empty home, so that no model is found in a cache.
  const env = { PATH: process.env.PATH, HOME: folder };
  const offline = (...args: string[]) => run("unshare", [...OFFLINE, ...args], { env });
  const install = (launcher: string, ...args: string[]) =>
    offline(launcher, "install", "--root", root, ...args);
  const driver = { kind: "ros-arduino-bridge", port: realpathSync(board.path) };

  async function startDaemon() {
    const args = [...OFFLINE, command, "run", "--config", join(root, "etc/surefoot/surefoot.yaml")];
    const child = spawn("unshare", args, { env, stdio: ["ignore", "ignore", "inherit"] });
    const ended = once(child, "close");
    const stop = () => child.kill() && ended;
    daemons.push({ stop });
    const reach = () => connect(join(root, "var/lib/surefoot/api.sock")).catch(() => undefined);
    const api = await eventually("the daemon's socket", reach, 90);
    return { api, stop, pid: child.pid };
  }

  const first = await unpackedBundle(folder);
  await t.test("the bundle has one build of llama.cpp, and no development tools", () => {
    assert.deepEqual(readdirSync(join(first, "node_modules/@node-llama-cpp")), [`linux-${process.arch}`]);
    for (const name of ["typescript", "tsx", "@biomejs"])
      assert.ok(!existsSync(join(first, "node_modules", name)));
  });

  await t.test("a damaged bundle is refused, by the name of the file", async () => {
    const change = (text) => `${text} `;
    const damaged = await alteredCopy(first, join(folder, "damaged"), "models/heads.json", change, {
      summed: false,
    });
    const { status, stderr } = await install(join(damaged, "surefoot"));
    assert.equal(status, 2);
    assert.match(stderr, /models\/heads.json fails its SHA-256 check/);
    assert.deepEqual(readdirSync(join(root, "opt/surefoot/releases")), []);
  });

  const enabled = () => readdirSync(join(root, "etc/systemd/system")).includes("multi-user.target.wants");
  await t.test("with no config, the program is installed and the service is not enabled", async () => {
    assert.match(await succeeds(install(join(first, "surefoot"))), /Write .*surefoot.yaml/);
    assert.match(read("etc/passwd"), /^surefoot:.*nologin$/m);
    assert.ok(!enabled());
    assert.match((await install(command, "--rollback")).stderr, /no earlier release/);
  });

  await t.test("a config that cannot work in the sandbox is refused, every key at once", async () => {
    writeServiceConfig(root, {
      state_dir: "state",
      map: "/home/pi/home.json",
      driver: { ...driver, port: "/dev/tty*" },
    });
    const { status, stderr } = await install(command);
    assert.equal(status, 2);
    assert.match(stderr, /state_dir: must be.*\n.*map: the service cannot see.*\n.*driver.port: must be/);
    assert.ok(!enabled());
  });

  const config = writeServiceConfig(root, { driver });
  const configText = readFileSync(config, "utf8");
  await t.test("with a config, the service is enabled and given its one port", async () => {
    await succeeds(install(command));
    assert.ok(enabled());
    const matches = [...read("etc/udev/rules.d/99-surefoot.rules").matchAll(/(?:KERNEL|SYMLINK)=="(.*?)"/g)];
    assert.deepEqual(
      matches.map((match) => `/dev/${match[1]}`),
      [driver.port, driver.port],
    );
  });

  await t.test("systemd accepts the installed unit, and rates its exposure at 3.0 or less", async () => {
    const analyze = (...args) => run("systemd-analyze", [...args, `--root=${root}`, "surefoot.service"]);
    await succeeds(analyze("security", "--offline=true", "--threshold=30"));
    // The targets that every service depends on, which a bare root lacks.
    mkdirSync(join(root, "usr/lib/systemd/system"), { recursive: true });
    await succeeds(run("cp", ["/lib/systemd/system/sysinit.target", join(root, "usr/lib/systemd/system")]));
    assert.deepEqual(await analyze("verify", "--recursive-errors=no"), { status: 0, stdout: "", stderr: "" });
  });

  await t.test("the installed program drives a board, on its own Node and model", async () => {
    const { api, stop, pid } = await startDaemon();
    await eventually("the model", async () => (await api.call("status", {})).ready, 150);
    const release = realpathSync(join(root, "opt/surefoot/current"));
    assert.equal(realpathSync(`/proc/${pid}/exe`), join(release, "runtime/node"));
    assert.equal((await api.call("status", {})).model.file, join(release, "models/reader.gguf"));
    assert.deepEqual(readFileSync(`/proc/${pid}/net/dev`, "utf8").match(/\w+(?=:)/g), ["lo"]);
    await succeeds(offline(command, "arm", "--at", "0,0,0", "--config", config));
    await succeeds(offline(command, "ask", "go to the sofa", "--yes", "--wait", "--config", config));
    const [pose, sofa] = [board.pose(), positionOf("sofa")];
    assert.ok(Math.hypot(pose.x - sofa.x, pose.y - sofa.y) <= 0.7);
    assert.match((await install(command)).stderr, /Another daemon is already running/);
    await stop();
  });

  const firstId = current();
  await t.test("an upgrade replays the corrections, keeps the config, and migrates the journal", async () => {
    const corrections = ["sofa", "piano"].map((words) => ({
      ...{ id: words, query: `go to the ${words}`, map: "", start: { x: 0, y: 0 }, at: "" },
      ...{ category: "correction", decision: "execute", ground_truth: ["sofa"] },
      saved: { place: "sofa", kind: "alias", words },
    }));
    writeFileSync(join(root, "var/lib/surefoot/corrections.jsonl"), JSON.stringify(corrections));
    const report = await succeeds(
      install(join(await migratingRelease(first, join(folder, "second")), "surefoot")),
    );
    assert.match(report, /^Corrections replayed: 2. Different: 1.\npiano {2}go to the piano/);
    rmSync(join(root, "var/lib/surefoot/corrections.jsonl"));
    assert.notEqual(current(), firstId);
    assert.equal(readFileSync(config, "utf8"), configText);
    const { stop } = await startDaemon();
    await succeeds(offline(command, "place", "desk", "unavailable", "--config", config));
    assert.match(await succeeds(offline(command, "log", "--config", config)), /go to the sofa/);
    await stop();
    assert.throws(() => readJournal(journal), /from a newer Surefoot/);
  });

  await t.test("a rollback that cannot bring the journal back changes nothing", async () => {
    const backup = `${journal}.format-${JOURNAL_FORMAT}`;
    renameSync(backup, `${backup}.away`);
    const { status, stderr } = await install(command, "--rollback");
    renameSync(`${backup}.away`, backup);
    assert.equal(status, 1);
    assert.ok(stderr.includes(`there is no ${backup}`), stderr);
    assert.notEqual(current(), firstId);
  });

  await t.test(
    "a rollback brings back program and journal, loses no entry and opens no closed place",
    async () => {
      const kept = /kept as (.*)\.$/m.exec(await succeeds(install(command, "--rollback")))[1];
      assert.equal(current(), firstId);
      const newer = new Sqlite(kept);
      assert.equal(
        newer.prepare("SELECT count(*) FROM entries WHERE type = 'availability'").pluck().get(),
        1,
      );
      newer.close();
      const { api, stop } = await startDaemon();
      assert.deepEqual((await api.call("status", {})).unavailable, ["desk"]);
      assert.match(await succeeds(offline(command, "log", "--config", config)), /go to the sofa/);
      await stop();
    },
  );

  await t.test("only the two newest releases are kept", async () => {
    const third = await alteredCopy(first, join(folder, "third"), "README.md", (text) => `${text}\n`);
    await succeeds(install(join(third, "surefoot")));
    assert.deepEqual(readdirSync(join(root, "opt/surefoot/releases")).sort(), [firstId, current()].sort());
  });
});

test("a bundle with no model is refused, and leaves nothing behind", async (t) => {
  const folder = scratchFolder(t);
  const args = ["--output", join(folder, "b.tar.gz"), "--model", join(folder, "absent.gguf")];
  const { status, stderr } = await surefoot(["bundle", ...args]);
  assert.equal(status, 1);
  assert.match(stderr, /absent.gguf is missing.*model pull/);
  assert.deepEqual(readdirSync(folder), []);
});
