import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { COMMANDS } from "../../daemon/cli/table.ts";
import { openStopMark } from "../../daemon/motion/stop-mark.ts";
import { installation, parseLines, startSurefoot, surefoot } from "../support/built-daemon.ts";
import { HOME, HOME_FILE } from "../support/home.ts";
import { eventually } from "../support/motion-process-rig.ts";

test("every command has help, with an example of itself", async () => {
  const overview = await surefoot(["--help"]);
  for (const name of Object.keys(COMMANDS)) {
    const { status, stdout } = await surefoot([...name.split(" "), "--help"]);
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`^Example: .*surefoot ${name}`, "m"));
    assert.ok(overview.stdout.includes(name));
  }
});

test("bad usage and bad files exit with 2, name the cause, and leave standard output empty", async (t) => {
  const { configFile, configure, write } = await installation(t);
  const cases = [
    [["fly"], /no command "fly"/],
    [["ask"], /Expected TEXT/],
    [["status", "--jsno"], /--jsno/],
    [["arm", "--at", "1,2", "--config", configFile], /X,Y,HEADING/],
    [["arm", "--at", "-1,2,90", "--config", configFile], /radians/],
    [["assess", "go", "--map", HOME_FILE, "--start", "1,"], /X,Y/],
    [["run", "--config", configure({ polcy: {} }, "bad.yaml")], /polcy: unknown key/],
    [
      ["map", "check", write("walls.json", JSON.stringify({ ...HOME, floor_plan: "map.yaml" })), "--json"],
      /floor_plan/,
    ],
  ];
  for (const [args, cause] of cases) {
    const { status, stdout, stderr } = await surefoot(args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, cause);
  }
});

test("the commands, against one running daemon", async (t) => {
  const { cli, start, configure, configFile, log } = await installation(t);
  const { child, ended, status } = await start();
  const json = async (...args) => JSON.parse((await cli(...args, "--json")).stdout);
  await cli("arm");

  await t.test("ask exits by its decision, and waits for an approval", async () => {
    assert.equal((await cli("ask", "go to the bed")).status, 3);
    assert.equal((await cli("ask", "go", "to", "the", "piano")).status, 4);
    const { proposal } = await json("ask", "go to the coat rack");
    assert.equal((await status()).state, "idle");
    assert.equal((await cli("approve", proposal.id, "--wait")).status, 0);
    assert.equal((await cli("approve", proposal.id)).status, 4);
    assert.match(
      (await cli("explain", proposal.id)).stdout,
      /^Authorised.*completed.*Checks passed: well-formed/s,
    );
  });

  await t.test("a closed place stops the trip, and the one who waits is told why", async () => {
    const asking = cli("ask", "go to the desk", "--yes", "--wait");
    await eventually("the trip", async () => (await status()).state === "moving");
    assert.equal((await json("place", "study", "unavailable")).trip, "stopped");
    const { status: exit, stdout } = await asking;
    assert.equal(exit, 1);
    assert.match(stdout, /Stopped before reaching desk \(available-place\)/);
  });

  await t.test("a bad reload keeps the old policy, and stop works all the same", async () => {
    const { configId } = await status();
    configure({ policy: { max_sped_mps: 0.1 } });
    assert.equal((await cli("reload")).status, 2);
    assert.equal((await cli("stop")).status, 0);
    assert.equal((await status()).configId, configId);
    configure({ policy: { max_speed_mps: 0.1 } });
    child.kill("SIGHUP");
    await eventually("the reload", async () => (await status()).configId !== configId);
  });

  await t.test("what a user typed stays text in a terminal, and intact in JSON", async () => {
    const text = "=cmd\x1b[2J\x9b\nforged line \u202e'); DROP TABLE entries; --";
    await cli("ask", text);
    for (const format of [[], ["--json"], ["--csv"]]) {
      const { stdout } = await cli("log", "--type", "instruction", "--last", "1", ...format);
      assert.deepEqual(
        [stdout.includes("\x1b"), stdout.includes("\x9b"), /^forged/m.test(stdout)],
        [false, false, false],
      );
      assert.match(stdout, /forged/);
    }
    assert.equal((await log("--type", "instruction")).at(-1).text, text);
  });

  await t.test("SIGTERM ends it with status 0, and the journal can still be read", async () => {
    await cli("arm");
    child.kill("SIGTERM");
    assert.equal((await ended).status, 0);
    assert.equal(
      parseLines((await surefoot(["log", "--json", "--config", configFile])).stdout).at(-1).cause,
      "shutdown",
    );
  });
});

test("feed keeps a required input fresh, and a pressed switch stops the robot", async (t) => {
  const { cli, start, configFile } = await installation(t, { config: { inputs: { emergency_stop: {} } } });
  const { api, status } = await start();
  assert.match((await cli("arm")).stderr, /emergency.stop/i);
  assert.match(
    (await cli("feed", '{"source": "bumper", "pressed": false}')).stderr,
    /does not list "bumper"/,
  );

  const feed = startSurefoot(["feed", "--config", configFile]);
  let pressed = false;
  const sensor = setInterval(
    () => feed.child.stdin.write(`${JSON.stringify({ source: "emergency_stop", pressed })}\n`),
    40,
  );
  t.after(() => clearInterval(sensor));
  await eventually("an arming", async () => (await api.call("arm", {})).armed);
  pressed = true;
  assert.match((await eventually("the stop", async () => (await status()).stop)).detail, /pressed/);
  feed.child.stdin.write('{"source": "emergency_stop", "pressed": "no"}\n');
  const { status: exit, stderr } = await feed.ended;
  assert.equal(exit, 2);
  assert.match(stderr, /Line \d+ is not valid:\s+pressed/);
});

test("a stop in any words reaches motion from the command line, with the supervisor frozen", async (t) => {
  const { start, cli } = await installation(t);
  const { child, status } = await start();
  for (const words of [["ask", "Stop the robot!"], ["stop", "the", "robot"], ["HALT"], ["pause"]]) {
    await eventually("an arming", async () => (await cli("arm")).status === 0);
    child.kill("SIGSTOP");
    const run = await cli(...words);
    child.kill("SIGCONT");
    assert.match(run.stdout, /^Stopped/, words.join(" "));
    await eventually("the stop", async () => (await status()).state === "disarmed");
  }
});

test("a pause holds a real daemon's trip, and a stop with no daemon is kept for the next start", async (t) => {
  const { start, cli, stateFolder } = await installation(t);
  const { child, status, api } = await start();
  await cli("arm");
  await api.call("go", { goals: [{ place: "fridge" }], approve: true });
  for (const [pause, goOn] of [
    [["pause"], ["continue"]],
    [
      ["ask", "hang on"],
      ["ask", "carry on"],
    ],
  ]) {
    assert.match((await cli(...pause)).stdout, /^Paused/);
    await eventually("a standstill", async () => (await status()).speedMps === 0);
    assert.match((await cli("status")).stdout, /is paused.*by local.*surefoot continue/s);
    assert.match((await cli(...goOn)).stdout, /pause is over/);
    await eventually("motion", async () => (await status()).speedMps !== 0);
    await api.call("pause", {});
  }
  child.kill("SIGTERM");
  await once(child, "exit");
  const mark = openStopMark(join(stateFolder, "stop.sock"));
  assert.equal(mark.isSet(), false);
  await cli("stop");
  assert.equal(mark.isSet(), true);
});

test("the prompt asks, takes a reply and an approval, and stops on a word", async (t) => {
  const { start, configFile } = await installation(t);
  const { status } = await start();
  const { child, output, ended } = startSurefoot(["prompt", "--config", configFile]);
  t.after(() => child.kill());
  child.stdin.write("/arm\ngo to the sofa\nn\ngo to the bed\nthe guest bedroom\ny\n");
  await eventually("the trip", () => output.stdout.includes("On its way"));
  assert.deepEqual((await status()).trip.remaining, ["guest_bed"]);
  child.stdin.end("stop\n");
  assert.match((await ended).stdout, /Not approved.*Stopped before reaching guest_bed/s);
  assert.equal((await status()).state, "disarmed");
});
