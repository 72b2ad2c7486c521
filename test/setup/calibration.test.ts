import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "yaml";
import { loadConfig, parseConfig } from "../../daemon/config/config.ts";
import { motionLimits, stoppingDistanceM } from "../../daemon/core/contract/limits.ts";
import { calibrateWheels } from "../../daemon/setup/wheels/calibration.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import {
  BENCH_CONFIG,
  miswireSimulator,
  observer,
  virtualController,
  WIRING_FAULTS,
} from "../support/bring-up.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { calibrated } from "../support/calibrated.ts";
import { BOARDS, drawRobot } from "../support/emulated-robot.ts";
import { armedRig, whileMoving } from "../support/motor-trials.ts";
import { virtualRig } from "../support/virtual-rig.ts";

/** `plant` spoils each simulator; `meddle` may answer in the observer's stead. */
function calibration(t, stage: string, plant, meddle = (_question, _rig) => undefined) {
  const file = join(scratchFolder(t), "robot.yaml");
  const text = `# Mine.\n${stringify(BENCH_CONFIG)}`;
  writeFileSync(file, text);
  let rig: ReturnType<typeof virtualController>;
  const withController = async (config, use) => {
    rig = virtualController(config);
    plant(rig.simulator);
    await rig.pass(0.1);
    return rig.finish(use(rig.controller));
  };
  const answer = observer(() => {
    const { left, right, truePose } = rig.simulator;
    return { wheels: [left.count, right.count], pose: truePose };
  });
  const said = [];
  const ask = async (question) => {
    await new Promise(setImmediate);
    return (await meddle(question, rig)) ?? answer(question);
  };
  const done = calibrateWheels(file, [stage], withController, {
    say: (...lines) => said.push(...lines),
    ask,
  });
  return { done, file, said, isUnchanged: () => readFileSync(file, "utf8") === text };
}

test("each of the 64 wirings is found, and a trip then arrives", async (t) => {
  for (let bits = 0; bits < 64; bits += 1) {
    const faults = WIRING_FAULTS.filter((_, at) => bits & (1 << at));
    const { done, file } = calibration(t, "wiring", (simulator) => miswireSimulator(simulator, faults));
    await done;
    const { robot } = loadConfig(file);
    assert.deepEqual(Object.keys(robot.wiring ?? {}).sort(), faults.toSorted());
    assert.match(readFileSync(file, "utf8"), /^# Mine/);

    const trip = virtualRig({ robot });
    miswireSimulator(trip.simulator, faults);
    const points = [
      { x: 0, y: 0 },
      { x: 0.3, y: 0.3 },
    ];
    trip.setOff({ legs: [{ stopId: "goal", points, facingRad: null, clearanceM: null }] }, 7);
    const { x, y } = trip.simulator.truePose;
    assert.ok(Math.hypot(x - 0.3, y - 0.3) < 0.05, faults.join());
  }
});

function runsAway(simulator) {
  miswireSimulator(simulator, ["reverse_left_encoder"]);
  simulator.left.runaway = 2.5;
}

for (const [fault, plant, cause] of [
  ["a speed loop that runs away", runsAway, /cannot correct this wiring.*A and B/s],
  ["a dead encoder", ({ right }) => Object.assign(right, { encoderGain: 0 }), /no encoder counted/],
  ["a dead motor", ({ left }) => Object.assign(left, { jammed: true }), /left output turns no wheel/],
]) {
  test(`${fault} is named, and the config is left alone`, async (t) => {
    // The observer reads the simulator's counts, which a dead encoder leaves at zero.
    const turned = fault === "a dead encoder" ? ["left", "right"] : [];
    const seen = (question) => (/own wheels/.test(question) ? turned.shift() : undefined);
    const { done, isUnchanged } = calibration(t, "wiring", plant, seen);
    await assert.rejects(done, cause);
    assert.ok(isUnchanged());
  });
}

test("the floor stage measures the radius and the track, whatever is mistyped", async (t) => {
  const slips = ["98", "a metre"];
  const plant = ({ left, right }) => {
    left.grip = right.grip = 0.9;
  };
  const { done, file, said } = calibration(t, "floor", plant, (question) =>
    /How far/.test(question) ? slips.pop() : undefined,
  );
  await done;
  const { robot, calibration: dated } = loadConfig(file);
  assert.ok(Math.abs(robot.wheel_radius_m - 0.9 * 0.033) < 1e-4);
  assert.ok(Math.abs(robot.track_width_m - 0.29) < 0.002);
  assert.equal(robot.min_speed_mps, 0.043);
  assert.ok(dated.date);
  assert.equal(said.filter((line) => /Expected a plain number/.test(line)).length, 2);
});

test("on each board, the floor stage finds seeded motors, and the robot then stops within what it was told", async (t) => {
  for (let seed = 1; seed <= 12; seed += 1) {
    const drawn = drawRobot(Object.keys(BOARDS)[seed % 4], seed);
    const robot = await calibrated(scratchFolder(t), drawn);
    const found = `seed ${seed}: ${JSON.stringify([robot.motors, drawn.drivetrain.motors])}`;
    const [left, right] = drawn.drivetrain.motors;
    assert.ok(Math.abs(robot.motors.dead_band - (left.friction + right.friction) / 2) < 0.07, found);

    const rig = armedRig({ ...drawn, robot });
    // Each wheel also pushes the other's share of the body, which lengthens the lag on a straight.
    const trueLagS = Math.max(left.lagS, right.lagS) / (1 - rig.firmware.coupling);
    const overS = robot.motors.lag_s - trueLagS;
    assert.ok(overS > -0.05 && overS < 0.1, found);
    const { bodyM } = whileMoving(rig, new Dice(seed, "stop"), () => rig.link.requestStop("test"));
    const { topSpeedMps, reactionS, braking } = motionLimits(robot, rig.simulator.traits);
    assert.ok(bodyM <= stoppingDistanceM(topSpeedMps, reactionS, braking), found);
  }
});

test("after a stop nothing moves until the word is typed, and a no writes nothing", async (t) => {
  let asked = 0;
  const meddle = async (question, { motion, moving, pass }) => {
    asked += 1;
    if (asked === 1)
      motion.everyTick(() => moving().length === 50 && asked === 1 && motion.requestStop("stop"));
    if (asked !== 2 && asked !== 3) return /Write that/.test(question) ? "no" : undefined;
    await pass(1);
    assert.deepEqual([moving().length, motion.status().state], [50, "disarmed"]);
    return "";
  };
  const { done, said, isUnchanged } = calibration(t, "floor", () => {}, meddle);
  await done;
  assert.ok(
    isUnchanged() && said.some((line) => line.startsWith("  robot.wheel_radius_m: 0.03")),
    said.join("\n"),
  );
});

test("a misspelt wiring key is refused", () => {
  const robot = { ...BENCH_CONFIG.robot, wiring: { swap_wheels: true } };
  assert.throws(() => parseConfig({ ...BENCH_CONFIG, robot }), /robot.wiring.swap_wheels: unknown key/);
});
