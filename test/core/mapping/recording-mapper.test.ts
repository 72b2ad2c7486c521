import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM } from "../../../daemon/core/geometry/geometry.ts";
import { offsetOf } from "../../../daemon/core/mapping/keyframe.ts";
import { RecordingMapper } from "../../../daemon/core/mapping/recording-mapper.ts";
import { sightingOf } from "../../../daemon/lidar/recording.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";
import { ring } from "./buildings.ts";
import { driven, type Line } from "./simulated.ts";

const LINES = [...driven(ring(12, 6, 1, { everyM: 2 }), 1, { beams: 120, furtherM: 3 })];

function build(lines: Line[]) {
  const mapper = new RecordingMapper<number>();
  for (const [index, line] of lines.entries()) {
    mapper.add({ atS: line.t, wheelPose: line.odom }, () => sightingOf(line).outline, index);
  }
  const mapped = mapper.finish();
  const worstM = Math.max(...lines.map(({ truth }, index) => distanceM(truth, mapped.trajectory[index])));
  return { ...mapped, worstM, brokenAt: mapper.brokenAt };
}

const moved = (from: number, to: number): Line[] => LINES.toSpliced(from, 1).toSpliced(to, 0, LINES[from]);
const CLEAN = build(LINES);

test("a sound recording has nothing to warn of", () => {
  assert.deepEqual(
    [CLEAN.strays, CLEAN.unmatched, CLEAN.isMirrored, CLEAN.brokenAt],
    [[], 0, false, undefined],
  );
  assert.ok(CLEAN.worstM < 0.08);
});

test("lines that are shuffled a little, or come far too early, give the same map", () => {
  const dice = new Dice(1, "shuffle");
  const shuffled = LINES.map((line, index) => ({ line, key: dice.around(index, 6) }))
    .sort((one, other) => one.key - other.key)
    .map(({ line }) => line);
  for (const lines of [shuffled, moved(100, 20), moved(100, 0)]) {
    const { grid, trajectory } = build(lines);
    assert.deepEqual(
      trajectory,
      lines.map((line) => CLEAN.trajectory[LINES.indexOf(line)]),
    );
    assert.deepEqual(grid, CLEAN.grid);
  }
});

test("a clock that is set back, jitters or stands still does not reorder the scans", () => {
  const dice = new Dice(1, "clock");
  const clocks = [
    (t) => (t > 30 ? t - 4.2 : t),
    (t) => (t === 20 ? 1e9 : t),
    (t) => dice.around(t, 0.6),
    () => 0,
  ];
  for (const clock of clocks) {
    const { worstM, strays } = build(LINES.map((line) => ({ ...line, t: clock(line.t) })));
    assert.deepEqual(strays, []);
    assert.ok(worstM < 0.08, `${worstM} m`);
  }
});

test("a line that comes far too late is named, and still gets its pose", () => {
  const { strays, worstM } = build(moved(20, 90));
  assert.deepEqual(strays, [90]);
  assert.ok(worstM < 0.08, `${worstM} m`);
});

test("odometry that starts again from zero, or is wild for one line, is bridged by the scans", () => {
  const resetAt = (first: number) =>
    LINES.map((line, index) =>
      index < first ? line : { ...line, odom: offsetOf(LINES[first].odom, line.odom) },
    );
  const wild = LINES.with(70, { ...LINES[70], odom: { x: 5000, y: 0, heading: 2 } });
  for (const lines of [resetAt(8), resetAt(70), wild]) {
    const { worstM } = build(lines);
    assert.ok(worstM < 0.08, `${worstM} m`);
  }
});

test("a recording whose halves are swapped is broken where they meet", () => {
  assert.equal(build([...LINES.slice(50, 100), ...LINES.slice(0, 50)]).brokenAt, 50);
});

test("scans from an upturned lidar are noticed", () => {
  const lines = LINES.map(({ scan, ...line }) => ({
    ...line,
    scan: { ...scan, ranges: scan.ranges.toReversed() },
  }));
  assert.equal(build(lines).isMirrored, true);
});
