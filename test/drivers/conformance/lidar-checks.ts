// What every lidar must do. The same checks run on the emulators and on a real lidar, in a still room.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { wrapRad } from "../../../daemon/core/geometry/plane.ts";
import type { Check } from "./checks.ts";
import type { LidarBench } from "./lidar-bench.ts";

const DEGREE = Math.PI / 180;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The share of the beams of `scans` that no beam of `reference` bears out. */
function strayShare(scans, reference) {
  const known = Array.from({ length: 360 }, () => []);
  const degreeOf = ({ bearingRad }) => Math.round(bearingRad / DEGREE) + 360;
  for (const beam of reference.flatMap(({ beams }) => beams)) {
    for (const aside of [-1, 0, 1]) known[(degreeOf(beam) + aside) % 360].push(beam.rangeM);
  }
  const isStray = (beam) =>
    !known[degreeOf(beam) % 360].some((rangeM) => Math.abs(rangeM / beam.rangeM - 1) < 0.05);
  const beams = scans.flatMap((scan) => scan.beams);
  return beams.filter(isStray).length / beams.length;
}

/** Fails unless scans keep coming through `damage`, and show the same room. */
async function assertSeesThrough(bench: LidarBench, damage: (bytes: Buffer, turn: number) => Uint8Array) {
  await bench.ready();
  const [reference, clean] = [await bench.watch(1), await bench.watch(1)];
  let chunks = 0;
  bench.distort = (bytes) => (bytes.length > 0 ? damage(bytes, ++chunks) : bytes);
  const scans = await bench.watch(2);
  assert.ok(scans.length >= clean.length, `Only ${scans.length} scans came in 2 s.`);
  const extra = strayShare(scans, reference) - strayShare(clean, reference);
  assert.ok(extra <= (bench.firmware ? 0.001 : 0.02), `${(100 * extra).toFixed(1)}% more beams went astray.`);
}

/** From the robot's centre to what stands that way. */
function rangeTowardsM(scans, directionRad: number) {
  const points = scans.flatMap(({ sensor, beams }) =>
    beams.map(({ bearingRad, rangeM }) => [
      sensor.x + rangeM * Math.cos(bearingRad),
      sensor.y + rangeM * Math.sin(bearingRad),
    ]),
  );
  const thatWay = points.filter(([x, y]) => Math.abs(wrapRad(Math.atan2(y, x) - directionRad)) < 8 * DEGREE);
  return median(thatWay.map(([x, y]) => Math.hypot(x, y))) ?? Number.POSITIVE_INFINITY;
}

export const LIDAR_CHECKS: Check<LidarBench>[] = [
  {
    name: "scans: whole turns come steadily, and fresh",
    async run(bench) {
      await bench.ready();
      const scans = await bench.watch(2);
      assert.ok(scans.length >= 8, `Only ${scans.length} scans came in 2 s. ${bench.report.problem ?? ""}`);
      const turnS = median(scans.slice(1).map((scan, at) => scan.measuredAtS - scans[at].measuredAtS));
      const spanS = median(scans.map(({ beams }) => beams[0].ageS));
      assert.ok(spanS > turnS / 4 && spanS < turnS * 1.5, `A turn of ${turnS} s has beams ${spanS} s old.`);
      const lateS = median(scans.map((scan) => scan.lateS));
      assert.ok(lateS >= 0 && lateS < 0.1, `Scans were ${lateS} s old when they came.`);
      const returns = median(scans.map(({ beams }) => beams.length));
      return `${(1 / turnS).toFixed(1)} turns a second, with ${returns} returns in each.`;
    },
  },
  {
    name: "mounting: a box in front is seen in front, and one at the left at the left",
    needs: "person",
    async run(bench) {
      for (const [side, directionRad] of [
        ["front", 0],
        ["left", Math.PI / 2],
      ] as const) {
        await bench.placeBox(side);
        await bench.watch(0.5);
        await bench.ready();
        const rangeM = rangeTowardsM(await bench.watch(0.5), directionRad);
        const found = `At the robot's ${side}, the lidar sees ${rangeM.toFixed(2)} m.`;
        assert.ok(Math.abs(rangeM - 0.5) < 0.15, `${found} Run \`surefoot calibrate-wheels --only lidar\`.`);
      }
      await bench.placeBox(null);
    },
  },
  {
    name: "half frames: bytes may be cut anywhere",
    run(bench) {
      let held = Buffer.alloc(0);
      return assertSeesThrough(bench, (bytes, turn) => {
        const all = Buffer.concat([held, bytes]);
        held = all.subarray(-1 - (turn % 46));
        return all.subarray(0, -held.length);
      });
    },
  },
  {
    name: "noise: after lost or added bytes it finds its place, and invents no return",
    run: (bench) =>
      assertSeesThrough(bench, (bytes, chunk) => {
        // One of an X2's packets is wider than the gap that a turn may have, so each damage costs it a turn.
        const turn = bench.kind === "ydlidar-x2" ? chunk / 10 : chunk;
        if (!Number.isInteger(turn)) return bytes;
        const at = (turn * 37) % bytes.length;
        const added = Buffer.alloc(turn % 2 === 0 ? 1 + (turn % 3) : 0, turn * 29);
        return Buffer.concat([
          bytes.subarray(0, at),
          added,
          bytes.subarray(added.length ? at : at + 1 + (turn % 3)),
        ]);
      }),
  },
  {
    name: "noise: a line that carries only noise gives no scan, and is a fault",
    async run(bench) {
      await bench.ready();
      let seed = 1;
      bench.distort = (bytes) =>
        createHash("shake256", { outputLength: bytes.length }).update(String(seed++)).digest();
      await bench.poll();
      assert.deepEqual(await bench.watch(0.7), []);
      assert.notEqual(bench.report.problem, null);
      bench.distort = (bytes) => bytes;
      await bench.ready();
    },
  },
  {
    name: "age: bytes that waited do not pass for new",
    async run(bench) {
      await bench.ready();
      const fromS = bench.nowS();
      await bench.lookAway(2);
      // Only what the port took in first gets through, as if the lidar had then died.
      let reads = 0;
      bench.distort = (bytes) => bytes.subarray(0, reads++ === 0 ? 3900 : 0);
      assert.deepEqual(await bench.watch(0.3), []);
      assert.match(bench.report.problem, /stopped sending/);
      bench.distort = (bytes) => bytes;
      await bench.ready();
      assert.ok(bench.report.scan.measuredAtS > fromS + 2);
    },
  },
  {
    name: "blind: a turn of zeros is a fault, not a clear room",
    needs: "emulator",
    async run(bench) {
      await bench.ready();
      const { view } = bench.firmware;
      bench.firmware.view = () => 0;
      await bench.until("a fault", ({ problem }) => problem, 0.45);
      assert.deepEqual(await bench.watch(1.5), []);
      assert.match(bench.report.problem, /sees nothing/);
      bench.firmware.view = view;
      await bench.until("a scan", ({ scan }) => scan, 0.45);
    },
  },
  {
    name: "any count: a slow, a fast and a sparse lidar all give whole turns",
    needs: "emulator",
    async run(bench) {
      await bench.ready();
      const { samplesPerS } = bench.firmware;
      for (const [turnsPerS, share] of [
        [3, 1],
        [13, 1],
        [6, 0.5],
      ]) {
        Object.assign(bench.firmware, { turnsPerS, samplesPerS: samplesPerS * share });
        await bench.watch(0.4);
        const scans = await bench.watch(1);
        assert.ok(Math.abs(scans.length - turnsPerS) <= 1, `${scans.length} turns, not ${turnsPerS}`);
        for (const { beams } of scans)
          assert.ok(Math.abs(beams.length - (samplesPerS * share) / turnsPerS) <= 2);
      }
    },
  },
  {
    name: "a jammed head, or a dip in its power, is a fault, and it recovers",
    needs: "emulator",
    async run(bench) {
      for (const fault of [{ turnsPerS: 0 }, { mute: true }]) {
        await bench.ready();
        const { turnsPerS } = bench.firmware;
        Object.assign(bench.firmware, fault);
        await bench.until("a fault", ({ problem }) => problem, 0.6);
        bench.firmware.reboot();
        Object.assign(bench.firmware, { turnsPerS, mute: false });
        await bench.until("a scan", ({ scan }) => scan, 3);
      }
    },
  },
  {
    name: "unplug and replug: the loss is reported, and scans come again",
    needs: "person",
    async run(bench) {
      await bench.ready();
      await bench.unplug();
      await bench.until("the loss", ({ problem }) => problem, 1);
      assert.deepEqual(await bench.watch(1), []);
      await bench.replug();
      await bench.ready();
    },
  },
];
