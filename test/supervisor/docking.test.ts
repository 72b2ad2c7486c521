import assert from "node:assert/strict";
import { test } from "node:test";
import { LOCAL_OPERATOR } from "../../daemon/core/contract/caller.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { drawDrivetrain } from "../../drivers/simulator/motor.ts";
import { WEAR, wearOut } from "../../drivers/simulator/wear.ts";
import { during } from "../support/dockings.ts";
import { HOME_WALLS, virtualHome } from "../support/home.ts";
import { ANA, BOT } from "./household.ts";

const BATTERY = { full_v: 12.6, empty_v: 9.9, range_m: 600 };
const SPOT = { x: 4, y: 0.7 };

/** Armed, on a dock by the living room's north wall. */
async function onDock({ contacts = "front", policy = {}, lidar = {}, charge = 1, ...options } = {}) {
  const start = { ...SPOT, heading: contacts === "front" ? Math.PI / 2 : -Math.PI / 2 };
  const driver = { kind: "simulator", dock: { ...start, contacts }, battery: { charge } };
  const config = { driver, lidar: { kind: "simulator", ...lidar }, policy };
  const home = virtualHome({
    config,
    map: { walls: HOME_WALLS },
    start,
    lidarModel: { beams: 240 },
    ...options,
  });
  const { simulator } = home.motion;
  wearOut(simulator, WEAR.rough, 1);
  simulator.refit(drawDrivetrain(new Dice(contacts.length, "motors"), 0.3));
  home.motion.advance(1);
  assert.ok((await home.supervisor.arm(start)).armed);
  const finish = ({ id }) => during(home, home.supervisor.ending(id));
  return {
    ...home,
    simulator,
    finish,
    mark: () => during(home, home.supervisor.dockTeaching.mark(undefined, LOCAL_OPERATOR)),
    visit: async (text: string) => (await finish(await home.go(text))).outcome,
    isCharging: () => simulator.dock.charges(simulator.truePose),
    ways: () => home.rows("docking").map(({ way }) => way),
  };
}

for (const contacts of ["front", "behind"]) {
  test(`with its contacts ${contacts}, it leaves its dock for a trip, and comes back to charge when it is idle`, async () => {
    const home = await onDock({ contacts, policy: { dock: { idle_s: 30 } } });
    assert.match((await home.go("go to the sofa")).answer, /plugged in/);
    assert.equal((await home.mark()).contacts, contacts);
    assert.equal(await home.visit("go to the sofa"), "completed");
    assert.ok(home.isBeside("sofa"));
    assert.ok(home.motion.advanceUntil(() => home.rows("docked").length > 0, 150));
    assert.ok(home.isCharging() && home.supervisor.status().dock.docked);
    assert.equal(home.movesWithin(40), false);
    assert.deepEqual([home.ways(), home.motion.world.contacts, home.rows("stop")], [["out", "in"], [], []]);
    const [{ monotonicS }] = home.rows("docking").slice(-1);
    const inLane = home.wheels.filter(({ atS }) => atS > monotonicS);
    assert.ok(
      inLane.every(({ leftMps, rightMps }) => Math.max(Math.abs(leftMps), Math.abs(rightMps)) <= 0.0501),
    );
  });
}

test("it holds for something new in the lane, also as it reverses, and a pause holds it too", async () => {
  const home = await onDock({ contacts: "behind" });
  await home.mark();
  await home.visit("go to the sofa");
  const reply = home.supervisor.dock(ANA);
  home.motion.advanceUntil(() => home.ways().includes("in"), 60);
  const foot = { x: SPOT.x + 0.1, y: SPOT.y + 0.05, radiusM: 0.04 };
  home.motion.world.clutter.add(foot);
  home.motion.advance(20);
  assert.ok(home.supervisor.status().trip.holding && home.gapM(foot) > 0.17 + 0.04 + 0.15);
  home.supervisor.pause(ANA);
  home.motion.world.clutter.delete(foot);
  assert.equal(home.movesWithin(10), false);
  home.supervisor.continue(ANA);
  assert.equal((await home.finish(reply)).outcome, "completed");
  assert.ok(home.isCharging());
  assert.deepEqual(home.motion.world.contacts, []);
});

test("a dead charger is tried three times, is never called docked, and the operators are told once", async () => {
  const home = await onDock();
  await home.mark();
  home.simulator.dock.isLive = false;
  home.motion.advance(1);
  const ending = await home.finish(home.supervisor.dock());
  assert.deepEqual([ending.outcome, home.ways().join(" ")], ["gave-up", "out in out in out in"]);
  const help = home.supervisor.status().notices.filter(({ kind }) => kind === "help");
  assert.match(help.map(({ text }) => text).join("\n"), /^The robot cannot charge: .*3 tries[^\n]*$/);
  assert.deepEqual([home.supervisor.status().dock.docked, home.supervisor.status().state], [false, "idle"]);
  home.simulator.dock.isLive = true;
  home.motion.advance(1);
  assert.ok(home.supervisor.status().dock.docked, "it stayed on the contacts");
});

test("it never leaves a cable: away from its dock, on an operator's word, or once it feels one as it backs out", async () => {
  const home = await onDock();
  await home.mark();
  home.supervisor.setPluggedIn(true);
  assert.match((await home.go("go to the sofa")).answer, /plugged in/);
  home.supervisor.setPluggedIn(false);
  home.simulator.battery.pluggedIn = true;
  assert.match((await home.finish(await home.go("go to the sofa"))).reason, /plugged in/);
  assert.ok(home.gapM(SPOT) < 0.2, `${home.gapM(SPOT)} m`);
  assert.match(home.supervisor.dock().answer, /plugged in/);
  assert.equal(home.movesWithin(130), false);
});

test("when it is low it goes to charge, and takes errands again once it has charged for long enough", async () => {
  const home = await onDock({
    policy: { battery: BATTERY, dock: { idle_s: null, charge_s: 600 } },
    charge: 0.5,
  });
  home.simulator.battery.chargingW = (90 * 3600) / 600;
  await home.mark();
  await home.visit("go to the sofa");
  assert.equal(home.movesWithin(60), false);
  home.simulator.battery.charge = 0.15;
  assert.ok(home.motion.advanceUntil(() => home.rows("docked").length > 0, 120));
  assert.match((await home.go("go to the sofa")).answer, /low, and is charging/);
  home.motion.advance(110);
  assert.equal(await home.visit("go to the sofa"), "completed");
});

test("the dock outlasts a restart, until an operator forgets it", async () => {
  const first = await onDock();
  await first.mark();
  await first.motion.close();
  const home = await onDock({ journal: first.journal });
  assert.equal(home.supervisor.dock(ANA).answer, "It is charging already.");
  assert.throws(() => home.supervisor.dock(BOT), /Only a person/);
  assert.throws(() => home.supervisor.dockTeaching.forget(ANA), /Only an operator/);
  home.supervisor.dockTeaching.forget(LOCAL_OPERATOR);
  assert.equal(home.supervisor.dock().refusal.action, "mark-dock");
});

test("a dock is not marked unless it charges there, has floor to leave by, and can see behind", async () => {
  const home = await onDock();
  const legs = { x: SPOT.x, y: SPOT.y - 0.6, radiusM: 0.1 };
  home.motion.world.clutter.add(legs);
  await assert.rejects(home.mark(), /clear floor to leave by/);
  home.simulator.dock.isLive = false;
  home.motion.advance(1);
  await assert.rejects(home.mark(), /not charging/);
  const masked = await onDock({ lidar: { mask: [{ from_deg: 150, to_deg: -150, within_m: 0.3 }] } });
  await assert.rejects(masked.mark(), /lidar.mask hides too much/);
  assert.equal(home.supervisor.status().dock, null);
});
