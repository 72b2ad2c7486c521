import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { installation } from "../support/built-daemon.ts";
import { FLAT, NO_MAP } from "../support/explorations.ts";
import { eventually } from "../support/motion-process-rig.ts";
import { assertUsable, button, card, open, PHONE, saveMap, say, stateIs, visit } from "./browser.ts";

export function mappingTests() {
  test("a new user goes from no map to a named room, in the browser alone", async (t) => {
    const config = {
      driver: { kind: "simulator", world: "flat.json" },
      lidar: { kind: "simulator" },
      policy: { mapping: { speed_mps: 0.3 } },
    };
    const site = await installation(t, { model: true, config, map: NO_MAP });
    site.write("flat.json", JSON.stringify(FLAT));
    const { url, pair, status } = await site.start();
    const page = await visit(t, url, await pair("Ana", "operator"), PHONE);
    await button(page, "Make a map").tap();
    await button(page, "Arm the robot").tap();
    await button(page, "Begin a map").tap();
    await page.locator("canvas.grid").waitFor();

    const isAtRest = async () => (await status()).state === "idle";
    for (const letGo of [() => page.mouse.up(), () => page.context().setOffline(true)]) {
      const { x } = (await status()).pose;
      await button(page, "Forward").hover();
      await page.mouse.down();
      await eventually("it to drive by hand", async () => (await status()).pose.x > x + 0.1, 20);
      await letGo();
      await eventually("it to come to rest", isAtRest, 20);
      const rest = (await status()).pose;
      await sleep(1000);
      assert.ok(Math.abs((await status()).pose.x - rest.x) < 0.03, "it stays at rest");
    }
    await page.mouse.up();
    await page.context().setOffline(false);
    await page.getByLabel("Name").fill("mat");
    await button(page, "Mark where the robot is").tap();
    await button(page, "Remove mat").waitFor();
    await assertUsable(page, "a map in the making");

    await page.getByText(/sees neither stairs down nor glass/).waitFor();
    await button(page, "I am watching: explore").tap();
    await page.getByText(/back where it began/).waitFor({ timeout: 180_000 });
    await button(page, "Look it over and save").tap();
    await button(page, "Save the floor plan").tap();

    await card(page, "Name the rooms").waitFor();
    await page.getByLabel(/^Room 1,/).fill("Kitchen");
    await page.getByLabel(/^Room 2,/).fill("Hall");
    await assertUsable(page, "suggested rooms");
    await button(page, "Add the named rooms").tap();
    await saveMap(page);
    await open(page, "Robot");
    await say(page, "go to the kitchen");
    await button(page, "Approve and go").tap();
    await card(page, "Your updates")
      .getByText(/Arrived at Kitchen/)
      .waitFor();
    await stateIs(page, "Ready");
    assert.ok((await status()).pose.x > 1.3, "it is in the kitchen");
    const saved = JSON.parse(readFileSync(join(site.folder, "home.json"), "utf8"));
    assert.deepEqual(
      saved.rooms.map(({ id, objects = [] }) => [id, objects]),
      [
        ["kitchen", []],
        ["hall", ["mat"]],
      ],
    );
  });
}
