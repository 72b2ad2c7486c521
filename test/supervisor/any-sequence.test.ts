// People, stops and power cuts in any order, with a model and a planner that take their time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { NotAllowed } from "../../daemon/core/contract/caller.ts";
import { rebuildErrands, recordedEnding } from "../../daemon/journal/errands.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { planHere } from "../../daemon/planning/planner.ts";
import { virtualHome } from "../support/home.ts";
import { seededRandom } from "../support/virtual-rig.ts";
import { ANA, assessor, BEN, BOT, TRAY } from "./household.ts";

const SEEDS = Number(process.env.SEEDS ?? 12);
const ACTS = 120;
const OLGA = { name: "olga", role: "operator" };
const SENTENCES = [
  "go to the sofa",
  "go to the fridge",
  "go to the sofa, then the desk",
  "go to the nearest chair",
  "take the milk from the fridge to the sofa",
  "take the milk from the fridge to the sofa",
  "go to the bed",
  "go to the piano",
  "a sentence that the model fails on",
  "never mind",
  "done",
];
const CONFIG = {
  ...TRAY,
  policy: { carrying: { wait_s: 10 }, queue: { expires_s: 120 }, home: { place: "desk", idle_s: 30 } },
};
const plain = (value) => JSON.parse(JSON.stringify(value));

function world(seed: number) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random(0, items.length))];
  const journal = openJournal(":memory:");
  const replies = [];
  const waits = new Map();
  const errors = [];
  let home: ReturnType<typeof virtualHome>;

  function boot() {
    // What was under way in the old daemon is never finished.
    const due = new Set<{ atS: number; work(): void }>();
    const later = (work) => due.add({ atS: home.motion.nowS() + pick([0, 0.1, 0.6]), work });
    const model = assessor();
    const read = model.assess.bind(model);
    model.assess = (request) => new Promise(later).then(() => read(request));
    const planner = { plan: (request, answer) => later(() => answer(planHere(request))) };
    const start = home?.motion.simulator.truePose;
    home = virtualHome({ config: CONFIG, assessor: model, planner, journal, start });
    home.motion.everyTick(() => {
      for (const job of due) if (job.atS <= home.motion.nowS() && due.delete(job)) job.work();
    });
  }

  async function pass(seconds: number) {
    for (let left = seconds; left > 0; left -= seconds > 2 ? 1 : 0.05) {
      home.motion.advance(Math.min(left, seconds > 2 ? 1 : 0.05));
      await nextTurn();
    }
  }

  async function as(caller, act) {
    try {
      const reply = await act(home.supervisor, home.supervisor.status(caller));
      if (reply?.id) replies.push({ to: caller.name, ...reply });
    } catch (error) {
      if (!(error instanceof NotAllowed)) errors.push(error);
    }
  }

  const anyId = () => pick(home.supervisor.errands())?.id ?? "none";
  const ask = (s, caller) =>
    s.ask({ text: pick(SENTENCES), approve: caller !== BOT && random() < 0.7 }, caller);
  const confirm = (s, caller, status) => s.confirm(pick(status.queue)?.id ?? "none", caller);
  const arm = (s, _, { state }) => state === "disarmed" && s.arm(home.motion.simulator.truePose);
  const acts = [
    ...Array(7).fill(ask),
    ...Array(4).fill(arm),
    ...Array(3).fill(confirm),
    (s, caller, status) => s.approve(pick(status.proposals)?.id ?? anyId(), caller),
    (s, caller, status) => s.approve(pick(status.proposals)?.id ?? anyId(), caller),
    (s, caller, status) => s.decline(pick(status.proposals)?.id ?? "none", caller),
    (s, caller, { asking }) =>
      asking?.options[0] && s.answer({ id: asking.id, option: asking.options[0].id }, caller),
    (s, caller) => s.resume(random() < 0.7, caller),
    (s, caller) => s.resume(random() < 0.7, caller),
    (s, caller) => s.done(undefined, caller),
    (s, caller) => s.cancel(random() < 0.5 ? anyId() : undefined, caller),
    (s, caller) => s.stop("A test.", caller),
    (s) => s.setAvailability("sofa", random() < 0.7),
    () => random() < 0.6 && boot(),
  ];

  boot();
  return {
    journal,
    replies,
    waits,
    errors,
    pass,
    live: () => home.supervisor.errands(),
    async act() {
      const [caller, act] = [pick([ANA, ANA, BEN, BEN, BOT, OLGA]), pick(acts)];
      void as(caller, (supervisor, status) => act(supervisor, caller, status));
      await nextTurn();
      for (const { id } of home.supervisor.errands())
        void home.supervisor.ending(id).then((ending) => waits.set(id, ending));
      await pass(pick([0, 0, 0.05, 0.1, 0.5, 1, 3, 8, 25]));
    },
  };
}

/** Judged from the entries alone, and not by the code that is under test. */
function checkStory(id: string, rows, replies) {
  const [instruction] = rows;
  const requester = instruction.requester ?? instruction.by;
  const story = `${id}: ${rows.map(({ type }) => type).filter((type) => type !== "progress")}`;
  const ends = rows.filter(
    ({ type, renewed }) => type === "trip-ended" || (type === "withdrawn" && !renewed),
  );
  assert.ok(ends.length <= 1, `it ended twice. ${story}`);
  const wasDriven = rows.some(({ type }) => type === "permit");
  assert.equal(ends[0]?.type === "trip-ended", wasDriven, story);
  const end = ends[0] ?? rows.findLast(({ type }) => ["dropped", "refusal", "proposal"].includes(type));
  const after = rows.filter(({ seq }) => seq > end.seq);
  assert.ok(!after.some(({ type }) => ["permit", "queued", "turn"].includes(type)), `it went on. ${story}`);
  const isTold =
    end.by === requester ||
    after.some(({ type, to }) => type === "notice" && to === requester) ||
    (ends.length === 0 &&
      end.type !== "dropped" &&
      replies.some((reply) => reply.id === id && reply.to === requester)) ||
    rows.some(({ type, to }) => type === "notice" && to === requester && ends.length === 0);
  assert.ok(isTold, `${requester} was not told. ${story}`);
}

test("the journal rebuilds the live errands, and each ends once, with its requester told", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { journal, replies, waits, errors, act, pass, live } = world(seed);
    for (let count = 0; count < ACTS; count++) {
      await act();
      assert.deepEqual(plain(rebuildErrands(journal).all()), plain(live()), `seed ${seed}, act ${count}`);
      for (const { stage } of live()) seen.add(stage.is);
    }
    const isOver = ({ stage, requester }) => stage.is === "cut-short" || requester === "robot";
    for (let minutes = 0; minutes < 10 && !live().every(isOver); minutes++) await pass(60);
    assert.deepEqual([errors, live().filter((errand) => !isOver(errand))], [[], []], `seed ${seed}`);

    const goingHome = live().find(({ stage }) => stage.is === "active")?.id;
    for (const { id } of [...journal.rows({ type: "instruction" })].filter((row) => row.id !== goingHome)) {
      checkStory(`${id}`, [...journal.rows({ id })], replies);
      if (waits.has(id)) assert.deepEqual(plain(waits.get(id)), plain(recordedEnding(journal, id)));
      seen.add(recordedEnding(journal, id).outcome);
    }
  }
  const stages = ["reading", "asking", "proposed", "queued", "unconfirmed", "active", "cut-short"];
  const outcomes = ["completed", "cancelled", "stopped", "interrupted", "not-driven"];
  assert.deepEqual(
    [...stages, ...outcomes].filter((one) => !seen.has(one)),
    [],
  );
});
