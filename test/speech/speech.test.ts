import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { helpNeeded } from "../../daemon/api/mqtt/messages.ts";
import { speechConfigSchema } from "../../daemon/config/speech.ts";
import { isQuiet } from "../../daemon/speech/phrases.ts";
import { Speaker } from "../../daemon/speech/speaker.ts";
import { sayAloud } from "../../daemon/speech/voice.ts";
import { ANA, household, TRAY } from "../supervisor/household.ts";
import { installation, scratchFolder } from "../support/built-daemon.ts";
import { HOME_WALLS } from "../support/home.ts";
import { eventually, ORIGIN } from "../support/motion-process-rig.ts";

const MILK = "take the milk from the fridge to the sofa";
const NEVER = new AbortController().signal;
const read = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** A virtual robot at noon, whose voice is a real program that writes down what it is given. */
async function speaking(t, speech = {}, options = { config: TRAY }) {
  const home = await household(options);
  const file = join(scratchFolder(t), "said");
  const clock = { nowS: () => home.motion.nowS(), wallMs: () => new Date(2026, 0, 1, 12).getTime() };
  const config = speechConfigSchema.parse({ command: ["tee", "-a", file], ...speech });
  const warnings = [];
  const speaker = new Speaker(home.supervisor, config, clock, (line) => warnings.push(line));
  t.after(() => speaker.close());
  async function until(isSo) {
    assert.ok(home.motion.advanceUntil(() => isSo(home.supervisor.status()), 100));
    home.motion.advance(0.1);
    await new Promise(setImmediate);
    await eventually("silence", () => !speaker.isSpeaking);
  }
  return { ...home, warnings, until, said: () => read(file).split("\n").slice(0, -1) };
}

test("it says that it waits, and for whom, once at each stop; then that it is paused, and has stopped", async (t) => {
  const home = await speaking(t);
  // A name stays text, whatever a shell would make of it.
  const caller = { ...ANA, name: "Ana $(id) 'x" };
  await home.send(caller, MILK);
  await home.until(({ trip }) => trip.waiting);
  await home.until(({ trip }) => trip.waiting.leftS < 110);
  await home.supervisor.done();
  await home.until(({ trip }) => trip.waiting);
  home.supervisor.pause();
  await home.until(({ paused }) => paused);
  home.supervisor.stop("a test asked");
  await home.until(({ stop }) => stop);
  assert.deepEqual(home.said(), [
    `I am waiting here on an errand for ${caller.name}. Please load my tray, and then press Done.`,
    `I have a delivery from ${caller.name}. Please take it from my tray, and then press Done.`,
    "I am paused.",
    "I have stopped.",
  ]);
});

test("it says who a message is for, and the message, unless names are to stay unspoken", async (t) => {
  for (const [speech, words] of [
    [{}, "I have a message for cy from ana. Dr Ito's <b>lunch</b> is HERE."],
    [{ say_names: false }, "I have a message."],
  ]) {
    const home = await speaking(t, speech);
    home.supervisor.usePeople(() => [{ name: "cy", role: "user", place: "sofa" }]);
    await home.send(ANA, "tell the sofa that Dr Ito's <b>lunch</b> is HERE");
    await home.until(({ trip }) => trip.waiting);
    assert.deepEqual(home.said(), [`${words} Please press Done when you have it.`]);
  }
});

test("it can keep names unspoken, or keep quiet", async (t) => {
  for (const [speech, expected] of [
    [{ say_names: false }, /^I am waiting here\. /],
    [{ quiet_hours: { from: "11:30", to: "13:00" } }, /^$/],
  ]) {
    const home = await speaking(t, speech);
    await home.send(ANA, MILK);
    await home.until(({ trip }) => trip.waiting);
    assert.match(home.said().join(), expected);
  }
});

test("quiet hours may run over midnight", () => {
  const config = speechConfigSchema.parse({ quiet_hours: { from: "22:00", to: "7:30" } });
  const times = [
    [21, 59],
    [22, 0],
    [0, 0],
    [7, 29],
    [7, 30],
  ];
  assert.deepEqual(
    times.map((time) => isQuiet(config, new Date(2026, 0, 1, ...time))),
    [false, true, true, true, false],
  );
});

test("it excuses itself when blocked, and asks for help after a fault", async (t) => {
  const lidarModel = { beams: 180, turnS: 0.18 };
  const home = await speaking(
    t,
    {},
    { config: { lidar: { kind: "simulator" } }, map: { walls: HOME_WALLS }, lidarModel },
  );
  home.motion.world.closeDoor({ x: 1, y: -0.4 }, { x: 1, y: 0.7 });
  home.motion.advance(0.5);
  await home.send(ANA, "go to the sofa");
  await home.until(({ trip }) => trip.holding);
  home.motion.lidar.tamper = () => null;
  await home.until(({ stop }) => stop);
  assert.deepEqual(home.said(), ["Excuse me, please.", "I have stopped, and I need help."]);
});

test("where it may recover from a fault, it warns of that and calls for no help", async (t) => {
  const config = { lidar: { kind: "simulator" }, policy: { recovery: { attempts: 1 } } };
  const home = await speaking(t, {}, { config, map: { walls: HOME_WALLS }, lidarModel: { beams: 180 } });
  await home.send(ANA, "go to the sofa");
  home.motion.lidar.tamper = () => null;
  await home.until(({ recovering }) => recovering);
  assert.deepEqual(home.said(), ["I have stopped, and may move again by myself."]);
  assert.equal(helpNeeded(home.supervisor.status()), null);
});

test("a missing program is told of once, and the trip goes on", async (t) => {
  const home = await speaking(t, { command: ["no-such-voice"] });
  await home.send(ANA, MILK);
  for (const _ of ["fridge", "sofa"]) {
    await home.until(({ trip }) => trip.waiting);
    await home.supervisor.done();
  }
  assert.deepEqual(home.arrivals(), ["fridge", "sofa"]);
  assert.deepEqual(home.warnings, ["Cannot speak with no-such-voice: spawn no-such-voice ENOENT"]);
});

test("a program that fails is quoted, and one that hangs is killed with what it started", async (t) => {
  await assert.rejects(
    sayAloud(["sh", "-c", "echo no sound card >&2; exit 3"], "Hello", NEVER),
    /status 3. no sound card/,
  );
  const file = join(scratchFolder(t), "pid");
  await assert.rejects(
    sayAloud(["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', file], "Hello", NEVER, 2),
    /was killed/,
  );
  const pid = Number(readFileSync(file, "utf8"));
  await eventually("its child to end", () => !read(`/proc/${pid}/cmdline`));
});

test("the daemon runs a script that lies beside its config, and does not wait for it to shut down", async (t) => {
  const site = await installation(t, { config: { speech: { command: ["./say"] } } });
  writeFileSync(join(site.folder, "say"), '#!/bin/sh\ncat > "$0.txt"\nsleep 600\n', { mode: 0o755 });
  const daemon = await site.start();
  await daemon.api.call("arm", { pose: ORIGIN });
  await daemon.api.call("stop", { detail: "a test asked" });
  await eventually("its words", () => read(join(site.folder, "say.txt")) === "I have stopped.\n");
  daemon.child.kill("SIGTERM");
  const { status, stderr } = await daemon.ended;
  assert.equal(status, 0);
  assert.doesNotMatch(stderr, /Cannot speak/);
});
