// `npm run bench:routes [-- PART...]`: the parts are warehouse, large, speed, lengths and accuracy. It needs ../shared/data.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import PF from "pathfinding";
import { pathLengthM } from "../../daemon/core/geometry/geometry.ts";
import { routeToPoint } from "../../daemon/core/planner/floor-routes.ts";
import { searchGrid } from "../../daemon/core/planner/grid-search.ts";
import { nearestFirst, shortestOrder } from "../../daemon/core/planner/visiting-order.ts";
import { prepareMap, withFloorPlan } from "../../daemon/site/map-file.ts";
import { configurationSpaceOf } from "../../daemon/site/tables/floors.ts";
import { routedMap } from "../../dist/daemon/site/tables/routed-map.js";
import { comparedDistances, shareOfTolerance } from "../site/tables/reference.ts";
import { furnished, leastGapM, movingAi, ROS_MAPS, seeded, spotOn } from "../site/tables/samples.ts";
import { RADIUS_M, siteOn, tripOn } from "../site/tables/trips.ts";
import { box, CONFIG } from "../support/home.ts";
import { largeSite } from "../support/large-site.ts";
import { large } from "./large-routes.ts";
import {
  bytesOf,
  figure,
  legTimesMs,
  mean,
  median,
  most,
  report,
  rivalTimesMs,
  spread,
  timed,
} from "./route-timing.ts";

/** Doors are one cell wide, so this robot has 5 cm to spare on each side. */
const ROOMS = { cellM: 0.5, radiusM: 0.2 };

function lengths(): void {
  const { map, grid, scenarios } = movingAi(ROOMS.cellM);
  const space = configurationSpaceOf(map, ROOMS);
  const rows = scenarios.map(({ from, to, optimumM }) => {
    const shortest = searchGrid(space, space.cellAt(from), space.cellAt(to), 0);
    const route = routeToPoint(space, from, to);
    const spareM = leastGapM(grid, route, ROOMS.cellM / 2) - ROOMS.radiusM;
    return {
      errorM: Math.abs(pathLengthM(shortest) - optimumM),
      stretch: pathLengthM(route) / optimumM,
      spareM,
    };
  });
  const optimal = rows.filter(({ errorM }) => errorM < 1e-4).length;
  const stretches = rows.map(({ stretch }) => stretch);
  const spareM = -most(rows.map((row) => -row.spareM));
  report(`the search's length is the optimum in ${optimal} of ${rows.length}`, optimal === rows.length);
  report(
    `route / optimum: mean ${figure(mean(stretches))}, worst ${figure(most(stretches))}`,
    most(stretches) <= 1.1,
  );
  report(`least gap between the body and a wall: ${figure(100 * spareM)} cm`, spareM > 0);
}

/** Over many groups of ten, so that no one answer is remembered by the processor. */
function orderingUs(order, groups: string[][], start, distances, rounds: number): number {
  const run = (): void => {
    for (let round = 0; round < rounds; round++) for (const ids of groups) order(ids, start, distances);
  };
  return (1000 * median(Array.from({ length: 11 }, () => timed(run).ms))) / rounds / groups.length;
}

function speed(): void {
  const { grid, scenarios: all } = movingAi(ROOMS.cellM);
  const scenarios = all.filter((_, index) => index % 20 === 10);
  const objects = scenarios.map(({ to }, index) => ({ id: `goal_${index}`, type: "goal", position: to }));
  const map = routedMap(withFloorPlan({ rooms: [], objects }, grid), ROOMS);
  const { tables, distances } = map;
  const { ms: buildMs, result: data } = timed(() => tables.data);
  const { distances: toHubs, hops, betweenM, approaches, entryNodes, entryGapsM } = data;
  const ownBytes = bytesOf({ toHubs, hops, betweenM, approaches, entryNodes, entryGapsM });
  report(
    `${objects.length} places: ${figure(buildMs / objects.length)} ms and ${figure(ownBytes / objects.length / 1000)} kB each`,
  );
  const trips = scenarios.map((scenario, index) => ({ ...scenario, id: objects[index].id }));
  const random = seeded(1);
  const anywhere = Array.from({ length: 5 * trips.length }, (_, index) => {
    const { id, to } = trips[index % trips.length];
    return { from: spotOn(tables.space, random), id, to };
  });
  const [coldMs, anywhereMs, warmMs] = [trips, anywhere, trips].map((set) => legTimesMs(map, set));
  const starMs = mean(rivalTimesMs(PF.AStarFinder, grid, trips));
  const [jumpColdMs, jumpAnywhereMs, jumpWarmMs] = [trips, anywhere, trips].map((set) =>
    mean(rivalTimesMs(PF.JumpPointFinder, grid, set)),
  );
  const jumpMs = Math.min(jumpColdMs, jumpWarmMs);
  report(
    `pathfinding, mean of ${scenarios.length} scenarios: A* ${figure(starMs)} ms, jump point search ${figure(jumpMs)} ms`,
  );
  const lookUp = () =>
    scenarios.map(({ from }, index) => tables.pathFrom(tables.space.cellAt(from), objects[index].id));
  const passesMs = Array.from({ length: 21 }, () => timed(lookUp).ms / scenarios.length);
  const [tableMs, quickerMs] = [median(passesMs), Math.min(starMs, jumpMs)];
  const stretch = mean(lookUp().map((path, index) => pathLengthM(path) / scenarios[index].optimumM));
  report(
    `a route from the tables: ${figure(1000 * tableMs)} µs, ${figure(quickerMs / tableMs)} times faster (first pass ${figure(1000 * passesMs[0])} µs; ${figure(stretch)} of the optimum's length)`,
    quickerMs / tableMs >= 100,
  );
  for (const [name, timesMs, rivalMs, target] of [
    ["the scenarios, as the process's first routes", coldMs, jumpColdMs, 0],
    [`then ${anywhere.length} from random spots`, anywhereMs, jumpAnywhereMs, 10],
    ["then the scenarios again", warmMs, jumpMs, 10],
  ]) {
    const times = rivalMs / mean(timesMs);
    report(
      `as driven, ${name}: ${spread(timesMs)}; ${figure(times)} times faster than jump point search's ${figure(rivalMs)} ms`,
      times >= target,
    );
  }
  const groups = Array.from({ length: 50 }, () =>
    objects
      .map(({ id }) => [random(), id])
      .sort(([a], [b]) => a - b)
      .slice(0, 10)
      .map(([, id]) => id),
  );
  for (const [name, start] of [
    ["a place", "goal_0"],
    ["a free spot", scenarios[0].from],
  ]) {
    const nearestUs = orderingUs(nearestFirst, groups, start, distances, 400);
    const exactUs = orderingUs(shortestOrder, groups, start, distances, 1);
    report(
      `ten stops from ${name}: nearest first ${figure(nearestUs)} µs, shortest ${figure(exactUs)} µs`,
      nearestUs < 5,
    );
  }
}

function accuracy(): void {
  const { document, grid } = largeSite({ places: 2000, ragged: true });
  for (const [name, layers] of [...Object.entries(ROS_MAPS), ["100 m by 100 m"]]) {
    const { tables } = siteOn(
      layers ? furnished(layers, 30, RADIUS_M).map : withFloorPlan(document, grid),
    ).map;
    const random = seeded(3);
    const ids = [...tables.layout.places.keys()].slice(0, !layers || name.startsWith("warehouse") ? 1 : 5);
    const shares = ids.flatMap((id) => comparedDistances(tables, id, 1500, random)).map(shareOfTolerance);
    report(
      `${name}: the worst of ${shares.length} distances uses ${figure(100 * most(shares))}% of the tolerance`,
      most(shares) <= 1,
    );
  }
}

/** With the built program, as a daemon starts: the time includes its child process and reading the map. */
async function startOn(folder: string) {
  const { MapWorkers } = await import("../../dist/daemon/site/workers.js");
  const workers = new MapWorkers();
  const delay = monitorEventLoopDelay();
  delay.enable();
  const startMs = performance.now();
  await workers.load(join(folder, "surefoot.yaml")).finally(() => workers.close());
  const tookS = (performance.now() - startMs) / 1000;
  await new Promise((resolve) => setTimeout(resolve, 30));
  delay.disable();
  return { tookS, stallMs: delay.max / 1e6 };
}

function reportTrips(value): void {
  const random = seeded(2);
  const rooms = value.objects.slice(0, 30).map(({ position: { x, y } }, index) => ({
    id: `bay_${index}`,
    type: "Bay",
    outline: box(x - 2, y - 2, x + 2, y + 2),
  }));
  const site = siteOn(prepareMap({ ...value, rooms }));
  const trips = rooms.map((room, index) => ({
    from: spotOn(site.map.tables.space, random),
    stops: [`box_${30 + index}`],
    avoid: [room.id],
  }));
  tripOn(site, trips[0].from, trips[0].stops);
  for (const isAvoiding of [false, true]) {
    const timesMs = trips.map(
      ({ from, stops, avoid }) => timed(() => tripOn(site, from, stops, isAvoiding ? { avoid } : {})).ms,
    );
    report(
      `a trip drafted and permitted${isAvoiding ? ", avoiding a room" : ""}: median ${figure(median(timesMs))} ms, worst ${figure(most(timesMs))} ms`,
    );
  }
}

async function warehouse(): Promise<void> {
  const costs = [];
  for (const count of [20, 200, 2000]) {
    const folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
    try {
      writeFileSync(
        join(folder, "home.json"),
        JSON.stringify(furnished(ROS_MAPS.warehouse, count, RADIUS_M).value),
      );
      writeFileSync(join(folder, "surefoot.yaml"), JSON.stringify(CONFIG));
      const [built, cached] = [await startOn(folder), await startOn(folder)];
      const cache = join(folder, "state", "tables");
      const megabytes = statSync(join(cache, readdirSync(cache)[0])).size / 1e6;
      report(
        `${count} places: built in ${figure(built.tookS)} s, from the cache in ${figure(cached.tookS)} s, ${figure(megabytes)} MB; the caller's longest stall ${figure(Math.max(built.stallMs, cached.stallMs))} ms`,
        count !== 200 || (built.tookS < 20 && cached.tookS < 1 && megabytes < 150),
      );
      costs.push([built.tookS, megabytes]);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
  const [time, size] = costs[2].map((cost, index) => cost / costs[1][index]);
  report(
    `ten times the places: ${figure(time)} times the time, ${figure(size)} times the size`,
    Math.max(time, size) <= 11,
  );
  reportTrips(furnished(ROS_MAPS.warehouse, 60, RADIUS_M).value);
}

const PARTS = { warehouse, large, speed, lengths, accuracy };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!names.every((name) => name in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
if (names.length === 1) {
  console.log(`${names[0]}, on ${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}`);
  await PARTS[names[0]]();
} else {
  // A process for each part, so that none pays for the heap that another has left.
  for (const name of names) {
    const { status } = spawnSync(process.execPath, [...process.execArgv, process.argv[1], name], {
      stdio: "inherit",
    });
    if (status !== 0) process.exitCode = 1;
  }
}
