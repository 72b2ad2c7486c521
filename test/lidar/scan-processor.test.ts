import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { LidarReading } from "../../daemon/core/contract/inputs.ts";
import { distanceM, type Point, type Pose } from "../../daemon/core/geometry/geometry.ts";
import { wrapRad } from "../../daemon/core/geometry/plane.ts";
import type { OccupancyGrid } from "../../daemon/core/world/grid.ts";
import type { Located } from "../../daemon/lidar/link.ts";
import { LocateQueue } from "../../daemon/lidar/locate-queue.ts";
import { ScanProcessor } from "../../daemon/lidar/scan-processor.ts";
import { SimulatedLidar } from "../../drivers/simulator/lidar.ts";
import { World } from "../../drivers/simulator/world.ts";
import { lookAlikes, ROOM, scanAt, TRIANGLE, TWINS } from "../core/localize/simulated.ts";

const HERE: Pose = { x: 0.2, y: 0.3, heading: 0.5 };
const TWIN: Pose = { ...HERE, x: HERE.x + 6 };

/** A scan processor that has had one scan from `HERE` in `world`. */
function standing(floorPlan: OccupancyGrid | null, world: OccupancyGrid = floorPlan) {
  let told: LidarReading[] = [];
  let scans = 0;
  const scanProcessor = new ScanProcessor({ floorPlan, tell: (reading) => told.push(reading) });
  /** Gives what motion is told of the last of them. */
  const see = (count: number, pose: Pose = HERE, people: Point[] = []) => {
    for (let left = count; left > 0; left -= 1) {
      told = [];
      scans += 1;
      scanProcessor.readScan({ ...scanAt(world, pose, scans, people), measuredAtS: scans / 10 });
    }
    return Object.fromEntries(told.map((reading) => [reading.source, reading]));
  };
  return { scanProcessor, see, first: see(1), told: () => told };
}

function assertNear(pose: Pose, truth: Pose): void {
  const isNear = distanceM(pose, truth) < 0.05 && Math.abs(wrapRad(pose.heading - truth.heading)) < 0.03;
  assert.ok(isNear, `${JSON.stringify(pose)} is not ${JSON.stringify(truth)}`);
}

function assertFound(located: Located, by: string, truth: Pose = HERE): void {
  assert.equal(located.found && located.by, by, JSON.stringify(located));
  assertNear(located.pose, truth);
}

describe("finding a standing robot", () => {
  test("takes the last pose, then home, then a search, each only if the scan agrees", () => {
    const elsewhere = { x: 2, y: -0.3, heading: 2 };
    assertFound(standing(ROOM).scanProcessor.locate({ last: HERE, home: elsewhere }), "last");
    assertFound(standing(ROOM).scanProcessor.locate({ last: elsewhere, home: HERE }), "home");
    assertFound(standing(ROOM).scanProcessor.locate({ last: elsewhere, home: elsewhere }), "search");
  });

  test("refines a rough pose, and refuses one that is a metre out or faces the wrong way", () => {
    assertFound(standing(ROOM).scanProcessor.locate({ at: { x: 0.5, y: 0, heading: 0.1 } }), "given");
    const { scanProcessor } = standing(ROOM);
    for (const at of [
      { ...HERE, x: 1.4 },
      { ...HERE, heading: 3.6 },
      { ...HERE, x: 1e6 },
    ]) {
      const located = scanProcessor.locate({ at, last: HERE });
      assert.deepEqual([located.found, located.candidates], [false, []]);
    }
    assert.equal(scanProcessor.view().state, "unplaced");
  });

  test("asks where two rooms fit, and takes either as the answer", () => {
    const { scanProcessor } = standing(TWINS);
    const asked = scanProcessor.locate({});
    assert.equal(asked.found, false);
    const [west, east, ...others] = asked.candidates.toSorted((one, other) => one.x - other.x);
    assertNear(west, HERE);
    assertNear(east, TWIN);
    assert.deepEqual(others, []);
    assertFound(scanProcessor.locate({ at: east }), "given", TWIN);
    assertFound(scanProcessor.locate({}), "tracking", TWIN);
  });

  test("does not arm where it is tracking, if it was carried to a room that fits clearly better", () => {
    // Too far off for the tracker to look there.
    const [{ scanProcessor, see }, farTwin] = [standing(lookAlikes(12)), { ...HERE, x: HERE.x + 12 }];
    assertFound(scanProcessor.locate({ at: HERE }), "given");
    see(10, farTwin);
    assert.equal(scanProcessor.view().state, "tracking");
    assertFound(scanProcessor.locate({ last: HERE }), "search", farTwin);
  });

  test("does not take the last pose once it is lost, however well that fits", () => {
    const { scanProcessor, see } = standing(TWINS);
    assertFound(scanProcessor.locate({ at: HERE }), "given");
    see(10, { x: 2.2, y: -0.5, heading: 2.5 });
    assert.equal(scanProcessor.view().state, "lost");
    see(1, TWIN);
    assert.equal(scanProcessor.locate({ last: HERE }).candidates?.length, 2);
  });

  test("claims no place in a room that is not on the plan", () => {
    assert.equal(standing(ROOM, TRIANGLE).scanProcessor.locate({ last: HERE }).found, false);
  });
});

describe("what motion is told", () => {
  test("no position until the robot is found", () => {
    const { scanProcessor, first, see } = standing(ROOM);
    assert.deepEqual(Object.keys(first), ["lidar", "obstacles"]);
    assert.equal(first.lidar.problem.kind, "lost");
    scanProcessor.locate({});
    const { lidar, position } = see(1);
    assert.equal(lidar.problem, null);
    assertNear(position.pose, HERE);
  });

  test("people all round are clutter and obstacles, and do not make it lost", () => {
    const { scanProcessor, see } = standing(ROOM);
    scanProcessor.locate({});
    const people = [0, 1.3, 2.6, 3.9, 5.1].map((rad) => ({
      x: HERE.x + 0.6 * Math.cos(rad),
      y: HERE.y + 0.6 * Math.sin(rad),
    }));
    const { position, obstacles } = see(25, HERE, people);
    assertNear(position.pose, HERE);
    assert.ok(Math.abs(Math.min(...obstacles.ranges.map(({ rangeM }) => rangeM)) - 0.4) < 0.04);
    const { clutter } = scanProcessor.view();
    assert.ok(clutter.length > 0);
    assert.ok(clutter.every((point) => people.some((person) => distanceM(person, point) < 0.3)));
  });

  test("carried away, it is lost, and stays so until it is found again", () => {
    const { scanProcessor, see } = standing(ROOM);
    scanProcessor.locate({});
    const there = { x: 2.2, y: 0, heading: 0.5 };
    const { lidar, position } = see(6, there);
    assert.deepEqual([lidar.problem.kind, position], ["lost", undefined]);
    assert.equal(see(10).lidar.problem.kind, "lost");
    see(1, there);
    assertFound(scanProcessor.locate({ last: HERE }), "search", there);
  });

  test("a scan with no returns is blindness, not a clear way", () => {
    const { scanProcessor, told } = standing(ROOM);
    scanProcessor.locate({});
    told().length = 0;
    scanProcessor.readScan({ measuredAtS: 1, sensor: { x: 0, y: 0 }, beams: [] });
    assert.deepEqual(
      told().map(({ source, problem }) => [source, problem?.kind]),
      [["lidar", "blind"]],
    );
    assert.equal(scanProcessor.locate({}).found, false);
  });

  test("someone who steps nearer than the lidar can see is still in the way, until it sees past them", () => {
    const { scanProcessor, told } = standing(ROOM);
    const pose = { ...HERE, heading: 0 };
    const nearestWith = (aheadM: number, measuredAtS: number): number => {
      const scan = scanAt(ROOM, pose, 1, [{ x: pose.x + aheadM + 0.2, y: pose.y }]);
      scanProcessor.readScan({
        ...scan,
        measuredAtS,
        beams: scan.beams.filter(({ rangeM }) => rangeM > 0.25),
      });
      const ahead = told()
        .at(-1)
        .ranges.filter(({ bearingRad }) => Math.abs(bearingRad) < 0.3);
      return Math.min(...ahead.map(({ rangeM }) => rangeM));
    };
    assert.ok(nearestWith(0.3, 1) < 0.35);
    assert.ok(nearestWith(0.1, 2) < 0.35);
    assert.ok(nearestWith(0.1, 60) < 0.35);
    assert.ok(nearestWith(1, 61) > 0.9);
  });

  test("with no floor plan, obstacles only", () => {
    const { lidar, position, obstacles } = standing(null, ROOM).first;
    assert.deepEqual([lidar.locates, lidar.problem, position], [false, null, undefined]);
    assert.ok(obstacles.ranges.length > 100);
  });

  test("the pose carries over to a new floor plan, which then judges it", () => {
    const { scanProcessor, see } = standing(ROOM);
    scanProcessor.locate({});
    scanProcessor.useFloorPlan(TWINS);
    assertNear(see(10).position.pose, HERE);
    scanProcessor.useFloorPlan(TRIANGLE);
    assert.equal(see(10).lidar.problem.kind, "lost");
  });

  test("a slow lidar, off centre on a spinning robot, is corrected for the turn during each scan", () => {
    const { scanProcessor } = standing(ROOM);
    scanProcessor.locate({});
    const poseAt = (atS: number): Pose => ({ ...HERE, heading: HERE.heading + 1.5 * Math.max(0, atS - 1) });
    const lidar = new SimulatedLidar(new World(ROOM), { turnS: 0.2, sensor: { x: 0.12, y: -0.05 } });
    for (let tick = 50; tick <= 200; tick += 1) {
      const atS = tick / 50;
      scanProcessor.readWheels({ atS, pose: { x: 0, y: 0, heading: wrapRad(1.5 * (atS - 1)) } });
      if (tick % 10 > 0) continue;
      scanProcessor.readScan(lidar.scan(poseAt, atS));
      assertNear(scanProcessor.view().pose, poseAt(atS));
    }
  });

  test("a robot that spins does not seem to wander, though its counts come after the scans that they belong to", () => {
    const { scanProcessor, told } = standing(ROOM);
    scanProcessor.locate({});
    const turnedRad = (atS: number): number => 1.5 * Math.max(0, atS - 1);
    const poseAt = (atS: number): Pose => ({ ...HERE, heading: HERE.heading + turnedRad(atS) });
    const lidar = new SimulatedLidar(new World(ROOM), {});
    for (let tick = 50; tick <= 300; tick += 1) {
      const [atS, countedAtS] = [tick / 50, (tick - 5) / 50];
      const pose = { x: 0, y: 0, heading: wrapRad(turnedRad(countedAtS)) };
      scanProcessor.readWheels({ atS: countedAtS, pose });
      if (tick % 5 > 0) continue;
      scanProcessor.readScan(lidar.scan(poseAt, atS));
      const fix = told().findLast(({ source }) => source === "position");
      assert.equal(fix.measuredAtS, atS);
      assert.ok(distanceM(fix.pose, HERE) < 0.025, `${distanceM(fix.pose, HERE)} m out at ${atS} s`);
      // Motion adds the turn that it has yet to count, so the fix must not hold it already.
      assertNear(fix.pose, poseAt(countedAtS));
    }
  });

  test("a scan that waits for its counts is judged as soon as they come, and not at the next scan", () => {
    const { scanProcessor, told } = standing(ROOM);
    scanProcessor.locate({});
    const problem = () => told().findLast(({ source }) => source === "lidar").problem;
    const count = (atS: number) =>
      scanProcessor.readWheels({ atS, pose: { x: atS / 100, y: 0, heading: 0 } });
    for (let atS = 1; atS <= 5; atS += 1) {
      count(atS - 0.05);
      scanProcessor.readScan({ ...scanAt(TRIANGLE, HERE, atS), measuredAtS: atS });
      assert.equal(problem(), null);
      count(atS + 0.01);
    }
    assert.equal(problem()?.kind, "lost");
  });
});

test("a search is made on a scan from after the request, and answered after a scan from after the search", () => {
  let nowS = 10;
  const steps: string[] = [];
  const search = (): Located => {
    steps.push("search");
    nowS += 2;
    return { found: true, pose: HERE, by: "search" };
  };
  const queue = new LocateQueue(
    search,
    () => steps.push("answer"),
    () => nowS,
  );
  queue.add(1, {});
  for (const scanAtS of [9.9, 10.1, 11, 12.1, 12.2]) {
    steps.push(`${scanAtS}`);
    queue.serve(scanAtS);
  }
  assert.deepEqual(steps, ["9.9", "10.1", "search", "11", "12.1", "answer", "12.2"]);
});
