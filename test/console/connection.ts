import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, button, card, PHONE, pressStop, say, stateIs, visit } from "./browser.ts";
import { CRAWL, runningSite } from "./site.ts";
import { driveByKeyboard, pinchToZoom } from "./without-a-mouse.ts";

export function connectionTests() {
  test("one phone, from before its pairing to the daemon's end", async (t) => {
    const site = await runningSite(t, { config: { policy: CRAWL } });
    const page = await visit(t, site.url, null, PHONE);
    const assertNothingLive = async () => {
      await stateIs(page, "No connection");
      await page.getByRole("alert").getByText("No connection since").waitFor();
      assert.equal(await page.locator(".robot, .route").count(), 0);
      assert.equal(await button(page, "Approve and go").count(), 0);
    };

    await t.test("with no token, it stops the robot and shows nothing else", async () => {
      await site.api.call("arm", {});
      await card(page, "Pair this device").waitFor();
      // The first attempt is never answered, as on a connection that has died.
      await page.route("**/v1/stop", () => {}, { times: 1 });
      await pressStop(page);
      await page.getByText("The robot has been stopped.").waitFor();
      assert.equal((await site.status()).state, "disarmed");
      await assertUsable(page, "pairing");
    });

    await t.test("a revoked token loses the view at once, and a new link brings it back", async () => {
      await page.goto(`${site.url}#token=${await site.pair("Ana", "agent")}`);
      await page.getByText("until an operator arms it").waitFor();
      assert.deepEqual(await page.getByRole("link").allInnerTexts(), ["Robot", "Settings"]);
      await site.api.call("revoke", { name: "Ana" });
      await page.getByText("does not know this device").waitFor();
      await page.getByLabel("Pairing link").fill(`${site.url}#token=${site.ada}`);
      await button(page, "Pair").click();
      await stateIs(page, "Stopped");
      await page.goto(`${site.url}#token=stale`);
      await page.getByText("This device is still paired as Ada.").waitFor();
      await button(page, "Dismiss").click();
    });

    await t.test("a pairing link outlasts a request that is lost, and one that fails", async () => {
      await page.route("**/v1/me", (route) => route.fulfill({ status: 503 }), { times: 1 });
      await page.route("**/v1/me", (route) => route.abort(), { times: 1 });
      const token = await site.pair("Eve", "operator");
      await page.goto(`${site.url}#token=${token}`);
      await page.getByText("could not be checked yet").waitFor();
      await page.waitForURL(site.url);
      assert.equal(await page.evaluate('localStorage["surefoot-token"]'), token);
      await page.getByText("pairing link").waitFor({ state: "detached" });
    });

    await t.test("the keyboard alone arms, asks, answers and approves", () => driveByKeyboard(page, site));
    await t.test("two fingers zoom the map", () => pinchToZoom(page));

    await t.test(
      "a silent daemon is never shown as live, and STOP says that it did not get through",
      async () => {
        const loseAnswer = (route) => route.fetch().then(() => route.abort());
        await page.route("**/v1/ask", loseAnswer, { times: 1 });
        await say(page, "go to the sofa");
        await page.getByText("The robot did not answer.").waitFor();
        await button(page, "Send").click();
        await page.getByText("It had arrived the first time").waitFor();
        await button(page, "Approve and go").waitFor();
        await page.getByLabel("Instruction").fill("half a sen");
        site.child.kill("SIGSTOP");
        await pressStop(page);
        await page.getByText("The stop did not get through.").waitFor();
        await assertNothingLive();
        await page.getByText("Simulated robot").waitFor();
        await assertUsable(page, "a lost connection");
        site.child.kill("SIGCONT");
        await stateIs(page, "Stopped");
        await page.getByText("The stop did not get through.").waitFor({ state: "detached" });
        assert.equal(await page.getByLabel("Instruction").inputValue(), "half a sen");
      },
    );

    await t.test("nor is a daemon that has gone", async () => {
      await page.locator(".robot").waitFor();
      site.child.kill("SIGTERM");
      await site.ended;
      await assertNothingLive();
      await say(page, "stop!");
      await page.getByText("The stop did not get through.").waitFor();
    });
  });
}
