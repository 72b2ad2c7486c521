import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TICK_S } from "../../../daemon/core/contract/limits.ts";
import { driverConfigSchema } from "../../../drivers/config.ts";
import { ROBOT } from "../../support/permits.ts";
import { openPty } from "../emulators/pty.ts";
import { openBench } from "./bench.ts";

/** The bytes cross a real pseudo-terminal, and the clock is virtual, so load changes no outcome. */
export async function emulatedBench(t, firmware, driver, robot = ROBOT) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
  const config = driverConfigSchema.parse({ ...driver, port: join(folder, "tty") });
  let pty = openPty(config.port);
  let ticks = 0;
  let witnessedM = [0, 0];
  const nowS = () => ticks * TICK_S;
  firmware.runTo(0);

  const bench = await openBench(config, robot, {
    firmware,
    nowS,
    async pass(wire) {
      // Opening the port takes real time, and the virtual clock waits for it.
      while (wire.reopening) await sleep(1);
      const heard = pty?.read();
      const reply = heard ? firmware.receive(heard, nowS()) : "";
      ticks += 1;
      const said = reply + firmware.runTo(nowS());
      if (said) pty?.write(said);
    },
    async unplug() {
      pty.close();
      pty = null;
    },
    async replug() {
      firmware.reboot();
      pty = openPty(config.port);
    },
    async witness(expectedM, toleranceM) {
      const rolledM = firmware.wheels.map((wheel, index) => wheel.rolledM - witnessedM[index]);
      witnessedM = firmware.wheels.map((wheel) => wheel.rolledM);
      const agrees = rolledM.every((eachM, index) => Math.abs(eachM - expectedM[index]) <= toleranceM);
      assert.ok(agrees, `The wheels rolled ${rolledM} m, not ${expectedM} m.`);
    },
  });
  t.after(async () => {
    await bench.close();
    pty?.close();
    rmSync(folder, { recursive: true });
  });
  return bench;
}
