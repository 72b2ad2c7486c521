// What every board must do. The same checks run on the emulators and on a real board.
import assert from "node:assert/strict";
import { ZERO } from "../../../daemon/core/contract/board.ts";
import { stoppingDistanceM } from "../../../daemon/core/contract/limits.ts";
import { zeroBoard } from "../../../daemon/motion/zero-board.ts";
import { leg } from "../../support/permits.ts";
import { type Bench, both } from "./bench.ts";

export interface Check<Rig = Bench> {
  name: string;
  /** Without it, the check cannot run. An emulator stands in for a person. */
  needs?: "emulator" | "person";
  /** May return what it measured. */
  run(bench: Rig): Promise<string | undefined>;
}

const mean = ([left, right]: number[]) => (left + right) / 2;
/** What a board's counts can hide. */
const slackM = (bench: Bench) => 2 * bench.limits.metresPerCount + 0.002;

/** Drives until both wheels have counted, since a cold start takes as long as their friction needs. */
async function leaveRest(bench: Bench, speedMps: number) {
  await bench.ready();
  const fromM = bench.odometerM;
  const haveCounted = () => bench.odometerM.every((toM, side) => Math.abs(toM - fromM[side]) > slackM(bench));
  await bench.until("both wheels to count", haveCounted, 3, both(speedMps));
}

/** Gets both wheels up to speed, and returns that speed as counted. */
async function cruise(bench: Bench) {
  await leaveRest(bench, bench.cruiseMps);
  await bench.hold(both(bench.cruiseMps), 0.8);
  const speedMps = mean(await bench.hold(both(bench.cruiseMps), 0.6)) / 0.6;
  assert.ok(speedMps > bench.cruiseMps / 2, `The wheels ran at ${speedMps.toFixed(2)} m/s.`);
  return speedMps;
}

/** Travel from cruising to rest, with the driver silent for `silentS` after `act`. */
async function rollOutM(bench: Bench, act: () => unknown, silentS: number) {
  const fromM = mean(bench.odometerM);
  await act();
  await bench.fallSilent(silentS);
  await bench.rest();
  return mean(bench.odometerM) - fromM;
}

/** Fails unless `act` alone stops the wheels sooner than the board's time-out would. */
async function assertStopsAtOnce(bench: Bench, act: () => unknown) {
  await cruise(bench);
  const afterZeroM = await rollOutM(bench, () => bench.driver.zero(bench.nowS()), 0.5);
  const speedMps = await cruise(bench);
  const extraM = (await rollOutM(bench, act, 0.5)) - afterZeroM;
  assert.ok(extraM < speedMps * 0.15, `The wheels went ${extraM.toFixed(3)} m farther than after a zero.`);
}

async function measureTimeoutS(bench: Bench) {
  await cruise(bench);
  const brakingM = await rollOutM(bench, () => bench.driver.zero(bench.nowS()), 0);
  const speedMps = await cruise(bench);
  const { commandTimeoutS } = bench.driver.traits;
  const timeoutS = ((await rollOutM(bench, () => {}, commandTimeoutS + 1)) - brakingM) / speedMps;
  const errorS = Math.abs(timeoutS - commandTimeoutS);
  const found = `The board drove on for ${timeoutS.toFixed(2)} s; the speed limit counts on ${commandTimeoutS} s.`;
  assert.ok(errorS <= 0.06 + 0.1 * commandTimeoutS + slackM(bench) / speedMps, found);
  return found;
}

async function assertTrip(bench: Bench, permit) {
  const link = await bench.armMotion();
  link.drive(permit);
  await link.run(40);
  assert.equal(link.events.at(-1).outcome, "completed", link.status().stop?.detail);
  await link.run(1.5);
  assert.equal(link.status().state, "idle", link.status().stop?.detail);
}

/** Passes every `period`th chunk that the board sends through `damage`. */
function damageReplies(bench: Bench, period: number, damage: (bytes: Buffer, turn: number) => Uint8Array) {
  let chunks = 0;
  bench.distort = (bytes) =>
    bytes.length > 0 && ++chunks % period === 0 ? damage(bytes, chunks / period) : bytes;
}

async function assertKeepsCounting(bench: Bench) {
  const travelM = mean(await bench.hold(both(bench.cruiseMps), 3));
  assert.ok(Math.abs(travelM / (3 * bench.cruiseMps) - 1) < 0.2, `Counted ${travelM.toFixed(2)} m.`);
}

function withNoise(bytes: Buffer, turn: number) {
  bytes[(turn * 7) % bytes.length] ^= 0x80;
  return bytes;
}

export const CHECKS: Check[] = [
  {
    name: "handshake: the board is waited for, and no speed is sent before it answers",
    async run(bench) {
      if (bench.firmware) bench.firmware.deafUntilS = 2;
      bench.distort = () => Buffer.alloc(0);
      for (const endS = bench.nowS() + 2.6; bench.nowS() < endS; ) await bench.tick(both(bench.cruiseMps));
      let banner = Buffer.from("\xff\x00\xf0boot v1\r\n0 0\r\n".repeat(9), "latin1");
      bench.distort = (bytes) => {
        const all = Buffer.concat([banner, bytes]);
        banner = Buffer.alloc(0);
        return all;
      };
      assert.match(bench.report.problem, /has answered on/);
      await bench.ready();
      await bench.rest();
      if (bench.firmware) await bench.witness([0, 0], 0);
      const { batteryV } = bench.report;
      return batteryV === undefined ? undefined : `The battery is at ${batteryV} V.`;
    },
  },
  {
    name: "units: a speed in metres a second is counted as that",
    async run(bench) {
      await cruise(bench);
      for (const travelM of await bench.hold(both(bench.cruiseMps), 1.5)) {
        assert.ok(
          Math.abs(travelM / 1.5 / bench.cruiseMps - 1) < 0.1,
          `A wheel ran at ${travelM / 1.5} m/s.`,
        );
      }
      await bench.rest();
      if (bench.firmware) await bench.witness(bench.odometerM, slackM(bench));
    },
  },
  ...(["counts", "turns"] as const).map((verb) => ({
    name: `signs: each wheel ${verb} the way that it is told`,
    needs: verb === "turns" ? ("person" as const) : undefined,
    async run(bench: Bench) {
      await bench.ready();
      for (const signs of [
        [1, 0],
        [0, -1],
        [-1, 1],
      ]) {
        const [leftMps, rightMps] = signs.map((sign) => sign * bench.cruiseMps);
        const fromM = bench.odometerM;
        await bench.hold({ leftMps, rightMps }, 3);
        await bench.rest();
        const expectedM = [3 * leftMps, 3 * rightMps];
        const countedM = bench.odometerM.map((toM, index) => toM - fromM[index]);
        const toleranceM = 1.5 * bench.cruiseMps;
        if (verb === "turns") await bench.witness(expectedM, toleranceM);
        const agrees = countedM.every((eachM, index) => Math.abs(eachM - expectedM[index]) < toleranceM);
        assert.ok(agrees, `Told to go ${expectedM} m, the left and right wheels counted ${countedM} m.`);
      }
    },
  })),
  {
    name: "wrap: travel is continuous where the counters overflow",
    needs: "emulator",
    async run(bench) {
      bench.firmware.nearWrap();
      await bench.ready();
      assert.ok(bench.report.counts.left > 2 ** 30);
      await cruise(bench);
      await bench.rest();
      assert.ok(bench.report.counts.left < -(2 ** 30));
      await bench.witness(bench.odometerM, slackM(bench));
    },
  },
  {
    name: "dead band: the crawl speed turns both wheels, from rest",
    async run(bench) {
      const { crawlSpeedMps } = bench.limits;
      await leaveRest(bench, crawlSpeedMps);
      for (const travelM of await bench.hold(both(crawlSpeedMps), 1.5)) {
        assert.ok(
          travelM > crawlSpeedMps,
          `A wheel went ${travelM.toFixed(3)} m. Raise robot.min_speed_mps.`,
        );
      }
    },
  },
  {
    name: "coarse odometry: a trip at a crawl is no fault",
    async run(bench) {
      await bench.ready();
      await assertTrip(bench, {
        legs: [
          leg([
            [0, 0],
            [0.2, 0],
          ]),
        ],
        maxSpeedMps: bench.limits.crawlSpeedMps,
      });
    },
  },
  {
    name: "a trip with a corner and a last turn arrives",
    async run(bench) {
      await bench.ready();
      await assertTrip(bench, {
        legs: [
          leg(
            [
              [0, 0],
              [0.5, 0],
              [0.5, 0.4],
            ],
            { facingRad: 0.5 },
          ),
        ],
      });
      if (!bench.firmware) return;
      const { x, y, heading } = bench.firmware.pose;
      assert.ok(
        Math.hypot(x - 0.5, y - 0.4) < 0.06 && Math.abs(heading - 0.5) < 0.15,
        `${x} ${y} ${heading}`,
      );
    },
  },
  {
    name: "noise: a damaged reply is skipped, and a run of them is a fault",
    async run(bench) {
      await cruise(bench);
      damageReplies(bench, 23, withNoise);
      await assertKeepsCounting(bench);
      damageReplies(bench, 1, (bytes) => bytes.map((byte, at) => (at % 5 === 1 ? byte ^ 0x10 : byte)));
      const isFault = () => bench.report.problem !== null || bench.nowS() - bench.report.counts.atS > 0.4;
      await bench.until("a fault", isFault, 0.5);
      bench.distort = (bytes) => bytes;
      await bench.ready();
      await bench.rest();
    },
  },
  {
    name: "half frames: a reply that comes in two parts is joined, and one cut short is skipped",
    async run(bench) {
      await cruise(bench);
      let held = Buffer.alloc(0);
      bench.distort = (bytes) => {
        const half = Math.floor(bytes.length / 2);
        const passed = Buffer.concat([held, bytes.subarray(0, half)]);
        held = bytes.subarray(half);
        return passed;
      };
      await assertKeepsCounting(bench);
      damageReplies(bench, 23, (bytes) => bytes.subarray(0, -3));
      await assertKeepsCounting(bench);
    },
  },
  {
    name: "stop: a zero brings the wheels to rest within the configured braking",
    async run(bench) {
      const speedMps = await cruise(bench);
      const zeroAtS = bench.nowS();
      const travelM = await rollOutM(bench, () => bench.driver.zero(bench.nowS()), 0);
      const { reactionS, braking } = bench.limits;
      const found =
        `From ${speedMps.toFixed(2)} m/s, the wheels stopped in ${(bench.movedAtS - zeroAtS).toFixed(2)} s ` +
        `and ${travelM.toFixed(3)} m.`;
      const allowedM = stoppingDistanceM(speedMps, reactionS, braking) + slackM(bench);
      assert.ok(travelM <= allowedM, `${found} Lower robot.braking_mps2.`);
      return found;
    },
  },
  {
    name: "stop: a speed that is not a number is a zero",
    run: (bench) => assertStopsAtOnce(bench, () => bench.hold({ leftMps: Number.NaN, rightMps: 0.1 }, 0.3)),
  },
  {
    name: "stop: the zero-only helper gets past half a command",
    run: (bench) =>
      assertStopsAtOnce(bench, async () => {
        bench.distortOutgoing = (frame) => frame.subarray(0, 2);
        bench.driver.poll(bench.nowS());
        bench.driver.drive(both(bench.cruiseMps), bench.nowS());
        bench.distortOutgoing = (frame) => frame;
        await zeroBoard(bench.config);
      }),
  },
  { name: "stop: with the host silent, the board stops on its own time-out", run: measureTimeoutS },
  {
    name: "restart: a board that restarts on an open port gets its time-out again",
    needs: "emulator",
    async run(bench) {
      await cruise(bench);
      const link = await bench.armMotion();
      bench.firmware.reboot();
      await link.run(1.5);
      assert.equal(link.status().state, "disarmed");
      assert.equal(link.status().poseTrusted, false);
      bench.report = bench.driver.poll(bench.nowS());
      await measureTimeoutS(bench);
    },
  },
  {
    name: "unplug and replug: the loss is reported, and nothing old is sent",
    needs: "person",
    async run(bench) {
      await cruise(bench);
      const { connection } = bench.report;
      await bench.unplug();
      await bench.until("the loss", () => bench.report.problem !== null, 40, both(bench.cruiseMps));
      await bench.fallSilent(bench.driver.traits.commandTimeoutS + 0.5);
      await bench.replug();
      await bench.ready();
      assert.notEqual(bench.report.connection, connection);
      assert.ok(Math.max(...(await bench.hold(ZERO, 0.5)).map(Math.abs)) <= slackM(bench));
      await cruise(bench);
    },
  },
];
