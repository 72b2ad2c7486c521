import assert from "node:assert/strict";
import { test } from "node:test";
import { NotAllowed } from "../../daemon/core/contract/caller.ts";
import { markStop, openStopMark } from "../../daemon/motion/stop-mark.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { HOME_WALLS, virtualHome } from "../support/home.ts";
import { ANA, assessor, BEN, BOT, TRAY } from "./household.ts";

function boot({ policy = {}, config = {}, ...options } = {}) {
  const home = virtualHome({
    config: { lidar: { kind: "simulator" }, policy: { recovery: { attempts: 3 }, ...policy }, ...config },
    map: { walls: HOME_WALLS },
    lidarModel: { beams: 120, turnS: 0.18 },
    assessor: assessor(),
    ...options,
  });
  const { supervisor, motion } = home;
  /** An arming is answered in a promise, so time passes in slices. Gives whether a wheel was driven. */
  async function movesWithin(seconds: number, isDone = () => false) {
    let hasMoved = false;
    for (let doneS = 0; doneS < seconds && !isDone(); doneS += 0.5) {
      hasMoved = home.movesWithin(0.5) || hasMoved;
      await new Promise(setImmediate);
    }
    return hasMoved;
  }
  return {
    ...home,
    movesWithin,
    settle: () => movesWithin(200, () => !supervisor.status().trip && supervisor.status().queue.length === 0),
    calls: () => home.rows("notice").flatMap(({ kind, text }) => (kind === "help" ? text : [])),
    stall() {
      motion.supervisorFrozen = true;
      motion.advance(0.6);
      motion.supervisorFrozen = false;
      motion.advance(0.1);
    },
    /** As after a power cut. The new motion process knows no pose. */
    restart({ downS = 30, ...changes } = {}) {
      const start = motion.simulator.truePose;
      const next = boot({
        policy,
        config,
        ...options,
        start,
        journal: home.journal,
        ...changes,
        wallOffsetMs: home.daemon.wallOffsetMs + (motion.nowS() + downS) * 1000,
      });
      next.motion.killMotion();
      return next;
    },
  };
}

async function underWay(options = {}, text = "go to the sofa, then the desk") {
  const home = boot(options);
  assert.equal((await home.supervisor.arm()).armed, true);
  const { id } = await home.supervisor.ask({ text, approve: true }, ANA);
  assert.ok(await home.movesWithin(4));
  return { ...home, id };
}

async function assertStaysDown(home) {
  assert.equal(await home.movesWithin(20), false);
  const { state, recovering, trip } = home.supervisor.status();
  assert.deepEqual([state, recovering, trip], ["disarmed", false, null]);
}

const PASSING = {
  "a stall of the supervisor": (home) => home.stall(),
  "the death of motion": ({ motion }) => motion.killMotion(),
  "the death of motion, whose successor sees the wheels coast": ({ motion }) => {
    motion.killMotion();
    const { left, right } = motion.simulator;
    for (let step = 0; step < 75; step += 1) {
      left.count += 10;
      right.count += 10;
      motion.advance(0.02);
    }
  },
  "a board that was unplugged": async ({ motion, movesWithin }) => {
    motion.simulator.cable = "unplugged";
    await movesWithin(4);
    motion.simulator.cable = "connected";
  },
};

for (const [name, fault] of Object.entries(PASSING)) {
  test(`after ${name} it gives warning, and finishes the trip and the queue on new permits`, async () => {
    const home = await underWay();
    await home.supervisor.ask({ text: "go to the fridge", approve: true }, BEN);
    const ending = home.supervisor.ending(home.id);
    await fault(home);
    await home.movesWithin(1);
    assert.equal(home.supervisor.status().recovering, true, home.calls().join());
    assert.equal(await home.movesWithin(4), false);
    await home.settle();
    assert.equal((await ending).outcome, "completed");
    assert.ok(home.isBeside("fridge") && home.motion.world.contacts.length === 0);
    assert.deepEqual(
      home.rows("armed").map(({ by }) => by),
      ["local", "robot"],
    );
    const permits = home.rows("permit");
    assert.equal(new Set(permits.map(({ permit }) => permit.id)).size, 3);
    const warning = home.rows("notice").findLast(({ text }) => /in 5 seconds/.test(text));
    assert.ok(permits[1].monotonicS - warning.monotonicS >= 5);
  });
}

test("without the policy, or without a lidar, it stays down", async () => {
  const unasked = await underWay({ policy: { recovery: {} } });
  unasked.stall();
  await assertStaysDown(unasked);
  assert.deepEqual(unasked.calls(), []);
  const blind = await underWay({ config: { lidar: undefined } });
  blind.stall();
  await assertStaysDown(blind);
  assert.match(blind.calls().join(), /no lidar/);
});

test("after a restart it goes on with a hand-over and the queue, but not after a long time off", async () => {
  const first = await underWay({ config: TRAY }, "take the milk from the fridge to the sofa");
  await first.supervisor.ask({ text: "go to the desk", approve: true }, BEN);
  await first.movesWithin(60, () => first.supervisor.status().trip.waiting);
  const second = first.restart();
  assert.equal(await second.movesWithin(20), false);
  assert.equal(second.supervisor.status().trip.waiting.stop.id, "fridge");
  await second.supervisor.done(undefined, ANA);
  assert.ok(await second.movesWithin(3));
  assert.equal(second.supervisor.status().queue[0].state, "waiting");

  const late = second.restart({ downS: 3600 });
  assert.equal(await late.movesWithin(20), false);
  const { state, resumable, queue } = late.supervisor.status();
  assert.deepEqual([state, resumable, queue[0].state], ["idle", ["sofa"], "unconfirmed"]);
});

test("a pause outlasts a recovery and a restart", async () => {
  const first = await underWay();
  first.supervisor.pause(BEN);
  await first.movesWithin(2);
  const home = first.restart();
  assert.equal(await home.movesWithin(20), false);
  home.supervisor.continue(BEN);
  await home.settle();
  assert.ok(home.isBeside("desk"));
});

test("a person's stop forbids it, though it is not the first cause, and after a restart too", async () => {
  for (const afterS of [0, 1, 4, 6.5]) {
    const home = await underWay();
    home.stall();
    await home.movesWithin(afterS);
    home.motion.requestStop("test");
    await assertStaysDown(home);
    assert.deepEqual([home.supervisor.status().stop.cause, home.calls()], ["lease", []]);
    assert.deepEqual(home.supervisor.status().resumable, ["sofa", "desk"]);
    if (afterS === 1) await assertStaysDown(home.restart());
  }
});

test("the same person's second stop is kept, however soon after their first", async () => {
  const home = await underWay();
  home.supervisor.stop("test", BEN);
  await home.movesWithin(2);
  await home.supervisor.arm();
  home.motion.killMotion();
  await home.movesWithin(2);
  home.supervisor.stop("test", BEN);
  await home.movesWithin(1);
  await assertStaysDown(home.restart());
});

test("a stop that overtakes its own request to arm leaves it disarmed", async () => {
  const home = await underWay();
  const send = home.motion.send.bind(home.motion);
  home.motion.send = (command) => {
    if (command.type === "arm") home.motion.requestStop("test");
    send(command);
  };
  home.stall();
  await assertStaysDown(home);
  assert.equal(home.rows("armed").length, 2);
  await assertStaysDown(home.restart());
});

test("a stop that came while the daemon was down forbids it, until a person arms it", async (t) => {
  const socket = `${scratchFolder(t)}/stop.sock`;
  const first = await underWay({ stopMark: openStopMark(socket) });
  await markStop(socket);
  const home = first.restart();
  await assertStaysDown(home);
  await home.supervisor.arm();
  const third = home.restart();
  await third.movesWithin(15);
  assert.equal(third.supervisor.status().state, "idle");
});

test("a switch that is pressed and let go while it waits forbids it", async () => {
  const home = boot({ config: { inputs: { bumper: {} } } });
  let pressed = false;
  home.motion.everyTick(() =>
    home.supervisor.feed({ source: "bumper", measuredAtS: home.motion.nowS(), pressed }),
  );
  await home.movesWithin(1);
  await home.supervisor.arm();
  await home.go("go to the sofa");
  await home.movesWithin(2);
  home.motion.killMotion();
  await home.movesWithin(2);
  assert.equal(home.supervisor.status().recovering, true);
  pressed = true;
  home.motion.advance(0.04);
  pressed = false;
  await assertStaysDown(home);
  assert.match(home.calls().join(), /switch/);
  await assertStaysDown(home.restart({ config: {} }));
});

test("a wheel's fault forbids it, and so does a robot that was moved while it was off", async () => {
  const home = await underWay();
  home.motion.simulator.left.encoderGain = 0;
  await home.movesWithin(3);
  await assertStaysDown(home);
  assert.equal(home.calls().length, 1);

  const runaway = await underWay();
  runaway.motion.simulator.ignoresZero = true;
  runaway.stall();
  await runaway.movesWithin(5);
  assert.match(runaway.calls().join(), /standstill/);

  const moved = (await underWay()).restart({ start: { x: 1, y: -4, heading: 0 } });
  await assertStaysDown(moved);
  assert.match(moved.calls().join(), /needs an operator/);
});

test("it gives up after its attempts, which a restart does not renew, and tells the operators", async () => {
  const home = await underWay({ policy: { recovery: { attempts: 1 } } });
  home.stall();
  assert.ok(await home.movesWithin(9));
  const again = home.restart();
  await assertStaysDown(again);
  assert.match(again.calls().join(), /all of this hour's attempts \(1\)/);
  assert.match(again.supervisor.status(ANA).notices.at(-1).text, /^Stopped before reaching/);
});

test("it gives up on a fault that does not pass", async () => {
  const home = await underWay({ lidarModel: { beams: 60, turnS: 0.18 } });
  home.motion.simulator.cable = "unplugged";
  await home.movesWithin(590);
  assert.equal(home.supervisor.status().recovering, true);
  await home.movesWithin(15);
  home.motion.simulator.cable = "connected";
  await assertStaysDown(home);
  assert.match(home.calls().join(), /has not passed/);
});

test("where the policy says so, a user may arm it after a person's stop, and after nothing else", async () => {
  const home = await underWay({ policy: { recovery: {}, arming: { users: true } } });
  const { supervisor } = home;
  supervisor.stop("test", BEN);
  await home.movesWithin(2);
  await assert.rejects(supervisor.arm(undefined, BOT), NotAllowed);
  await assert.rejects(supervisor.arm({ x: 0, y: 0, heading: 0 }, ANA), NotAllowed);
  assert.equal((await supervisor.arm(undefined, ANA)).armed, true);
  await supervisor.resume(true, ANA);
  assert.ok(await home.movesWithin(2));
  home.stall();
  await assert.rejects(supervisor.arm(undefined, ANA), NotAllowed);

  const strict = await underWay();
  strict.supervisor.stop("test", BEN);
  await strict.movesWithin(2);
  assert.equal(strict.supervisor.status(ANA).mayArm, false);
  await assert.rejects(strict.supervisor.arm(undefined, ANA), NotAllowed);
});

test("it recovers from a fault that comes while it holds for something in its way", async () => {
  const home = await underWay({}, "go to the fridge");
  const open = home.motion.world.closeDoor({ x: -0.55, y: -2 }, { x: 0.55, y: -2 });
  await home.movesWithin(20, () => home.motion.status().trip.holding);
  home.stall();
  assert.equal(home.rows("stop")[0].checks.at(-1).name, "obstacle");
  open();
  await home.settle();
  assert.deepEqual([home.calls(), home.rows("arrival").length], [[], 1]);
});
