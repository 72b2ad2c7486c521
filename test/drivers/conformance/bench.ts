import assert from "node:assert/strict";
import { type WheelSpeeds, ZERO } from "../../../daemon/core/contract/board.ts";
import { travelBetween } from "../../../daemon/core/contract/encoders.ts";
import { motionLimits, TICK_S } from "../../../daemon/core/contract/limits.ts";
import { Motion } from "../../../daemon/motion/motion.ts";
import { boardOn, dialectOf } from "../../../drivers/boards/boards.ts";
import { SerialWire } from "../../../drivers/serial/serial-wire.ts";
import { permitFor } from "../../support/permits.ts";

/** What stands behind the port: an emulator on its own clock, or a real board and a person. */
export interface Surroundings {
  nowS(): number;
  /** Lets one tick's time pass. */
  pass(wire: SerialWire): Promise<void>;
  unplug(): Promise<void>;
  replug(): Promise<void>;
  /** Fails unless the wheels really turned as `expected`, in metres, since this was last called. */
  witness(expected: number[], toleranceM: number): Promise<void>;
  firmware?;
}

export const both = (speedMps: number): WheelSpeeds => ({ leftMps: speedMps, rightMps: speedMps });

export type Bench = Awaited<ReturnType<typeof openBench>>;

/** The real driver on a real port, with a tap on the line where noise can be put in. */
export async function openBench(config, robot, surroundings: Surroundings) {
  const dialect = dialectOf(config, robot);
  const wire = await SerialWire.open(config.port, config.baud);
  const tapped = Object.create(wire, {
    read: { value: () => bench.distort(Buffer.from(wire.read())) },
    write: { value: (frame) => wire.write(bench.distortOutgoing(frame)) },
    reopen: { value: () => wire.reopen() },
    close: { value: () => wire.close() },
  });
  const driver = boardOn(tapped, config, robot);
  const limits = motionLimits(robot, driver.traits);
  const { nowS } = surroundings;
  const pass = () => surroundings.pass(wire);

  const bench = {
    ...surroundings,
    config,
    driver,
    limits,
    cruiseMps: Math.min(0.2, limits.topSpeedMps),
    distort: (bytes: Buffer): Uint8Array => bytes,
    distortOutgoing: (frame: Uint8Array) => frame,
    report: null,
    /** Each wheel's travel, by the board's counts. */
    odometerM: [0, 0],
    /** When the newest counts that differed from those before were asked for. */
    movedAtS: nowS(),

    /** One tick. A leap in the counts fails the test. */
    async tick(wheels: WheelSpeeds) {
      const before = bench.report;
      const after = driver.poll(nowS());
      bench.report = after;
      if (before.counts && after.counts && before.connection === after.connection) {
        const travel = travelBetween(before.counts, after.counts, nowS(), limits);
        assert.ok(!("leap" in travel), travel.leap);
        bench.odometerM = [bench.odometerM[0] + travel.leftM, bench.odometerM[1] + travel.rightM];
        if (travel.leftM !== 0 || travel.rightM !== 0) bench.movedAtS = after.counts.atS;
      }
      driver.drive(wheels, nowS());
      await pass();
    },

    /** Returns each wheel's travel meanwhile. The board must stay usable. */
    async hold(wheels: WheelSpeeds, seconds: number) {
      const fromM = bench.odometerM;
      for (const endS = nowS() + seconds - TICK_S / 2; nowS() < endS; ) {
        await bench.tick(wheels);
        assert.equal(bench.report.problem, null);
      }
      return bench.odometerM.map((toM, index) => toM - fromM[index]);
    },

    async until(what: string, isDone: () => unknown, limitS: number, wheels = ZERO) {
      for (const endS = nowS() + limitS; !isDone(); await bench.tick(wheels)) {
        assert.ok(nowS() < endS, `Waited ${limitS} s for ${what}. ${bench.report.problem ?? ""}`);
      }
    },

    ready: () => bench.until("the board", () => bench.report.problem === null, dialect.longestBootS + 10),

    /** Holds a zero until a fresh reading shows no count for 0.4 s. */
    rest() {
      const fromS = nowS();
      const isStill = () => bench.report.counts?.atS - Math.max(fromS, bench.movedAtS) > 0.4;
      return bench.until("the wheels to stop", isStill, 4);
    },

    /** Nothing is read or written, as when the host has died. */
    async fallSilent(seconds: number) {
      for (const endS = nowS() + seconds; nowS() < endS; ) await pass();
    },

    /** Hands the driver to the real motion logic, armed at the origin. */
    async armMotion(inputs = {}) {
      const events = [];
      let status = null;
      const emit = (event) => {
        if (event.type === "status") status = event.status;
        else events.push(event);
      };
      const motion = new Motion({ driver, robot, inputs, emit }, nowS());
      const send = (command) => motion.receive({ sentAtS: nowS(), command }, nowS());
      const link = {
        nowS,
        events,
        motion,
        status: () => status,
        arm() {
          send({ type: "arm", armId: `arm-${events.length}`, pose: { x: 0, y: 0, heading: 0 } });
          return events.at(-1);
        },
        drive: (permit = {}) => send({ type: "drive", permit: permitFor(link, permit) }),
        /** Ends early with the trip. */
        async run(seconds: number) {
          const seen = events.length;
          const hasEnded = () => events.slice(seen).some(({ type }) => type === "trip-ended");
          for (const endS = nowS() + seconds; nowS() < endS && !hasEnded(); await pass()) {
            send({ type: "lease" });
            motion.tick(nowS());
          }
        },
      };
      await link.run(0.7);
      assert.equal(link.arm().type, "armed", events.at(-1).reason);
      return link;
    },

    async close() {
      bench.distortOutgoing = (frame) => frame;
      driver.zero(nowS());
      await driver.close();
    },
  };
  bench.report = driver.poll(nowS());
  return bench;
}
