import assert from "node:assert/strict";
import { test } from "node:test";
import { ZERO } from "../../../daemon/core/contract/board.ts";
import { ROBOT } from "../../support/permits.ts";
import { both } from "./bench.ts";
import { CHECKS } from "./checks.ts";
import { emulatedBench } from "./emulated-bench.ts";

const MEASURED = { full_power_mps: 0.52, dead_band: 0.19, lag_s: 0.11 };

/** Declares every check for one kind of board, each on a new emulator. */
export function testConformance(kind: string, newFirmware, title = kind) {
  for (const { name, run } of CHECKS) {
    test(`${title}: ${name}`, async (t) => {
      const found = await run(await emulatedBench(t, newFirmware(), { kind }));
      if (found) t.diagnostic(`In emulation: ${found}`);
    });
  }

  test(`${title}: ticked ten times a second, a parked board's counts stay fresh`, async (t) => {
    const bench = await emulatedBench(t, newFirmware(), { kind });
    const slowTick = () => bench.tick(ZERO).then(() => bench.fallSilent(0.07));
    while (bench.nowS() < 1.5) await slowTick();
    while (bench.nowS() < 4) {
      await slowTick();
      assert.equal(bench.report.problem, null);
      assert.ok(bench.nowS() - bench.report.counts.atS < 0.31);
    }
  });

  test(`${title}: a dead or reversed encoder stops a trip within a second`, async (t) => {
    for (const encoderGain of [0, -1]) {
      const bench = await emulatedBench(t, newFirmware(), { kind });
      await bench.ready();
      const link = await bench.armMotion();
      link.drive();
      await link.run(2);
      assert.equal(link.status().state, "moving");
      bench.firmware.wheels[1].encoderGain = encoderGain;
      await link.run(1);
      assert.match(link.status().stop?.cause, /wheel|overspeed|route/);
      await link.run(1);
      assert.ok(bench.firmware.isAtRest);
    }
  });

  test(`${title}: the top speed keeps a dead host's robot within max_coast_m`, async (t) => {
    const robot = { ...ROBOT, max_speed_mps: 1.5, max_coast_m: 0.25, motors: MEASURED };
    const bench = await emulatedBench(t, newFirmware(), { kind }, robot);
    await bench.ready();
    const link = await bench.armMotion();
    link.drive({ maxSpeedMps: 1.5 });
    await link.run(3);
    const diedAtM = bench.firmware.pose.x;
    await bench.fallSilent(bench.driver.traits.commandTimeoutS + 1);
    const coastM = bench.firmware.pose.x - diedAtM;
    assert.ok(coastM > 0.1 && coastM <= 0.25, `${coastM}`);
  });
}

/** For the Arduinos, whose battery and charger are on pins. */
export function testPowerInputs(kind: string, newFirmware) {
  test(`${kind}: the battery and the charger are read from their pins, also while driving`, async (t) => {
    const driver = { kind, battery: { pin: "A2", divider: 4 }, plugged_in_pin: 12 };
    const bench = await emulatedBench(t, newFirmware(), driver);
    await bench.ready();
    await bench.hold(both(0.2), 1.5);
    for (const [batteryV, chargerV] of [
      [12.6, 4],
      [10.8, 0],
    ]) {
      Object.assign(bench.firmware.pinVolts, { A2: batteryV / 4, 12: chargerV });
      const [travelM] = await bench.hold(both(0.2), 0.4);
      assert.ok(
        travelM > 0.03 && Math.abs(bench.report.batteryV - batteryV) < 0.03,
        `${bench.report.batteryV}`,
      );
      assert.equal(bench.report.pluggedIn, chargerV > 0);
    }
    bench.firmware.pinVolts.A2 = 5;
    await bench.hold(ZERO, 0.1);
    assert.equal(bench.report.batteryV, undefined);
  });
}
