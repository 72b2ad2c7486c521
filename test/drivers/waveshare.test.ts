import assert from "node:assert/strict";
import { test } from "node:test";
import { operatorStop } from "../../daemon/core/contract/stop.ts";
import { Dice } from "../../daemon/evaluation/drills/dice.ts";
import { zeroBoard } from "../../daemon/motion/zero-board.ts";
import { leg, ROBOT, windingLeg } from "../support/permits.ts";
import { both } from "./conformance/bench.ts";
import { emulatedBench } from "./conformance/emulated-bench.ts";
import { WaveshareFirmware } from "./emulators/waveshare.ts";

const open = (t, faults = {}, driver = {}, robot = ROBOT) =>
  emulatedBench(t, Object.assign(new WaveshareFirmware(), faults), { kind: "waveshare", ...driver }, robot);

async function armed(bench) {
  await bench.ready();
  return bench.armMotion();
}

/** As another program would leave it: the firmware's own loop, running away on a reversed encoder. */
async function runAway(bench) {
  bench.firmware.wheels[0].encoderGain = -1;
  bench.firmware.receive('{"T":1,"L":0.2,"R":0.2}\n', bench.nowS());
  await bench.fallSilent(1);
  bench.firmware.receive('{"T":1,"L":0,"R":0}\n', bench.nowS());
  await bench.fallSilent(1);
  assert.equal(bench.firmware.wheels[0].power, 1, "a speed of zero leaves it at full power");
}

test("a zero cuts the power of a loop that has run away, and it stays cut with the host gone", async (t) => {
  for (const zero of [(bench) => bench.driver.zero(bench.nowS()), (bench) => zeroBoard(bench.config)]) {
    const bench = await open(t);
    await runAway(bench);
    await zero(bench);
    await bench.fallSilent(0.04);
    assert.equal(bench.firmware.wheels[0].power, 0);
    await bench.fallSilent(2);
    const { rolledM } = bench.firmware.wheels[0];
    await bench.fallSilent(10);
    assert.equal(bench.firmware.wheels[0].rolledM, rolledM);
  }
});

test("firmware with no usable odometry is refused by name, and never driven", async (t) => {
  for (const [build, named] of [
    ["general", /ugv_base_general.*Flash ugv_base_ros only if the board was sold with it/],
    ["early-ros", /early ugv_base_ros/],
  ]) {
    const bench = await open(t, { build });
    await bench.until("a second", () => bench.nowS() > 1, 2, both(0.2));
    assert.match(bench.report.problem, named);
    await bench.witness([0, 0], 0);
  }
});

test("the battery reaches motion's status", async (t) => {
  assert.equal((await armed(await open(t))).status().board.batteryV, 11.87);
});

test("wheels larger than the firmware assumes scale the counts", async (t) => {
  const bench = await open(t, {}, { firmware_wheel_radius_m: ROBOT.wheel_radius_m / 1.25 });
  await bench.ready();
  await bench.hold(both(0.25), 2);
  const [travelM] = await bench.hold(both(0.25), 2);
  assert.ok(Math.abs(bench.firmware.wheels[0].speedMps - 0.2) < 0.02);
  assert.ok(Math.abs(travelM - 0.5) < 0.02, `${travelM}`);
});

test("whole centimetres raise no false fault, on winding trips or at a stop in any phase", async (t) => {
  const bench = await open(t);
  const link = await armed(bench);
  const dice = new Dice(1, 0);
  const random = (low = 0, high = 1) => dice.between(low, high);
  for (let trip = 0; trip < 25; trip += 1) {
    link.drive({ legs: [windingLeg(random)] });
    await link.run(90);
    assert.equal(link.events.at(-1).outcome, "completed", `${trip}: ${link.status().stop?.detail}`);
    assert.equal(link.arm().type, "armed");
    link.drive();
    await link.run(random(0.5, 2));
    link.motion.stop(operatorStop("test"), link.nowS());
    await link.run(2.5);
    assert.ok(link.status().poseTrusted, `${trip}`);
    assert.equal(link.arm().type, "armed");
  }
  assert.ok(!link.events.some(({ type }) => type === "stop-unconfirmed"));
});

test("with the gyro on, skidding wheels still turn the corner", async (t) => {
  const missesM = [];
  for (const gyro of [false, true]) {
    const bench = await open(t, { turnGrip: 0.6 }, { gyro });
    const link = await armed(bench);
    link.drive({
      legs: [
        leg([
          [0, 0],
          [1, 0],
          [1, 2],
        ]),
      ],
    });
    await link.run(40);
    assert.equal(link.events.at(-1).outcome, "completed", link.status().stop?.detail);
    missesM.push(Math.hypot(bench.firmware.pose.x - 1, bench.firmware.pose.y - 2));
  }
  assert.ok(missesM[0] > 0.5 && missesM[1] < 0.08, `${missesM}`);
});

test("a dead or reversed gyro stops the robot before it has spun a quarter turn", async (t) => {
  for (const gain of [0, -1]) {
    const bench = await open(t, { gyro: { gain, biasUnits: 0 } }, { gyro: true });
    const link = await armed(bench);
    link.drive({
      legs: [
        leg([
          [0, 0],
          [0, 1],
        ]),
      ],
    });
    await link.run(10);
    assert.match(link.status().stop.detail, /gyro that disagrees/);
    assert.ok(Math.abs(bench.firmware.pose.heading) < Math.PI / 2);
    assert.equal(link.status().poseTrusted, false);
  }
});
