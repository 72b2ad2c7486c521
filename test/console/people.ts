import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, button, card, PHONE, pressStop, say, stateIs, visit } from "./browser.ts";
import { CRAWL, runningSite } from "./site.ts";

/** What the person could send by hand, with the token that their browser holds. */
function statusOfPost(page, path: string, id: string): Promise<number> {
  return page.evaluate(`fetch("v1/${path}", {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: "Bearer " + localStorage["surefoot-token"] },
    body: JSON.stringify({ id: "${id}" }),
  }).then((response) => response.status)`);
}

export function peopleTests() {
  test("one person cannot approve or cancel another's trip, and either can stop the robot", async (t) => {
    const site = await runningSite(t, { config: { policy: CRAWL } });
    const ana = await visit(t, site.url, await site.pair("Ana", "user"), PHONE);
    const ben = await visit(t, site.url, await site.pair("Ben", "user"), PHONE);
    await ana.getByText("until an operator arms it").waitFor();
    assert.deepEqual(await ana.getByRole("link").allInnerTexts(), ["Robot", "Settings"]);
    assert.equal(await button(ana, /Arm|Place it/).count(), 0);
    await site.api.call("arm", {});

    await say(ana, "go to the fridge");
    await button(ana, "Approve and go").waitFor();
    const [{ id }] = (await site.status()).proposals;
    assert.equal(await statusOfPost(ben, "approve", id), 403);
    await card(ben, "Where to?").waitFor();
    assert.equal(await button(ben, /Approve|Review/).count(), 0);
    await button(ana, "Approve and go").tap();
    await card(ben, "Going to fridge (Kitchen)").getByText("For Ana").waitFor();
    assert.equal(await button(ben, /Cancel/).count(), 0);
    assert.equal(await statusOfPost(ben, "cancel", id), 403);

    await say(ben, "go to the desk");
    await ben.getByText("It starts after 1 other trip.").waitFor();
    await button(ben, "Approve and go").tap();
    await card(ana, "Next in line").getByText("For Ben").waitFor();
    assert.equal(await card(ana, "Next in line").getByRole("button").count(), 0);
    assert.equal(await statusOfPost(ana, "cancel", (await site.status()).queue[0].id), 403);
    assert.equal((await site.status()).trip.id, id);

    await pressStop(ben);
    await card(ana, "Your updates")
      .getByText(/Stopped before reaching fridge.*Ben/)
      .waitFor();
    assert.equal((await site.status()).state, "disarmed");
    await site.api.call("arm", {});
    await stateIs(ben, "Ready");
    await assertUsable(ben, "the queue");
    assert.equal(await button(ana, "Confirm").count(), 0);
    await button(ben, "Confirm").tap();
    await card(ana, "Going to desk (Study)").waitFor();
    await pressStop(ana);
    await stateIs(ben, "Stopped");
    assert.deepEqual(
      (await site.log("--type", "stop")).flatMap((row) => (row.id ? row.by : [])),
      ["Ben", "Ana"],
    );
  });

  test("any user pauses a trip by a button or a word, another lets it go on, and nobody has to arm it", async (t) => {
    const site = await runningSite(t, { config: { policy: CRAWL } });
    const ana = await visit(t, site.url, await site.pair("Ana", "user"), PHONE);
    const ben = await visit(t, site.url, await site.pair("Ben", "user"), PHONE);
    await site.api.call("arm", {});
    await say(ana, "go to the fridge");
    await button(ana, "Approve and go").waitFor();
    await say(ana, "yes please");
    await stateIs(ben, "On its way");

    for (const pause of [() => button(ben, "Pause").tap(), () => say(ben, "hang on")]) {
      await pause();
      await card(ana, "Paused by Ben").waitFor();
      await stateIs(ana, "Paused");
      await assertUsable(ana, "a pause");
      assert.equal((await site.status()).speedMps, 0);
      await button(ana, "Carry on").tap();
      await stateIs(ben, "On its way");
      await card(ben, "Going to fridge (Kitchen)").getByText("For Ana").waitFor();
    }
  });
}
