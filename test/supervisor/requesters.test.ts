import assert from "node:assert/strict";
import { test } from "node:test";
import { perform } from "../../daemon/api/operations/operation.ts";
import { OPERATIONS } from "../../daemon/api/operations/table.ts";
import { performerOn } from "../../daemon/api/socket/server.ts";
import { ANONYMOUS, LOCAL_OPERATOR, NotAllowed } from "../../daemon/core/contract/caller.ts";
import { localQueries } from "../../daemon/journal/queries.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { ANA, assessor, BEN, BOT, household } from "./household.ts";

const forbidden = (act) => assert.rejects(async () => act(), NotAllowed);

test("a user approves, declines and cancels only their own, and either stops the robot", async () => {
  const home = await household();
  const { supervisor } = home;
  const { id } = await home.offer(ANA, "go to the fridge");
  await forbidden(() => supervisor.approve(id, BEN));
  await forbidden(() => supervisor.decline(id, BEN));
  await forbidden(() => supervisor.cancel(id, BEN));
  assert.deepEqual(supervisor.status(BEN).proposals, []);
  assert.equal(home.movesWithin(1), false);

  assert.equal((await supervisor.approve(id, ANA)).outcome, "started");
  await forbidden(() => supervisor.cancel(id, BEN));
  await forbidden(() => supervisor.cancel(undefined, BEN));
  assert.ok(home.movesWithin(2));
  assert.deepEqual(
    [supervisor.status(BEN).trip.text, supervisor.status(ANA).trip.text],
    [null, "go to the fridge"],
  );
  supervisor.stop("the button", BEN);
  home.motion.advance(0.1);
  assert.equal(home.movesWithin(2), false);

  await supervisor.arm();
  assert.equal((await supervisor.resume(true, BEN)).refusal.check, "resume");
  assert.equal((await supervisor.resume(true, ANA)).outcome, "started");
  const [instruction, approval, stop, armed] = ["instruction", "approval", "stop", "armed"].map(
    (type) => home.rows(type)[0],
  );
  assert.deepEqual(
    [instruction.by, approval.approval.name, stop.by, armed.by],
    ["ana", "ana", "ben", "local"],
  );
  assert.match(home.news(ANA).join(), /Stopped before reaching fridge.*The button/);
});

test("an agent only proposes: no approval, no waiver, and an operator decides", async () => {
  const home = await household({ config: { policy: { approval: { waive: { max_length_m: 50 } } } } });
  const { supervisor } = home;
  await forbidden(() => home.send(BOT, "go to the sofa"));
  const { id } = await home.offer(BOT, "go to the sofa");
  for (const caller of [BOT, ANA]) await forbidden(() => supervisor.approve(id, caller));
  await forbidden(() => supervisor.cancel(id, BOT));
  assert.equal(home.movesWithin(1), false);
  assert.deepEqual(
    supervisor.status().proposals.map((offer) => offer.requester),
    ["bot"],
  );
  assert.equal((await supervisor.approve(id)).outcome, "started");
  assert.equal((await supervisor.ask({ text: "stop" }, BOT)).outcome, "stopped");
});

test("each operation refuses the roles below its own, before it looks at the request", async () => {
  const { supervisor } = await household();
  const refusedTo = async (caller) => {
    const names = Object.keys(OPERATIONS);
    const errors = await Promise.all(
      names.map((name) => perform({ supervisor }, OPERATIONS[name], 0, caller).catch((error) => error)),
    );
    return names
      .filter((_, index) => errors[index] instanceof NotAllowed)
      .sort()
      .join(" ");
  };
  const operators =
    "attend beginMapping charger correct corrections discardMapping driveByHand editMap explore feed forgetDock journal log mapSoFar markDock markWhileMapping pair place previewFloorPlan reload reviewMapping revoke saveMapping summary tokens uncorrect unmarkWhileMapping";
  assert.equal(await refusedTo(ANA), operators);
  assert.equal(
    await refusedTo(BOT),
    `${operators} approve arm cancel confirm confirmTime unschedule continue decline dismiss dock done explain go resume scan setMyPlace`
      .split(" ")
      .sort()
      .join(" "),
  );
});

test("a user may have only their own instructions explained", async () => {
  const home = await household();
  const call = performerOn({ queries: localQueries(home.journal) });
  const { id } = await home.send(ANA, "go to the sofa");
  assert.match((await call("explain", { id }, ANA)).verdict, /the approval of ana/);
  await forbidden(() => call("explain", { id }, BEN));
  await forbidden(() => call("explain", { seq: home.rows("permit")[0].seq }, BEN));
  const page = await call("log", { text: "SOFA", types: ["instruction", "armed"] }, LOCAL_OPERATOR);
  assert.deepEqual(
    page.map((row) => row.summary),
    ["go to the sofa (ana)"],
  );
});

test("two people's questions and proposals do not touch, and an option is chosen with no model", async () => {
  const model = assessor();
  const home = await household({ assessor: model });
  const { supervisor } = home;
  const { id, options } = await supervisor.ask({ text: "go to the bed" }, ANA);
  const bens = await supervisor.ask({ text: "the guest bedroom" }, BEN);
  assert.deepEqual(bens.plan, ["guest_bedroom"]);
  assert.deepEqual(supervisor.status(ANA).asking.options, options);
  assert.equal((await supervisor.answer({ id, option: "main_bed" }, BEN)).refusal.check, "question");
  await assert.rejects(supervisor.answer({ id, option: "sofa" }, ANA), /must be .*"main_bed"/);

  model.assess = () => assert.fail("The model was asked.");
  const { plan, proposal } = await supervisor.answer({ id, option: "main_bed" }, ANA);
  assert.deepEqual(plan, ["main_bed"]);
  assert.deepEqual(Object.keys(proposal.risk).sort(), ["ambiguity", "conflict", "hallucination", "overall"]);
  assert.equal(supervisor.status(ANA).asking, null);
  assert.equal(supervisor.status(BEN).proposal.id, bens.proposal.id);
  for await (const { same, text } of replay(home.journal)) assert.ok(same, text);
});

test("one person's cancel does not void what another is having read", async () => {
  const home = await household();
  const asking = home.send(ANA, "go to the sofa");
  await home.supervisor.cancel(undefined, BEN);
  assert.equal((await asking).outcome, "started");
});

test("two people may use the same request id", async () => {
  const { supervisor } = await household();
  const ask = (caller) => supervisor.ask({ text: "go to the sofa", requestId: "1" }, caller);
  const [anas, bens, again] = [await ask(ANA), await ask(BEN), await ask(ANA)];
  assert.notEqual(anas.id, bens.id);
  assert.deepEqual([bens.duplicate, again.duplicate, again.id], [undefined, true, anas.id]);
});

test("a flood from several callers is bounded, and leaves room for one who has nothing waiting", async () => {
  const model = assessor();
  const home = await household({ assessor: model });
  const assess = model.assess.bind(model);
  let held = 0;
  model.assess = () => new Promise(() => held++);
  for (let count = 0; count < 300; count++) {
    void home.supervisor.ask({ text: "go to the desk" }, { ...BOT, name: `bot${count % 3}` });
  }
  assert.equal(held, 8);
  model.assess = assess;
  assert.equal((await home.send(ANA, "go to the sofa")).outcome, "started");
});

test("a flood of stops is obeyed, and is not written a thousand times", async () => {
  const home = await household();
  for (let count = 0; count < 1000; count++) home.supervisor.stop(`stop ${count}`, ANONYMOUS);
  home.motion.advance(0.1);
  assert.equal(home.supervisor.status().state, "disarmed");
  assert.deepEqual(
    home.rows("stop").map((row) => row.by),
    ["anonymous"],
  );
});

test("assess moves nothing, stops nothing and leaves nothing open", async () => {
  const home = await household();
  const { supervisor } = home;
  const before = home.rows().length;
  assert.deepEqual((await supervisor.assess("come here", ANA)).plan, ["desk"]);
  assert.equal((await supervisor.assess("go to the bed", ANA)).options.length, 2);
  await supervisor.assess("that will do", ANA);
  assert.equal(home.movesWithin(1), false);
  const { state, asking, proposal } = supervisor.status(ANA);
  assert.deepEqual([state, asking, proposal, home.rows().length], ["idle", null, null, before]);
});

test("subscribers hear of changes and notices, and of nothing while all is still", async () => {
  const home = await household();
  const events = [];
  const unsubscribe = home.supervisor.subscribe((event) => events.push(event));
  await home.send(ANA, "go to the sofa");
  await home.settle();
  const notices = events.flatMap((event) => event.notice ?? []);
  assert.deepEqual(
    notices.map(({ to, kind }) => [to, kind]),
    [["ana", "arrived"]],
  );
  assert.ok(events.some((event) => event.type === "changed"));
  home.motion.advance(2);
  await home.settle();
  events.length = 0;
  home.motion.advance(5);
  await home.settle();
  unsubscribe();
  await home.send(ANA, "go to the desk");
  assert.deepEqual(events, []);
});

test("an operator's resume is journalled as theirs, and leaves the requester's own proposal alone", async () => {
  const home = await household();
  const { supervisor } = home;
  const { id } = await home.send(ANA, "go to the fridge");
  await supervisor.approve(id, BEN);
  assert.equal(home.rows("refusal")[0].id, null);
  home.motion.requestStop("test");
  await supervisor.arm();
  await home.offer(ANA, "go to the sofa");
  await supervisor.resume();
  await supervisor.resume();
  assert.deepEqual(
    supervisor.status(ANA).proposals.map(({ stops }) => stops[0].id),
    ["sofa", "fridge"],
  );
  const { by, requester } = home.rows("instruction").at(-1);
  assert.deepEqual([by, requester], ["local", "ana"]);
});
