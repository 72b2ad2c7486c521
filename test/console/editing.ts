import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { CELL } from "../../daemon/core/world/grid.ts";
import { loadMap } from "../../daemon/site/map-file.ts";
import { assertUsable, button, card, open, saveMap, tapPlan, visit } from "./browser.ts";
import { assertNear, EMPTY_MAP, runningSite } from "./site.ts";

/** Grey ink on yellowed paper, 800 by 400 pixels: a frame, and two specks in the upper half. */
function drawing() {
  const png = new PNG({ width: 800, height: 400 });
  for (let pixel = 0; pixel < 800 * 400; pixel++) {
    const [x, y] = [pixel % 800, Math.floor(pixel / 800)];
    const isSpeck = [200, 600].some((speck) => Math.hypot(x - speck, y - 100) < 4);
    const isInk = isSpeck || Math.min(x, y, 799 - x, 399 - y) < 6;
    png.data.set(isInk ? [150, 150, 150, 255] : [240, 230, 200, 255], 4 * pixel);
  }
  return { name: "plan.png", mimeType: "image/png", buffer: PNG.sync.write(png) };
}

async function draw(page, tool: string, corners: number[][], name?: string) {
  await button(page, tool).click();
  for (const [across, up] of corners) await tapPlan(page, across, up);
  if (name) await page.getByLabel("Name").fill(name);
  await button(page, /^Add /).click();
}

export function editingTests() {
  test("a picture is scaled, tidied and drawn on, and no edit is lost to a failed save or to another editor", async (t) => {
    const site = await runningSite(t, { map: EMPTY_MAP });
    const page = await visit(t, site.url, site.ada);
    await open(page, "Edit map");
    await page.getByLabel("any picture").setInputFiles(drawing());
    await card(page, "How large is this picture?").waitFor();
    await tapPlan(page, 0.25, 0.5);
    await tapPlan(page, 0.75, 0.5);
    await page.getByLabel("Length in metres").fill("5000");
    await button(page, "Use this picture").click();
    await page.getByText("Check that the length is in metres").waitFor();
    await assertUsable(page, "scaling a picture");
    await page.getByLabel("Length in metres").fill("5");
    await button(page, "Use this picture").click();
    await card(page, "Erase").waitFor();
    await tapPlan(page, 0.25, 0.75);

    await draw(page, "Wall", [
      [0.5, 0.02],
      [0.503, 0.6],
    ]);
    await draw(
      page,
      "Room",
      [
        [0.05, 0.1],
        [0.45, 0.9],
      ],
      "Lab",
    );
    await draw(page, "Place", [[0.1, 0.5]], "copier");
    await draw(
      page,
      "Keep out",
      [
        [0.8, 0.1],
        [0.95, 0.1],
        [0.95, 0.4],
      ],
      "stairs",
    );
    await draw(page, "Slow", [
      [0.6, 0.7],
      [0.7, 0.9],
    ]);
    await page.getByLabel("Top speed").fill("0.2");
    await page.getByLabel("Top speed").press("Enter");
    await assertUsable(page, "the editor");
    await tapPlan(page, 0.1, 0.5);
    await page.getByLabel("Name", { exact: true }).fill("printer");
    const { x, y, width, height } = await page.locator(".grid").boundingBox();
    await page.mouse.down();
    await page.mouse.move(x + 0.2 * width, y + 0.5 * height, { steps: 3 });
    await page.mouse.up();
    await button(page, "Remove").click();
    await page.locator(".drawing").getByText("printer").waitFor({ state: "detached" });
    await button(page, "Undo").click();
    await page.locator(".drawing").getByText("printer").waitFor();

    await page.route("**/v1/map", (route) => route.abort(), { times: 1 });
    await button(page, "Save").click();
    await page.getByText("Your changes are still here").waitFor();
    assert.deepEqual(site.savedMap(), EMPTY_MAP);
    const desk = { id: "desk", type: "desk", position: { x: 8, y: 4 }, asset: "A-17" };
    site.write("home.json", JSON.stringify({ rooms: [], objects: [desk] }));
    await site.api.call("reload", {});
    await page.locator(".drawing").getByText("desk").waitFor();
    await tapPlan(page, 0.8, 0.8);
    for (const name of ["table", "bench"]) {
      await page.getByLabel("Name", { exact: true }).fill(name);
      await page.keyboard.press("Enter");
    }
    await saveMap(page);

    const { document, floorPlan } = loadMap(`${site.folder}/home.json`);
    const cellAt = (x: number, y: number) =>
      floorPlan.cells[Math.floor(y / floorPlan.cellM) * floorPlan.columns + Math.floor(x / floorPlan.cellM)];
    assert.ok(Math.abs(floorPlan.columns * floorPlan.cellM - 10) < 0.1);
    assert.deepEqual(
      {
        frame: cellAt(0.02, 2),
        paper: cellAt(7.5, 1.25),
        erased: cellAt(2.5, 3.75),
        kept: cellAt(7.5, 3.75),
      },
      { frame: CELL.occupied, paper: CELL.free, erased: CELL.free, kept: CELL.occupied },
    );
    assert.deepEqual(
      document.objects.map(({ id, type }) => `${id}: ${type}`),
      ["desk: bench", "copier: printer"],
    );
    assert.equal(site.savedMap().objects[0].asset, "A-17", "a renamed place keeps its own keys");
    assertNear(document.objects[1].position, { x: 2, y: 2.5 }, 0.06);
    assert.deepEqual(document.rooms[0].objects, ["copier"]);
    assertNear(document.rooms[0].outline[1], { x: 4.5, y: 0.5 }, 0.06);
    const [foot, head] = document.walls[0].points;
    assert.equal(head.x, foot.x, "a wall that is nearly square is made so");
    assert.deepEqual(
      document.zones.map((zone) => [zone.id, zone.kind, zone.outline.length, zone.max_speed_mps]),
      [
        ["stairs", "keepout", 3, undefined],
        ["slow", "speed", 4, 0.2],
      ],
    );
  });
}
