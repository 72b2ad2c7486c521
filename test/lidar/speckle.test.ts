// From an emulated lidar's bytes to the obstacles that motion is told of.
import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { pointOnBearing } from "../../daemon/core/geometry/plane.ts";
import { ScanProcessor } from "../../daemon/lidar/scan-processor.ts";
import { emulatedLidarBench } from "../drivers/conformance/lidar-bench.ts";
import { box, leg, viewFrom, worldOfOutlines } from "../drivers/emulators/views.ts";

const HALL = box(0, 0, 7);
const STILL = () => ({ x: 0, y: 0, heading: 0 });
const NOISE = { noiseM: 0.015, turnsPerS: 9.93 };

/** For each scan: the robot's true pose, the scan, and where on the floor the obstacles are. */
async function watch(t, kind: string, { things = [], poseAt = STILL, seconds, ...faults }) {
  const bench = await emulatedLidarBench(t, kind);
  await bench.ready();
  const fromS = bench.nowS();
  const poseOf = (atS: number) => poseAt(Math.max(0, atS - fromS));
  Object.assign(bench.firmware, faults, { view: viewFrom(worldOfOutlines(HALL, ...things), poseOf) });
  await bench.watch(0.4);
  let ranges = [];
  const scanProcessor = new ScanProcessor({
    floorPlan: null,
    tell: (reading) => (ranges = reading.ranges ?? []),
  });
  const sights = [];
  while (bench.nowS() < fromS + seconds) {
    const { scan, problem } = await bench.poll();
    assert.equal(problem, null);
    scanProcessor.readWheels({ atS: bench.nowS(), pose: poseOf(bench.nowS()) });
    if (!scan) continue;
    scanProcessor.readScan(scan);
    const pose = poseOf(scan.measuredAtS);
    const points = ranges.map(({ bearingRad, rangeM }) =>
      pointOnBearing(pose, pose.heading + bearingRad, rangeM),
    );
    sights.push({ pose, scan, points });
  }
  return sights;
}

const sees = ({ points }, spot) => points.some((point) => distanceM(point, spot) < 0.06);
const total = (sights, count) => sights.reduce((sum, sight) => sum + count(sight), 0);

test("of speckle in one sample of a hundred, under 1% is taken for an obstacle", async (t) => {
  const sights = await watch(t, "ld19", { seconds: 60, speckle: 0.01, ...NOISE });
  const sent = total(sights, ({ scan }) => scan.beams.filter(({ rangeM }) => rangeM < 2.1).length);
  const passed = total(sights, ({ points }) => points.length);
  t.diagnostic(`${passed} of ${sent} false returns passed.`);
  assert.ok(sent > 2000 && passed < 0.01 * sent);
});

for (const [kind, faults] of [
  ["ld19", { ...NOISE, speckle: 0.01 }],
  ["rplidar-a1", { noiseM: 0.015 }],
  ["rplidar-c1", NOISE],
]) {
  test(`${kind}: driving at a leg 2 cm wide, pale or black, it is in every scan from 1 m to 0.2 m`, async (t) => {
    const spot = { x: 2.5, y: 0.05 };
    for (const [speedMps, intensity] of [
      [0.15, 200],
      [0.5, 10],
      [1, 60],
    ]) {
      const sights = await watch(t, kind, {
        ...faults,
        things: [leg(spot, 0.02)],
        intensityAt: (rangeM) => (rangeM < 1.2 ? intensity : 200),
        poseAt: (atS) => ({ x: speedMps * atS, y: 0, heading: 0.3 * Math.sin(3 * atS) }),
        seconds: 2.3 / speedMps,
      });
      const near = sights.filter(({ pose }) => distanceM(pose, spot) < 1);
      const missed = near.filter((sight) => !sees(sight, spot)).map(({ pose }) => distanceM(pose, spot));
      assert.ok(near.length > 3);
      assert.deepEqual(missed, [], `at ${speedMps} m/s`);
    }
  });
}

test("a thin leg takes three scans to be believed, and a shin or a bright leg takes one", async (t) => {
  const spot = { x: 0.9, y: 0 };
  const firstScan = async (kind: string, widthM: number, intensity: number) => {
    const options = { things: [leg(spot, widthM)], seconds: 1.5, intensityAt: () => intensity };
    return 1 + (await watch(t, kind, options)).findIndex((sight) => sees(sight, spot));
  };
  assert.equal(await firstScan("ld19", 0.02, 200), 3);
  assert.equal(await firstScan("ld19", 0.02, 230), 1);
  assert.equal(await firstScan("ld19", 0.08, 30), 1);
  assert.equal(await firstScan("rplidar-a1", 0.02, 0), 1);
});

test("a wall that is seen at a slant is not faint", async (t) => {
  const wall = [
    [-3, 0.4],
    [3, 0.4],
  ];
  const [{ scan }] = await watch(t, "ld19", { things: [wall], seconds: 0.7, ...NOISE });
  const along = scan.beams.filter(({ bearingRad, rangeM }) => rangeM > 1 && rangeM < 2.5 && bearingRad > 0);
  assert.ok(along.length > 30);
  assert.deepEqual(
    along.filter((beam) => beam.isFaint),
    [],
  );
});

test("a dazzled lidar, which returns only speckle, is blind", async (t) => {
  const bench = await emulatedLidarBench(t, "ld19");
  await bench.ready();
  Object.assign(bench.firmware, { view: () => 0, speckle: 0.2 });
  await bench.watch(0.3);
  assert.deepEqual(await bench.watch(2), []);
  assert.match(bench.report.problem, /sees nothing/);
});
