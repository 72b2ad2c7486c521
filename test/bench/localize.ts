// The localiser's figures. `node --import tsx test/bench/localize.ts [PART...] [--all]`
// Without --all, the slow parts take every fifth case.

import { distanceM, type Pose } from "../../daemon/core/geometry/geometry.ts";
import { pointOnBearing, rolled } from "../../daemon/core/geometry/plane.ts";
import { outlineOf } from "../../daemon/core/localize/outline.ts";
import { WallField } from "../../daemon/core/localize/wall-field.ts";
import { CELL, type OccupancyGrid } from "../../daemon/core/world/grid.ts";
import { locate } from "../../daemon/lidar/locate.ts";
import { ScanProcessor } from "../../daemon/lidar/scan-processor.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { loadRosMap } from "../../daemon/site/maps/ros-map.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { SimulatedLidar } from "../../drivers/simulator/lidar.ts";
import { World } from "../../drivers/simulator/world.ts";
import * as run from "../core/localize/recording.ts";
import { scanAt, somewhereOn } from "../core/localize/simulated.ts";

const ROS_MAPS = ["aws-small-house/map", "nav2/depot", "nav2/warehouse", "nav2/tb3_sandbox"];
const args = process.argv.slice(2);
const every = args.includes("--all") ? 1 : 5;
const lines = run.readRecording();
const building = new WallField(loadRosMap(run.LASER_MAP));

const rosMap = (name: string): OccupancyGrid =>
  loadRosMap(packageFile(`../shared/data/ros-maps/${name}.yaml`));
const cm = (errorsM: number[], share: number): string =>
  `${(100 * run.quantile(errorsM, share)).toFixed(1)} cm`;

const sampledStarts = (): run.Line[][] =>
  run.startingPoints(lines, 60).filter((_, index) => index % every === 0);

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Cells of twice the side. One wall cell makes a wall, and else one floor cell makes floor. */
function coarse(grid: OccupancyGrid): OccupancyGrid {
  const [columns, rows] = [grid.columns >> 1, grid.rows >> 1];
  const cells = Uint8Array.from({ length: columns * rows }, (_, index) => {
    const first = 2 * Math.floor(index / columns) * grid.columns + 2 * (index % columns);
    const four = [0, 1, grid.columns, grid.columns + 1].map((offset) => grid.cells[first + offset]);
    return [CELL.occupied, CELL.free].find((cell) => four.includes(cell)) ?? CELL.unknown;
  });
  return { ...grid, columns, rows, cells, cellM: 2 * grid.cellM };
}

/** Erases the walls in a quarter of the half-metre squares. */
function gappy(grid: OccupancyGrid): OccupancyGrid {
  const dice = new Dice(1, "gaps");
  const side = Math.round(0.5 / grid.cellM);
  const erased = Array.from({ length: grid.cells.length / side }, () => dice.chance(0.25));
  const cells = grid.cells.map((cell, index) => {
    const square =
      Math.floor(index / grid.columns / side) * grid.columns + Math.floor((index % grid.columns) / side);
    return cell === CELL.occupied && erased[square] ? CELL.free : cell;
  });
  return { ...grid, cells };
}

function tracking(): void {
  const far = run.withPoorOdometry(run.sparse(lines, 0.9), 1);
  const withGaps = new WallField(gappy(building.grid));
  const cases: [string, WallField, run.Line[]][] = [
    ["as recorded", building, lines],
    ["a cheap lidar", building, run.withCheapLidar(lines, 1)],
    ["three people close by", building, run.withPeople(lines, 1)],
    ["10 cm cells", new WallField(coarse(building.grid)), lines],
    ["a quarter of the walls erased", withGaps, lines],
    ["scans a metre apart", building, run.sparse(lines, 0.9)],
    ["a metre apart, poor odometry", building, far],
    ["a metre apart, poor odometry, cheap lidar", building, run.withCheapLidar(far, 1)],
    ["a metre apart, poor odometry, people", building, run.withPeople(far, 1)],
    ["a metre apart, poor odometry, walls erased", withGaps, far],
  ];
  for (const [name, field, spoilt] of cases) {
    const fromMs = cpuMs();
    const { errorsM, lostScans } = run.track(field, spoilt);
    const cost = `${((cpuMs() - fromMs) / spoilt.length).toFixed(2)} ms a scan`;
    console.log(
      `${name}: median ${cm(errorsM, 0.5)}, p95 ${cm(errorsM, 0.95)}, worst ${cm(errorsM, 1)}, ${lostScans} of ${spoilt.length} scans lost, ${cost}`,
    );
  }
}

function lost(): void {
  const starts = run.startingPoints(lines, 60);
  const spoilers: Record<string, (rest: run.Line[]) => run.Line[]> = {
    mirrored: (rest) => [...rest.slice(0, 1), ...run.mirrored(rest.slice(1, 31))],
    "odometry leaps 2 m": run.withOdometryLeap,
    "carried 2 m": run.carried,
  };
  for (const [name, spoil] of Object.entries(spoilers)) {
    const counts = starts.map((rest) => run.scansUntilLost(building, spoil(rest)));
    const inTime = counts.filter((count) => count <= 10).length;
    console.log(
      `${name}: lost within ten scans from ${inTime} of ${starts.length} starts; median ${run.quantile(counts, 0.5)}, worst ${run.quantile(counts, 1)}`,
    );
  }
}

function finding(): void {
  const starts = sampledStarts();
  const found = starts.flatMap((rest) => run.findFrom(building, rest, 10) ?? []);
  const travelsM = found.map(({ travelM }) => travelM);
  const errorsM = found.map(({ errorM }) => errorM);
  console.log(
    `no start: found within 10 m from ${found.length} of ${starts.length} starts; median ${run.quantile(travelsM, 0.5).toFixed(1)} m, worst ${run.quantile(travelsM, 1).toFixed(1)} m; worst error ${cm(errorsM, 1)}`,
  );
}

function mirrored(): void {
  const few = sampledStarts().filter((_, index) => index % 6 === 0);
  const claims = few.filter((rest) => run.findFrom(building, run.mirrored(rest), 10));
  console.log(`no start, mirrored scans: a place claimed from ${claims.length} of ${few.length} starts`);
}

/** One scan of a standing robot, with two people 0.6 to 1.5 m from it. */
function arming(): void {
  for (const name of ROS_MAPS) {
    const field = new WallField(rosMap(name));
    const dice = new Dice(1, name);
    const totals = {
      found: 0,
      asked: 0,
      askedWithoutIt: 0,
      refused: 0,
      wrong: 0,
      roughTaken: 0,
      farTaken: 0,
    };
    const searchesMs: number[] = [];
    const errorsM: number[] = [];
    for (let seed = 0; seed < 30 / every; seed += 1) {
      const truth = somewhereOn(field.grid, dice);
      const near = (leastM: number, mostM: number): Pose => ({
        ...pointOnBearing(truth, dice.around(0, Math.PI), dice.between(leastM, mostM)),
        heading: truth.heading + dice.around(0, 0.4),
      });
      const outline = outlineOf(scanAt(field.grid, truth, seed, [near(0.6, 1.5), near(0.6, 1.5)]));
      const isRight = (pose: Pose): boolean => distanceM(pose, truth) < 0.3;
      const fromMs = cpuMs();
      const located = locate(field, outline, {});
      searchesMs.push(cpuMs() - fromMs);
      if (located.found) {
        totals[isRight(located.pose) ? "found" : "wrong"] += 1;
        errorsM.push(distanceM(located.pose, truth));
      } else if (located.candidates.length === 0) totals.refused += 1;
      else totals[located.candidates.some(isRight) ? "asked" : "askedWithoutIt"] += 1;
      const rough = locate(field, outline, { at: near(0, 0.4) });
      if (rough.found && isRight(rough.pose)) totals.roughTaken += 1;
      const far = locate(field, outline, { at: near(2, 2) });
      if (far.found && !isRight(far.pose)) totals.farTaken += 1;
    }
    console.log(
      `${name}: ${JSON.stringify(totals)}; worst error ${cm(errorsM, 1)}; search ${run.quantile(searchesMs, 0.5).toFixed(0)} ms, worst ${run.quantile(searchesMs, 1).toFixed(0)} ms`,
    );
  }
}

/** All that the lidar process computes, for five minutes of an LD06's scans among people. */
function cost(): void {
  const floorPlan = rosMap("aws-small-house/map");
  const dice = new Dice(1, "cost");
  const world = new World(floorPlan);
  for (let count = 0; count < 3; count += 1) world.addPerson(somewhereOn(floorPlan, dice));
  const lidar = new SimulatedLidar(world, { beams: 450 });
  const truths = [somewhereOn(floorPlan, dice)];
  const wheels: Pose[] = [{ x: 0, y: 0, heading: 0 }];
  const scans = Array.from({ length: 3000 }, (_, scan) => {
    for (let tick = 0; tick < 5; tick += 1) {
      const truth = truths.at(-1) as Pose;
      const leftM = world.hasRoom(pointOnBearing(truth, truth.heading, 0.2), 0.24) ? 0.006 : -0.004;
      const rightM = Math.abs(leftM);
      truths.push(rolled(truth, leftM, rightM, 0.29));
      wheels.push(rolled(wheels.at(-1) as Pose, 1.03 * leftM, 1.05 * rightM, 0.29));
      world.advance(truth, truths.at(-1) as Pose, 0.17, truths.length * 0.02);
    }
    return lidar.scan((atS) => truths[Math.round(atS / 0.02)] as Pose, (scan + 1) * 0.1);
  });
  const errorsM: number[] = [];
  const scanProcessor = new ScanProcessor({
    floorPlan,
    tell(reading) {
      JSON.stringify(reading);
      if (reading.source === "position")
        errorsM.push(distanceM(reading.pose, truths[Math.round(reading.measuredAtS / 0.02)] as Pose));
    },
  });
  scanProcessor.readScan(scanAt(floorPlan, truths[0] as Pose, 1));
  scanProcessor.locate({ at: truths[0] });
  const fromMs = cpuMs();
  for (const [index, scan] of scans.entries()) {
    for (let tick = 5 * index + 1; tick <= 5 * index + 5; tick += 1)
      scanProcessor.readWheels({ atS: tick * 0.02, pose: wheels[tick] as Pose });
    scanProcessor.readScan(scan);
    if (index % 2 === 0) scanProcessor.view();
  }
  const scanMs = (cpuMs() - fromMs) / scans.length;
  console.log(
    `small house: ${scanMs.toFixed(2)} ms a scan, so ${scanMs.toFixed(2)}% of a core at ten a second; median ${cm(errorsM, 0.5)}, p95 ${cm(errorsM, 0.95)}, ${scans.length - errorsM.length} scans lost`,
  );
}

const parts = { tracking, lost, finding, mirrored, arming, cost };
const chosen = args.filter((arg) => arg in parts);
for (const [name, part] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  console.log(`\n${name}`);
  part();
}
