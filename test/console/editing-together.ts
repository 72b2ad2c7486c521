// Two operators in the editor, one of them on a small phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CELL } from "../../daemon/core/world/grid.ts";
import { loadMap } from "../../daemon/site/map-file.ts";
import { pgm, rosYaml } from "../site/maps/pictures.ts";
import { assertUsable, button, card, open, SMALL_PHONE, saveMap, tapPlan, visit } from "./browser.ts";
import { runningSite } from "./site.ts";

const DOCK = { id: "dock", type: "dock", position: { x: 1, y: 1 } };
const BLOTS = [20, 80];

/** 10 m by 5 m, in cells of 0.1 m: a frame and two blots in `ink`, and one cell that was not seen. */
function rosMap(ink: number) {
  const greyAt = (x: number, y: number) => {
    const isInk = Math.min(x, y, 99 - x, 49 - y) < 2 || (y === 40 && BLOTS.includes(x));
    return isInk ? ink : x === 50 && y === 25 ? 205 : 254;
  };
  const yaml = rosYaml({ image: "plan.pgm", resolution: 0.1, free_thresh: 0.25 });
  return [
    { name: "plan.yaml", mimeType: "text/yaml", buffer: Buffer.from(yaml) },
    { name: "plan.pgm", mimeType: "image/x-portable-graymap", buffer: pgm(100, 50, greyAt) },
  ];
}

/** `corners` is "across,up across,up", as for `tapPlan`. It leaves the shape not yet added. */
async function sketch(page, tool: string, corners: string, name?: string) {
  await button(page, tool).click();
  for (const corner of corners.split(" ")) await tapPlan(page, ...corner.split(",").map(Number));
  if (name) await page.getByLabel("Name").fill(name);
}

async function choose(page, name: string) {
  await button(page, "Select").click();
  await page.getByRole("button", { name }).click();
}

export function editingTogetherTests() {
  test("two operators edit one map, and nothing is lost in silence", async (t) => {
    const config = { policy: { places: { deny: ["dock"] } } };
    const site = await runningSite(t, { map: { rooms: [], objects: [DOCK] }, config });
    const phone = await visit(t, site.url, site.ada, SMALL_PHONE);
    const laptop = await visit(t, site.url, await site.pair("Bob", "operator"));
    for (const page of [phone, laptop]) await open(page, "Edit map");
    const saved = () => loadMap(`${site.folder}/home.json`);
    const idsOf = (list: string) => saved().document[list].map(({ id }) => id);
    const blots = () => BLOTS.map((x) => saved().floorPlan.cells[40 * 100 + x]);

    await t.test("an import's offers are taken with a tap", async () => {
      await phone.getByLabel("A ROS map").setInputFiles(rosMap(150));
      await phone.getByText("walls are too light").waitFor();
      await assertUsable(phone, "an import's offers");
      for (const remedy of ["Count them as walls", "Keep them unknown", "Clear the specks"]) {
        await button(phone, remedy).click();
        await button(phone, remedy).waitFor({ state: "detached" });
      }
      await phone.getByLabel("Swap dark and light").click();
      await button(phone, "Invert the picture").waitFor();
      await button(phone, "Undo").click();
      await saveMap(phone);
      assert.deepEqual(
        [blots(), saved().floorPlan.cells.includes(CELL.unknown)],
        [[CELL.occupied, CELL.occupied], false],
      );
      await laptop.getByText("It covers 10.0 by 5.0 m").waitFor();
    });

    await t.test("what both draw under the same names, and what both erase, is all kept", async () => {
      for (const [page, x] of [
        [laptop, 0.2],
        [phone, 0.8],
      ]) {
        await sketch(page, "Erase", `${x + 0.005},0.81`);
        await sketch(page, "Wall", `${x},0.3 ${x + 0.1},0.3`);
        await sketch(page, "Keep out", `${x},0.45 ${x + 0.1},0.65`);
        await sketch(page, "Place", `${x - 0.1},0.5`, "chair");
        await page.keyboard.press("Enter");
      }
      for (const page of [laptop, phone]) await saveMap(page);
      assert.deepEqual(["objects", "zones", "walls"].map(idsOf), [
        ["dock", "chair", "chair_2"],
        ["keep_out", "keep_out_2"],
        ["wall", "wall_2"],
      ]);
      assert.deepEqual(blots(), [CELL.free, CELL.free]);
      await button(phone, "Dismiss").click();
    });

    await t.test("a shape with no area is refused, and one that was not added is saved", async () => {
      await sketch(phone, "Keep out", "0.4,0.2 0.6,0.21", "stairs");
      await phone.getByText("no area yet").waitFor();
      await button(phone, "Save").click();
      await phone.getByText("The keep-out zone is not on the map yet. It has no area").waitFor();
      await tapPlan(phone, 0.5, 0.45);
      await saveMap(phone);
      assert.equal(idsOf("zones").at(-1), "stairs");
    });

    await t.test(
      "a place that the policy names is renamed, keeps its id, and takes the other's move",
      async () => {
        for (const page of [phone, laptop]) await choose(page, "dock place");
        await laptop.getByLabel("x in metres").fill("2");
        await laptop.keyboard.press("Enter");
        await phone.getByLabel("Name", { exact: true }).fill("charger");
        await phone.keyboard.press("Enter");
        for (const page of [phone, laptop]) await saveMap(page);
        const { type, position } = saved().places.get("dock");
        assert.deepEqual([type, position.x], ["charger", 2]);
        const saves = (await site.log("--type", "reloaded")).map(({ by, edits }) => `${by}: ${edits}`);
        assert.match(saves[1], /^Bob: changed the floor plan or a mask,added the keep-out zone/);
        assert.equal(saves.at(-1), 'Bob: changed the place "charger"');
      },
    );

    await t.test(
      "a save is cut before and after the daemon takes it, and the next loses and doubles nothing",
      async () => {
        for (const [name, isTaken] of [
          ["lamp", false],
          ["bin", true],
        ]) {
          await sketch(phone, "Place", isTaken ? "0.4,0.8" : "0.6,0.8", name);
          const cut = async (route) => {
            await phone.context().setOffline(true);
            if (isTaken) await route.fetch();
            await route.abort();
          };
          await phone.route("**/v1/map", cut, { times: 1 });
          await button(phone, "Save").click();
          await phone.getByText("Your changes are still here").waitFor();
          assert.equal(idsOf("objects").includes(name), isTaken);
          await choose(phone, `${name} place`);
          await phone.getByLabel("y in metres").fill("3.5");
          await phone.keyboard.press("Enter");
          await phone.context().setOffline(false);
          await saveMap(phone);
          assert.equal(saved().places.get(name).position.y, 3.5);
        }
        assert.deepEqual(idsOf("objects"), ["dock", "chair", "chair_2", "lamp", "bin"]);
      },
    );

    await t.test(
      "erasing on a plan that the other has replaced is not saved until one is chosen",
      async () => {
        await sketch(phone, "Erase", "0.5,0.02");
        await button(laptop, "Select").click();
        await laptop.getByLabel("A ROS map").setInputFiles(rosMap(0));
        await card(laptop, "How the picture is read").waitFor();
        await saveMap(laptop);
        await card(phone, "Choose a floor plan").waitFor();
        assert.ok(await button(phone, "Save").isDisabled());
        await button(phone, "Keep theirs").click();
        await saveMap(phone);
        assert.deepEqual(blots(), [CELL.occupied, CELL.occupied]);
      },
    );
  });
}
