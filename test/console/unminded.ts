import assert from "node:assert/strict";
import { test } from "node:test";
import { installation } from "../support/built-daemon.ts";
import { CONFIG } from "../support/home.ts";
import { assertUsable, button, card, PHONE, say, visit } from "./browser.ts";

/** With the real model. The operator arms it and pairs the phones, and does nothing more. */
async function armedSite(t, policy) {
  const robot = { ...CONFIG.robot, tray: true, max_speed_mps: 0.6 };
  const installed = await installation(t, { model: true, config: { robot, policy } });
  const site = { ...installed, ...(await installed.start()) };
  await site.api.call("arm", { pose: { x: 0, y: 0, heading: 0 } });
  const phoneOf = async (name: string, place: string) =>
    visit(t, site.url, await site.pair(name, "user", place), PHONE);
  return { ...site, ana: await phoneOf("Ana", "coat_rack"), ben: await phoneOf("Ben", "sofa") };
}

async function send(page, text: string) {
  await say(page, text);
  await button(page, "Approve and go").tap();
}

export function unmindedTests() {
  test("one user calls it, loads it and sends it to another, who is told and takes the load, while a third request waits", async (t) => {
    const site = await armedSite(t, { carrying: { hand_over: true } });
    const { ana, ben } = site;
    await send(ana, "come here");
    await card(ana, /^Waiting at coat rack/)
      .getByText("Load it and say where to go")
      .waitFor();
    await send(ben, "go to the fridge");
    await card(ana, "Next in line").getByText("For Ben").waitFor();
    await assertUsable(ana, "a call");

    await say(ana, "take this to Ben and tell him it's for Friday");
    await ana.getByText(/nobody unloads it at sofa.*back to coat rack/).waitFor();
    await button(ana, "Approve and go").tap();
    await card(ben, "Your updates")
      .getByText(/A delivery from Ana is at sofa/)
      .waitFor();
    await card(ben, /^Waiting at sofa/)
      .getByText("“it's for Friday”")
      .waitFor();
    await assertUsable(ben, "a delivery");
    await button(ben, "Done").tap();
    await card(ana, "Your updates")
      .getByText(/Arrived at sofa \(Living Room\)\.$/)
      .waitFor();
    await card(ben, "Going to fridge (Kitchen)").waitFor();

    const log = await site.log();
    const field = (type: string, pick) => log.filter((row) => row.type === type).map(pick);
    assert.deepEqual(field("arrival", (row) => row.stopId).slice(0, 2), ["coat_rack", "sofa"]);
    const actors = new Set([
      ...field("instruction", (row) => row.by),
      ...field("wait-ended", (row) => row.by ?? "Ana"),
    ]);
    assert.deepEqual([[...actors], field("armed", (row) => row.by)], [["Ana", "Ben"], ["local"]]);
  });

  test("a phone confirms the time, and its user changes a proposal, schedules a round and withdraws it", async (t) => {
    const site = await armedSite(t, { rounds: [{ name: "kitchen round", stops: ["stove", "fridge"] }] });
    const { ana, ben } = site;
    await button(ana, "Do the kitchen round").tap();
    await card(ana, "Go to stove (Kitchen), then fridge (Kitchen)?").waitFor();
    await say(ana, "and come back");
    await card(ana, /^Go to stove.*then coat rack/).waitFor();
    await button(ana, "Decline").tap();

    await say(ana, "do the kitchen round on weekdays at 9");
    await ana
      .getByText(/Shall I go to the stove.*every Monday.*Friday at 09:00\?/)
      .first()
      .waitFor();
    await button(ana, /^Yes/).tap();
    await card(ben, "Scheduled")
      .getByText(/For Ana\. Next on \w+day/)
      .waitFor();
    await assertUsable(ana, "a schedule");
    assert.equal(await button(ben, "Withdraw").count(), 0);
    assert.match((await site.cli("schedules")).stdout, /to stove, fridge, for Ana, every Monday/);
    await button(ana, "Withdraw").tap();
    await card(ben, "Scheduled").waitFor({ state: "detached" });

    await say(ben, "go to the desk in two hours");
    await button(ben, /^Yes/).tap();
    await card(ana, "Scheduled").waitFor();
    await site.cli("revoke", "Ben");
    await card(ana, "Scheduled").waitFor({ state: "detached" });
  });
}
