import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { CONFIG, HOME } from "../support/home.ts";
import { eventually } from "../support/motion-process-rig.ts";
import { button, card, open, pressStop, SMALL_PHONE, say, stateIs, visit } from "./browser.ts";
import { CRAWL, runningSite } from "./site.ts";

/** The robot starts beside the bench, so a trip there ends at once. No sentence can tell the two stools apart. */
const ADDED = [
  { id: "bench", type: "bench", position: { x: 0.55, y: 0 } },
  { id: "stool-1", type: "stool", position: { x: -4, y: 1 } },
  { id: "stool-2", type: "stool", position: { x: -3.5, y: -4.5 } },
];

async function middleOf(target) {
  const { x, y, width, height } = await target.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Playwright would scroll to a button by itself, which a person does not know to do. */
async function assertInView(target) {
  await target.waitFor();
  const isUncovered = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [y + 2, y + height - 2].every(
      (at) => element.ownerDocument.elementFromPoint(x + width / 2, at) === element,
    );
  };
  await eventually(`${target} to be in view`, () => target.evaluate(isUncovered), 5);
}

/** Gives the text that the second tap lands on. That tap is made in the page, so that load cannot delay it. */
async function tapAgainOnceShown(target, text: string) {
  await target.tap({ trial: true });
  const at = await middleOf(target);
  const slip = target.page().evaluate(`new Promise((done) => new MutationObserver((_, observer) => {
    if (!document.body.innerText.includes("${text}")) return;
    observer.disconnect();
    setTimeout(() => {
      const found = document.elementFromPoint(${at});
      found.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true }));
      done(found.innerText);
    }, 150);
  }).observe(document, { subtree: true, childList: true, characterData: true }))`);
  await target.tap();
  const landedOn = await slip;
  await sleep(500);
  return landedOn;
}

export function smallPhoneTests() {
  test("on small phones, a user and an operator", async (t) => {
    const site = await runningSite(t, {
      config: { robot: { ...CONFIG.robot, tray: true }, policy: CRAWL },
      map: { ...HOME, objects: [...HOME.objects, ...ADDED] },
      lines: ["go: Come [1 {here=here}]", "carry: take this from [1 {here=here}] to [2 the {desk}]"],
    });
    const ana = await visit(t, site.url, await site.pair("Ana", "user"), SMALL_PHONE);
    const ada = await visit(t, site.url, site.ada, SMALL_PHONE);
    const alerts = ana.getByRole("banner");

    await t.test("a refusal is in plain words, which change when someone else arms it", async () => {
      await open(ana, "Settings");
      await ana.getByLabel("Your place").selectOption("bench");
      await open(ana, "Robot");
      for (const page of [ana, ada]) {
        await say(page, page === ana ? "Come here" : "go to the desk");
        await page.getByText("once it is armed").waitFor();
        assert.doesNotMatch(await page.locator("body").innerText(), /surefoot arm|`/);
      }
      await assertInView(button(ada, "Arm the robot"));
      await button(ada, "Arm the robot").tap();
      await ana.getByText("The robot is armed now.").waitFor();
      assert.doesNotMatch(await ana.locator("body").innerText(), /disarmed|once it is armed/);
      await button(ada, "Dismiss").tap();
      await button(ana, "Ask again").tap();
    });

    await t.test("an arrival gives way to the next trip, whose Approve is in view", async () => {
      await button(ana, "Approve and go").tap();
      await alerts.getByText("Arrived at bench").waitFor();
      await say(ana, "take this from here to the desk");
      await assertInView(button(ana, "Approve and go"));
      assert.equal(await alerts.getByText("Arrived").count(), 0);
      await button(ana, "Approve and go").tap();
    });

    await t.test("a second tap on Done does not cancel the delivery", async () => {
      await assertInView(button(ana, "Done"));
      await tapAgainOnceShown(button(ana, "Done"), "Going to");
      assert.deepEqual((await site.status()).trip?.remaining, ["desk"]);
      assert.equal((await site.log("--type", "wait-ended"))[0].by, "Ana");
    });

    await t.test("nor does one on a queue row's Cancel end the next trip", async () => {
      for (const place of ["sofa", "fridge", "lamp"])
        await site.api.call("go", { goals: [{ place }], approve: true });
      await card(ada, "Next in line").getByText("3. lamp").waitFor();
      const first = button(ada, "Cancel").first();
      await first.evaluate((element) => element.scrollIntoView({ block: "center" }));
      assert.equal(await tapAgainOnceShown(first, "1. fridge"), "Cancel");
      const { queue } = await site.status();
      assert.deepEqual(
        queue.map(({ stops }) => stops[0].id),
        ["fridge", "lamp"],
      );
      await site.api.call("cancel", { id: queue[1].id });
      await first.tap();
      await card(ada, "Next in line").waitFor({ state: "detached" });
    });

    await t.test("whoever cancels another's trip is named to them", async () => {
      await button(ada, "Cancel trip").tap();
      await alerts.getByRole("alert").getByText("Cancelled by Ada before reaching desk").waitFor();
    });

    await t.test('a tap on a name opens its place, and "Go there" proposes that very one', async () => {
      for (const id of ["stool-1", "stool-2"]) {
        await ada.touchscreen.tap(...(await middleOf(ada.locator(`[data-place="${id}"]`))));
        await button(ada, "Go there").tap();
        await assertInView(button(ada, "Approve and go"));
        assert.deepEqual(
          (await site.status()).proposals[0].stops.map((stop) => stop.id),
          [id],
        );
        await button(ada, "Decline").tap();
        await card(ada, "Where to?").waitFor();
      }
      await button(ada, "Zoom in").tap();
      const name = await ada
        .locator("[data-rank=place]")
        .evaluateAll(
          (all) => all.sort((one, other) => other.getBBox().width - one.getBBox().width)[0].textContent,
        );
      const { x, y, height } = await ada
        .locator("[data-rank=place]")
        .getByText(name, { exact: true })
        .first()
        .boundingBox();
      await ada.touchscreen.tap(x + 3, y + height / 2);
      await card(ada, new RegExp(`^${name}`, "i")).waitFor();
    });

    await t.test("a cut-short trip says whose it is, and can be dismissed", async () => {
      await say(ana, "go to the sofa");
      await button(ana, "Approve and go").tap();
      await stateIs(ada, "On its way");
      await pressStop(ada);
      await card(ana, "Your trip was cut short").waitFor();
      await card(ada, "Ana's trip was cut short").getByRole("button", { name: "Dismiss" }).tap();
      await alerts.getByText(/Not going to sofa.*dismissed by Ada/).waitFor();
      assert.equal(await card(ana, /cut short/).count(), 0);
    });

    await t.test("what a damaged journal lost is shown until the robot is armed", async () => {
      await site.api.call("charger", { pluggedIn: true });
      await ana.getByText("plugged in").waitFor();
      site.child.kill("SIGTERM");
      await site.ended;
      for (const page of [ana, ada]) await page.close();
      rmSync(join(site.stateFolder, "journal.sqlite"));
      const page = await visit(t, (await site.start()).url, site.ada, SMALL_PHONE);
      await page.getByText("has lost its newest entries").waitFor();
      await assertInView(button(page, /^Arm/));
    });
  });
}
