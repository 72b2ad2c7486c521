// The part of the routes benchmark on a floor of 100 m by 100 m with 2,000 places, and walls as a lidar draws them.
import type { Tables } from "../../daemon/core/planner/tables.ts";
import { withFloorPlan } from "../../daemon/site/map-file.ts";
import { seeded, spotOn } from "../site/tables/samples.ts";
import { siteOn, tripOn } from "../site/tables/trips.ts";
import { largeSite } from "../support/large-site.ts";
import { bytesOf, figure, legTimesMs, median, report, spread, timed } from "./route-timing.ts";

const TRIPS = 100;

function reportDistances(tables: Tables, random: () => number): void {
  const ids = [...tables.layout.places.keys()];
  const rows = Array.from({ length: TRIPS }, () => {
    const spot = spotOn(tables.space, random);
    const firstMs = timed(() => tables.distances.distanceM(spot, ids[0])).ms;
    return { firstMs, allMs: timed(() => ids.map((id) => tables.distances.distanceM(spot, id))).ms };
  });
  const eachUs = (1000 * median(rows.map((row) => row.allMs))) / ids.length;
  report(`the first distance from a new spot: ${spread(rows.map((row) => row.firstMs))}`);
  report(`each distance after that: ${figure(eachUs)} µs`, eachUs < 5);
}

function reportRoutes(site, random: () => number): void {
  const { document, places, tables } = site.map;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const plain = Array.from({ length: TRIPS }, () => ({
    from: spotOn(tables.space, random),
    id: pick(document.objects).id,
  }));
  const avoiding = plain.map((trip) => {
    const room = pick(document.rooms.filter(({ id }) => id !== places.get(trip.id).roomId));
    return { ...trip, keepOut: [room], avoid: [room.id] };
  });
  // A person on the route, or a row of things right across a corridor.
  const past = (widthM: number) =>
    plain.flatMap((trip) => {
      const { route } = tripOn(site, trip.from, [trip.id]);
      const at = route.findIndex((to, index) => index > 0 && Math.abs(to.x - route[index - 1].x) > 8);
      if (at < 0) return [];
      const [x, y] = ["x", "y"].map((axis) => (route[at - 1][axis] + route[at][axis]) / 2);
      const obstacles = Array.from({ length: 50 }, (_, index) => ({ x, y: y + widthM * (index / 49 - 0.5) }));
      return { ...trip, obstacles };
    });
  const kinds = {
    "a route": plain,
    "avoiding a room": avoiding,
    "past a person": past(0.4),
    "round a blocked corridor": past(4),
  };
  for (const [name, trips] of Object.entries(kinds)) {
    const timesMs = legTimesMs(site.map, trips);
    const refused = trips.filter((trip) => tripOn(site, trip.from, [trip.id], trip).refusal).length;
    report(`${name}: ${spread(timesMs)}; the gate refuses ${refused} of ${trips.length}`, refused === 0);
  }
}

export function large(): void {
  const { document, grid } = largeSite({ places: 2000, ragged: true });
  const map = withFloorPlan(document, grid);
  const peakMB = (): string => figure(process.resourceUsage().maxRSS / 1000);
  const [beforeMB, before] = [peakMB(), process.cpuUsage()];
  const site = siteOn(map);
  const { tables } = site.map;
  const tablesMB = bytesOf(tables.data) / 1e6;
  const { user, system } = process.cpuUsage(before);
  const cpuS = (user + system) / 1e6;
  report(
    `built in ${figure(cpuS)} s of CPU: ${figure(tablesMB)} MB of tables and ${figure(bytesOf(tables.space.data) / 1e6)} MB of clearances; the process's peak rose from ${beforeMB} to ${peakMB()} MB`,
    cpuS < 30,
  );
  const random = seeded(7);
  reportDistances(tables, random);
  reportRoutes(site, random);
  report(`the process's peak after those: ${peakMB()} MB`);
}
