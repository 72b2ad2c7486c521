import assert from "node:assert/strict";
import { test } from "node:test";
import { intentToReach } from "../../daemon/planning/drafting.ts";
import { planHere } from "../../daemon/planning/planner.ts";
import { PlanningProcess } from "../../daemon/planning/process-link.ts";
import { assembleSite } from "../../daemon/site/site.ts";
import { flat, SHUT_EAST, wall } from "../site/tables/flat.ts";
import { siteOn, tripOn } from "../site/tables/trips.ts";
import { homeSite, keepOut } from "../support/home.ts";
import { eventually } from "../support/motion-process-rig.ts";

const OPEN = siteOn(flat());

function requestOn(site, placeId = "bed") {
  const { nowS, dateMs, motion, modelId } = tripOn(OPEN, { x: 1, y: 1 }, ["bed"]).snapshot;
  const moment = { nowS, dateMs, motion, modelId, unavailable: [], permitted: [] };
  return { id: "trip", intent: intentToReach(placeId), site, moment, homeId: "desk" };
}

function planner(t, deadlineS?: number) {
  const process = new PlanningProcess(deadlineS);
  t.after(() => process.close());
  return { process, plan: (request) => new Promise((answer) => process.plan(request, answer)) };
}

test("each request is planned on the site that it names, in any order", async (t) => {
  const { plan } = planner(t);
  const zoned = flat({ zones: [keepOut("wet", 4, 0, 5, 2)] });
  const sites = [
    OPEN,
    siteOn(flat({ walls: SHUT_EAST })),
    OPEN,
    // As while a saved map's tables are being built.
    assembleSite(OPEN.config, { ...zoned, tables: OPEN.map.tables }),
    siteOn(flat({ walls: [wall("door", 6, 0.5, 6, 1.5)] })),
    siteOn(flat(), { policy: { zones: [keepOut("wet", 4, 0, 5, 2)] } }),
    homeSite(),
  ];
  const requests = sites.map((site) => requestOn(site, site.map.grid ? "bed" : "sofa"));
  const answers = await Promise.all(requests.map(plan));
  assert.deepEqual(answers, requests.map(planHere));
  assert.deepEqual(
    answers.map(({ route }) => route.check ?? "planned"),
    ["planned", "route", "planned", "planned", "planned", "planned", "planned"],
  );
});

test("a planner that dies refuses the request that it had, and the next is planned", async (t) => {
  const { process: planning, plan } = planner(t);
  await plan(requestOn(OPEN));
  const { pid } = planning;
  process.kill(pid, "SIGSTOP");
  const answers = Promise.all([plan(requestOn(OPEN)), plan(requestOn(OPEN))]);
  process.kill(pid, "SIGKILL");
  const [lost, next] = await answers;
  assert.match(lost.route.reason, /The planning process ended \(SIGKILL\)$/);
  assert.deepEqual(next, planHere(requestOn(OPEN)));
});

test("the route that a trip waits for goes first, and outlives a planner's death", async (t) => {
  const { process: planning, plan } = planner(t);
  await plan(requestOn(OPEN));
  process.kill(planning.pid, "SIGSTOP");
  const order = [];
  const requests = [
    ["a", true],
    ["b", false],
    ["c", true],
  ].map(([id, isUrgent]) => ({ ...requestOn(OPEN), id, isUrgent }));
  const answers = requests.map((request) => plan(request).then(({ route }) => order.push(route.id)));
  process.kill(planning.pid, "SIGKILL");
  await Promise.all(answers);
  assert.deepEqual(order, ["c", "a", "b"]);
});

test("a planner that dies while idle is replaced unasked", async (t) => {
  const { process: planning, plan } = planner(t);
  planning.prepare(OPEN);
  await plan(requestOn(OPEN));
  const { pid } = planning;
  process.kill(pid, "SIGKILL");
  await eventually("another", () => ![pid, undefined].includes(planning.pid));
  assert.ok((await plan(requestOn(OPEN))).route.legs);
});

test("a planner that hangs is killed, and a flood is refused", async (t) => {
  const { process: planning, plan } = planner(t, 0.3);
  const first = plan(requestOn(OPEN));
  const flood = Array.from({ length: 33 }, () => plan(requestOn(OPEN)));
  process.kill(await eventually("the process", () => planning.pid), "SIGSTOP");
  assert.equal((await flood.at(-1)).route.reason, "too many routes are being planned");
  assert.match((await first).route.reason, /gave no answer in 0.3 s/);
});
