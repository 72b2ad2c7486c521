import assert from "node:assert/strict";
import { test } from "node:test";
import { parseConfig } from "../../daemon/config/config.ts";
import { Jog } from "../../daemon/setup/jog.ts";
import { BENCH_CONFIG, virtualController } from "../support/bring-up.ts";
import { permitFor } from "../support/permits.ts";
import { virtualRig } from "../support/virtual-rig.ts";

async function jogging(changes = {}) {
  const rig = virtualController(parseConfig({ ...BENCH_CONFIG, ...changes }));
  const said = [];
  const jog = new Jog(rig.controller, (line) => said.push(line));
  const hold = (key: string, seconds: number) => rig.pass(seconds, () => void jog.press(key));
  await rig.pass(0.1);
  await jog.press("return");
  return { ...rig, jog, hold, said, types: () => [...rig.journal.rows()].map(({ type }) => type) };
}

for (const [key, leftMps, rightMps] of [
  ["up", 0.1, 0.1],
  ["s", -0.1, -0.1],
  ["left", -0.1, 0.1],
  ["d", 0.1, -0.1],
]) {
  test(`"${key}" drives while it is held, and the zero follows within 0.25 s`, async () => {
    const { hold, pass, motion, moving, types } = await jogging();
    await hold(key, 2);
    const letGoAtS = motion.nowS();
    await pass(3);
    const { atS, ...last } = moving().at(-1);
    assert.deepEqual(last, { leftMps, rightMps });
    assert.ok(atS >= letGoAtS && atS <= letGoAtS + 0.23);
    assert.deepEqual(types(), ["armed", "manoeuvre", "manoeuvre-ended"]);
  });
}

test("one permit covers a keyboard's wait before it repeats, and a metre at most", async () => {
  const { hold, pass, simulator, journal } = await jogging();
  await hold("w", 0.02);
  await pass(0.6);
  await hold("w", 12);
  const [first, ...later] = journal.rows({ type: "manoeuvre-ended" });
  assert.ok(first.leftM > 0.7 && first.leftM <= 1 && later.length === 0, `${first.leftM}`);
  assert.ok(simulator.truePose.x > 1.1);
});

for (const [cause, fault] of [
  ["operator", ({ jog }) => jog.press("space")],
  ["operator", ({ motion }) => motion.requestStop("stop")],
  ["wheel", ({ simulator }) => Object.assign(simulator.left, { encoderGain: 0 })],
  ["lease", ({ motion }) => Object.assign(motion, { supervisorFrozen: true })],
  ["motion-process", ({ motion }) => motion.killMotion()],
]) {
  test(`a stop by "${cause}" latches under a held key, until Enter`, async () => {
    const rig = await jogging();
    await rig.hold("w", 1);
    fault(rig);
    await rig.hold("w", 1);
    rig.motion.supervisorFrozen = false;
    rig.simulator.left.encoderGain = 1;
    const commands = rig.moving().length;
    await rig.hold("w", 2);
    assert.equal(rig.moving().length, commands);
    assert.equal(rig.journal.newest("stop").cause, cause);
    await rig.jog.press("return");
    await rig.hold("w", 0.5);
    assert.ok(rig.moving().length > commands);
  });
}

test("nothing moves without the journal, the policy's consent or a listed sensor", async () => {
  const unwritten = await jogging();
  unwritten.journal.close();
  for (const [rig, cause] of [
    [unwritten, /journal cannot be written/],
    [await jogging({ policy: { skills: [] } }), /forbids all driving/],
    [await jogging({ inputs: { bumper: {} } }), /bumper input has sent nothing/],
  ]) {
    await rig.hold("w", 1);
    assert.deepEqual(rig.moving(), []);
    assert.match(rig.said.join("\n"), cause);
  }
});

test("motion caps a manoeuvre itself, and no permit crosses between bring-up and the daemon", async () => {
  const manoeuvre = { move: "forward", durationS: 2 };
  const daemon = virtualRig();
  daemon.arm();
  assert.match(daemon.drive({ manoeuvre }).reason, /wrong kind/);

  const { motion, pass, moving } = await jogging();
  motion.send({ type: "drive", permit: permitFor(motion) });
  await pass(1);
  assert.deepEqual(moving(), []);
  motion.send({ type: "drive", permit: permitFor(motion, { manoeuvre, maxSpeedMps: 1 }) });
  await pass(3);
  assert.equal(Math.max(...moving().map(({ leftMps }) => leftMps)), 0.2);
  assert.equal(motion.status().state, "idle");
});
