import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadMap } from "../../daemon/site/map-file.ts";
import { installation, startSurefoot } from "../support/built-daemon.ts";
import { FLAT, NO_MAP, shareMapped } from "../support/explorations.ts";
import { eventually } from "../support/motion-process-rig.ts";
import { floorSpots } from "../support/random-trips.ts";

test("`map explore` ends with its terminal, goes on after the daemon is killed, and saves a ROS map", async (t) => {
  const config = {
    driver: { kind: "simulator", world: "flat.json" },
    lidar: { kind: "simulator" },
    policy: { mapping: { speed_mps: 0.3 } },
  };
  const site = await installation(t, { config, map: NO_MAP });
  const world = site.write("flat.json", JSON.stringify(FLAT));
  const first = await site.start();
  const disarmed = await site.cli("map", "explore", "--yes");
  assert.deepEqual([disarmed.status, /surefoot arm/.test(disarmed.stdout)], [4, true]);
  await eventually("an arming", async () => (await site.cli("arm")).status === 0, 30);
  assert.equal((await site.cli("map", "explore")).status, 2);

  const terminal = startSurefoot(["map", "explore", "--yes", "--config", site.configFile]);
  await eventually("it to turn", async () => (await first.status()).pose.heading > 2, 60);
  terminal.child.kill("SIGKILL");
  await eventually("it to rest", async () => (await first.status()).state === "idle", 20);
  assert.match((await first.status()).mapping.exploration.text, /terminal was lost/);
  assert.match((await site.cli("map", "mark", "mat")).stdout, /map that is being made/);
  first.child.kill("SIGKILL");
  await first.ended;

  await site.start();
  await eventually("an arming", async () => (await site.cli("arm")).status === 0, 30);
  const { status, stdout, stderr } = await site.cli("map", "explore", "--yes", "--wait", "--json");
  assert.deepEqual([status, JSON.parse(stdout).saved], [0, true], stdout + stderr);
  const { floorPlan, document } = loadMap(join(site.folder, "home.json"));
  const share = shareMapped(floorPlan, floorSpots(loadMap(world).grid, 0.22, { x: 0, y: 0 }));
  assert.ok(share > 0.99, `${share}`);
  assert.deepEqual(
    document.objects.map(({ id }) => id),
    ["mat"],
  );
  const yaml = JSON.parse(readFileSync(join(site.folder, "home.json"), "utf8")).floor_plan;
  assert.match(readFileSync(join(site.folder, yaml), "utf8"), /image: .*\.pgm/);
  assert.equal((await site.cli("map", "discard")).status, 2);
});
