import assert from "node:assert/strict";
import { test } from "node:test";
import { box, HOME } from "../support/home.ts";
import { assertUsable, button, card, open, SMALL_PHONE, saveMap, say, stateIs, visit } from "./browser.ts";
import { runningSite } from "./site.ts";

const MARKUP = `<img src=x onerror=alert(1)><b id=planted>"&amp;`;

/** The built-in home, with markup for the name of the guest bedroom, of a zone and of an object. */
function hostileHome() {
  const map = structuredClone(HOME);
  map.rooms.find(({ id }) => id === "guest_bedroom").type = MARKUP;
  map.objects.find(({ id }) => id === "lamp").type = `</text><a id=planted>${"x".repeat(150)}`;
  map.zones = [{ id: MARKUP, kind: "speed", max_speed_mps: 0.1, outline: map.rooms[0].outline }];
  return map;
}

/** The sofa, to which a trip has been proposed, becomes "Büro", and a keep-out zone is drawn round the desk. */
async function afterAnEdit(page, site) {
  await open(page, "Edit map");
  await page.getByRole("button", { name: "sofa place" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Büro");
  await saveMap(page);
  const { x, y } = HOME.objects.find(({ id }) => id === "desk").position;
  const zone = { id: "pit", kind: "keepout", outline: box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) };
  site.write("home.json", JSON.stringify({ ...site.savedMap(), zones: [zone] }));
  await site.api.call("reload", {});
  const warning = page.getByText('"desk" lies in the keep-out zone "pit"');
  await warning.waitFor();
  await page.reload();
  await warning.waitFor();

  await open(page, "Journal");
  await button(page, "Everything").click();
  const found = async (words: string, awaited: string | RegExp) => {
    await page.getByRole("searchbox").fill(words);
    await button(page, "Search").click();
    await page.locator(".timeline").getByText(awaited).first().waitFor();
    return page.locator(".timeline > details").count();
  };
  assert.equal(
    await found("BÜRO", /Ada.*Büro/),
    1,
    "only the save, since nobody has asked for it by that name",
  );
  assert.equal(await found("instructionId", "Nothing matches"), 0);
  assert.ok((await found("bot", /Bot/)) > 0);
  assert.ok((await found("sofa", /sofa \(Living/)) > 0);
}

export function recordsTests() {
  test("names and instructions stay text in every view; the journal filters, explains and takes corrections", async (t) => {
    const hostileRequest = `go to the piano ${MARKUP}`;
    const site = await runningSite(t, { map: hostileHome(), lines: [`go: go to [1 the {piano}] ${MARKUP}`] });
    await site.api.call("arm", {});
    const page = await visit(t, site.url, site.ada);
    const assertText = async (where) => {
      await where.getByText(MARKUP).first().waitFor({ state: "attached" });
      assert.equal(await page.locator("#planted, main img").count(), 0);
    };

    const agent = {
      Authorization: `Bearer ${await site.pair("Bot", "agent")}`,
      "Content-Type": "application/json",
    };
    await fetch(`${site.url}v1/ask`, { method: "POST", headers: agent, body: '{"text":"go to the sofa"}' });
    await card(page, "Waiting for approval").getByText("for Bot").waitFor();
    assert.equal(await button(page, "Approve and go").count(), 0, "no approval without its route");
    await button(page, "Review").click();
    await page.locator(".route.proposed").waitFor({ state: "attached" });
    await button(page, "Decline").click();

    await say(page, "go to the bed");
    await assertText(card(page, /Which one/));
    await card(page, /Which one/)
      .getByRole("button", { name: MARKUP })
      .click();
    await card(page, `Go to bed (${MARKUP})?`).waitFor();
    await button(page, "Decline").click();
    await say(page, hostileRequest);
    await assertText(page.getByRole("alert"));
    await page.locator(".drawing").getByText("</text><a id=planted>").waitFor();
    await say(page, "go to the piano");
    await page.getByRole("alert").getByText("“go to the piano”").waitFor();
    await open(page, "Edit map");
    await assertText(card(page, "On the map"));
    await assertUsable(page, "the editor's overview");
    await open(page, "Settings");
    await assertText(page.getByLabel("Your place"));
    await assertUsable(page, "the settings");

    await open(page, "Journal");
    const entries = page.locator(".timeline > details");
    await assertText(entries);
    await button(page, "Refusals").click();
    await entries.filter({ hasText: "Armed" }).waitFor({ state: "detached" });
    await entries.nth(1).waitFor();
    assert.equal(await entries.count(), 2);
    await button(page, "Requests").click();
    await page.getByRole("searchbox").fill("piano");
    await button(page, "Search").click();
    await entries.filter({ hasText: "go to the bed" }).waitFor({ state: "detached" });
    await entries.getByText("“go to the piano”").click();
    await page.getByText(/^Not authorised/).waitFor();
    await page.getByText("Wrong place").click();
    await page.getByLabel("The place that was meant").selectOption("desk");
    await button(page, "Save the correction").click();
    await page.getByText("“piano” now means desk (Study).").waitFor();
    await assertUsable(page, "the journal");
    const aliasesOfDesk = () => site.savedMap().objects.find(({ id }) => id === "desk").aliases ?? [];
    assert.ok(aliasesOfDesk().includes("piano"));

    await open(page, "Summary");
    await card(page, "Words it did not know").getByText("piano").waitFor();
    assert.deepEqual(await page.locator(".figures dd").allInnerTexts(), ["4", "0", "0 m", "1"]);
    await site.api.call("stop", { detail: "A test." });
    await stateIs(page, "Stopped");
    await site.api.call("ask", { text: "go to the sofa" });
    await card(page, "Refusals").getByText("The robot was disarmed").waitFor();
    await assertUsable(page, "the summary");
    await card(page, "Corrections").getByRole("button", { name: "Remove" }).click();
    await page.getByText("None yet").waitFor();
    assert.ok(!aliasesOfDesk().includes("piano"));

    await page.setViewportSize(SMALL_PHONE.viewport);
    await afterAnEdit(page, site);
  });
}
