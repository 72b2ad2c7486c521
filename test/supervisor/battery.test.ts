import assert from "node:assert/strict";
import { test } from "node:test";
import { LOCAL_OPERATOR } from "../../daemon/core/contract/caller.ts";
import { SimulatedBattery } from "../../drivers/simulator/battery.ts";
import { HOME_WALLS, homeSite } from "../support/home.ts";
import { ANA, BEN, household } from "./household.ts";

const BATTERY = { full_v: 12.6, empty_v: 9.9, range_m: 1000, charging_v: 13 };
const LOW_V = 10.2;

async function powered(policy, options = {}) {
  const home = await household({ config: { policy }, ...options });
  const battery = new SimulatedBattery();
  home.motion.simulator.battery = battery;
  home.motion.advance(1);
  const drainTo = (volts: number) => {
    battery.volts = volts;
    home.motion.advance(10);
  };
  return { ...home, battery, drainTo };
}

test("by default it neither goes home nor minds the battery", async () => {
  const home = await powered({});
  home.drainTo(10);
  assert.equal(home.movesWithin(200), false);
  assert.equal((await home.send(ANA, "go to the sofa")).outcome, "started");
});

test("an idle robot goes home through the gate, once, and gives way to a request", async () => {
  const home = await powered({ home: { place: "fridge", idle_s: 90 } });
  assert.equal(home.movesWithin(85), false);
  assert.ok(home.movesWithin(8));
  assert.equal(home.rows("approval")[0].approval.by, "home");
  await home.send(ANA, "go to the sofa");
  await home.settle();
  home.motion.advance(91);
  await home.settle();
  assert.ok(home.isBeside("fridge"));
  assert.equal(home.movesWithin(200), false);
  assert.deepEqual(home.arrivals(), ["sofa", "fridge"]);
});

test("a low robot refuses errands, also queued ones, warns operators and goes home", async () => {
  const home = await powered({ battery: BATTERY, home: { place: "coat_rack", when_low: true } });
  await home.send(ANA, "go to the fridge");
  await home.send(BEN, "go to the sofa");
  home.drainTo(LOW_V);
  assert.match((await home.send(ANA, "go to the desk")).answer, /battery is low, at 10\.\d V/);
  home.motion.advance(60);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["fridge", "coat_rack"]);
  assert.match(home.news(BEN).join(), /Not going to sofa.*battery is low/);
  assert.match(home.news(LOCAL_OPERATOR).join(), /needs charging.*Going home/);
});

test("it never goes home while disarmed, nor for a minute after it is armed", async () => {
  const home = await powered({ battery: BATTERY, home: { place: "fridge", when_low: true } });
  home.motion.requestStop("test");
  home.drainTo(LOW_V);
  assert.equal(home.movesWithin(100), false);
  await home.supervisor.arm();
  assert.equal(home.movesWithin(59), false);
  assert.match(home.news(LOCAL_OPERATOR).at(-1), /will go home by itself/);
  assert.ok(home.movesWithin(3));
});

test("a trip home that an operator cancels is not started again at once", async () => {
  const home = await powered({ battery: BATTERY, home: { place: "fridge", when_low: true } });
  home.drainTo(LOW_V);
  assert.ok(home.movesWithin(52));
  void home.supervisor.cancel();
  await home.settle();
  assert.equal(home.movesWithin(200), false);
});

const DOUBTS = {
  "the board says that it is plugged in": [
    ({ battery }) => Object.assign(battery, { pluggedIn: true, chargerV: 11 }),
    /plugged in/,
  ],
  "the voltage is the charger's": [({ battery }) => Object.assign(battery, { fullV: 13.4 }), /plugged in/],
  "an operator says that it is plugged in": [
    ({ supervisor }) => supervisor.setPluggedIn(true),
    /charger unplugged/,
  ],
  "the voltage is missing": [
    ({ motion }) => Object.assign(motion.simulator, { battery: undefined }),
    /no battery voltage/,
  ],
};
for (const [name, [arrange, reason]] of Object.entries(DOUBTS)) {
  test(`nothing starts while ${name}`, async () => {
    const home = await powered({ battery: BATTERY, home: { place: "fridge", idle_s: 30 } });
    const { id } = await home.offer(ANA, "go to the sofa");
    arrange(home);
    home.motion.advance(3);
    assert.match((await home.supervisor.approve(id, ANA)).answer, reason);
    assert.match((await home.send(ANA, "go to the sofa")).answer, reason);
    assert.equal(home.movesWithin(100), false);
  });
}

test("a trip ends, armed, when the robot is plugged in on the way", async () => {
  const home = await powered({});
  await home.send(ANA, "go to the fridge");
  home.motion.advance(3);
  home.battery.pluggedIn = true;
  await home.settle(2);
  assert.equal(home.movesWithin(3), false);
  assert.match(home.news(ANA).join(), /Gave up.*plugged in/);
});

test("a robot that is near its home, but behind a wall, still goes there", async () => {
  const options = { map: { walls: HOME_WALLS }, start: { x: 1.3, y: -0.9, heading: 0 } };
  const home = await powered({ home: { place: "coat_rack", idle_s: 30 } }, options);
  assert.ok(home.movesWithin(65));
  await home.settle();
  assert.ok(home.isBeside("coat_rack"));
});

test("an operator's word that it is plugged in outlasts pruning and a restart", async () => {
  const { supervisor, journal } = await household();
  supervisor.setPluggedIn(true);
  for (let count = 0; count < 250; count++) supervisor.setAvailability("tv", true);
  assert.ok(journal.prune({ before: "9999", maxBytes: 0 }) > 50);
  assert.equal((await household({ journal })).supervisor.status().battery.state, "plugged-in");
});

test("a trip is refused if the battery may not last for it and the way home", async () => {
  const home = await powered({ battery: { ...BATTERY, range_m: 6 }, home: { place: "coat_rack" } });
  assert.match(
    (await home.send(ANA, "go to the fridge")).answer,
    /trip and the way home need 7 m.*about 5 m left/,
  );
  assert.equal((await home.send(ANA, "go to the sofa")).outcome, "started");
});

test("a moment's sag is not a low battery, and a little recovery does not end one", async () => {
  const home = await powered({ battery: BATTERY });
  const stateAfter = (volts, seconds) => {
    home.battery.volts = volts;
    home.motion.advance(seconds);
    return home.supervisor.status().battery.state;
  };
  assert.deepEqual(
    [stateAfter(11, 10), stateAfter(10, 2), stateAfter(10.4, 10), stateAfter(10.6, 10), stateAfter(11, 10)],
    ["ok", "ok", "low", "low", "ok"],
  );
});

test("rules that cannot work are refused by key", () => {
  assert.throws(
    () => homeSite({ policy: { home: { place: "hall", when_low: true } } }),
    /home\.when_low: needs/,
  );
  assert.throws(
    () => homeSite({ policy: { battery: { ...BATTERY, empty_v: 13 } } }),
    /empty_v: must be under/,
  );
  assert.throws(
    () => homeSite({ policy: { battery: { ...BATTERY, charging_v: 12 } } }),
    /charging_v: must be over/,
  );
});
