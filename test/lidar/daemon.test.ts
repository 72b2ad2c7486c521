// The real daemon and its lidar process, with an emulated board and an emulated LD19 on pseudo-terminals.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { Walls } from "../../drivers/simulator/walls.ts";
import { ROOM, ROOM_WALLS, TWIN_WALLS } from "../core/localize/simulated.ts";
import { emulateLidar } from "../drivers/emulators/lidar.ts";
import { leg, viewFrom, worldOfOutlines } from "../drivers/emulators/views.ts";
import { EMULATED_ROBOT, isMoving } from "../support/board-emulator.ts";
import { installation } from "../support/built-daemon.ts";
import { eventually } from "../support/motion-process-rig.ts";

const OBJECTS = [
  { id: "sofa", type: "sofa", position: { x: 1.6, y: -0.2 } },
  { id: "desk", type: "desk", position: { x: -0.9, y: 1.6 } },
];
const mapWith = (walls: unknown): string => JSON.stringify({ rooms: [], objects: OBJECTS, walls });

function childOf(pid: number, script: string): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");
  return Number(children.find((child) => readFileSync(`/proc/${child}/cmdline`, "utf8").includes(script)));
}

test("it asks, arms, drives, and stops for a lidar that goes blind or whose process dies", async (t) => {
  const { board, cli, configure, start, write } = await installation(t, { board: true });
  const mounting = { x_m: 0.1, heading_deg: 90 };
  const view = viewFrom((ray) => Walls.of(ROOM).rangeM(ray, ray.heading, 12), board.pose, mounting);
  const lidar = emulateLidar(t, "ld19", view);
  configure({ lidar: { kind: "ld19", port: lidar.port, ...mounting } });
  write("home.json", mapWith(TWIN_WALLS));
  const { api, child, status } = await start();

  async function armsItself(): Promise<void> {
    const { pose } = await eventually("arming", async () => {
      const arming = await api.call("arm", {});
      return arming.armed && arming;
    });
    assert.ok(distanceM(pose, board.pose()) < 0.06);
  }
  async function stopsInMidTrip(fault: () => void, detail: RegExp): Promise<void> {
    await api.call("ask", { text: "go to the desk", approve: true });
    await eventually("the wheels to turn", () => isMoving(board.commands.at(-1)));
    fault();
    await eventually("a zero", () => !isMoving(board.commands.at(-1)));
    const stop = await eventually("the stop", async () => (await status()).stop);
    assert.equal(stop.cause, "lidar-blind");
    assert.match(stop.detail, detail);
  }

  const asked = await cli("arm");
  assert.equal(asked.status, 3);
  assert.match(asked.stderr, /fits 2 places.*\n {2}1\. --at .*\n {2}2\. --at /);
  assert.equal((await cli("arm", "--at", "2,0,3")).status, 4);

  write("home.json", mapWith(ROOM_WALLS));
  await api.call("reload", {});
  assert.match((await cli("arm")).stdout, /^Armed at .*: the only place/);
  const trip = await cli("ask", "go to the sofa", "--yes", "--wait");
  assert.equal(trip.status, 0, trip.stdout + trip.stderr);
  assert.ok(distanceM(board.pose(), OBJECTS[0].position) < 0.75);
  assert.ok(distanceM(board.pose(), (await status()).pose) < 0.06);

  await stopsInMidTrip(() => {
    lidar.firmware.view = () => 0;
  }, /lidar/);
  lidar.firmware.view = view;
  await armsItself();

  await stopsInMidTrip(() => process.kill(childOf(child.pid, "lidar/main"), "SIGKILL"), /process ended/);
  await armsItself();

  process.kill(childOf(child.pid, "motion/main"), "SIGKILL");
  await eventually("the stop", async () => (await status()).stop);
  await armsItself();
});

test("among speckle it holds for a black chair's leg, and for nothing else", async (t) => {
  const { board, configure, start, write } = await installation(t, { board: true });
  const spot = { x: 0.9, y: -0.1 };
  let chair = worldOfOutlines(leg(spot, 0.02));
  const world = (ray) => chair(ray) || Walls.of(ROOM).rangeM(ray, ray.heading, 12);
  const lidar = emulateLidar(t, "ld19", viewFrom(world, board.pose));
  const intensityAt = (rangeM: number) => (rangeM < 1 ? 10 : 200);
  Object.assign(lidar.firmware, { speckle: 0.01, noiseM: 0.015, intensityAt });
  configure({ lidar: { kind: "ld19", port: lidar.port } });
  write("home.json", mapWith(ROOM_WALLS));
  const { api, status } = await start();
  await eventually("arming", async () => (await api.call("arm", { pose: board.pose() })).armed);

  await api.call("ask", { text: "go to the sofa", approve: true });
  await eventually("a hold", () => board.pose().x > 0.2 && !isMoving(board.commands.at(-1)));
  await sleep(2500);
  const gapM = distanceM(board.pose(), spot) - EMULATED_ROBOT.radius_m;
  assert.ok(gapM > 0.12 && gapM < 0.3, `${gapM} m`);

  chair = () => 0;
  await eventually("it to go on", () => isMoving(board.commands.at(-1)));
  await eventually("the next zero", () => !isMoving(board.commands.at(-1)));
  assert.ok(distanceM(board.pose(), OBJECTS[0].position) < 0.75);
  assert.equal((await status()).stop, null);
});

test("a lidar port that does not open is named, and the daemon does not start", async (t) => {
  const { configure, folder, start } = await installation(t, { board: true });
  configure({ lidar: { kind: "ld19", port: `${folder}/no-lidar` } });
  await assert.rejects(start(), /no-lidar/);
});
