import assert from "node:assert/strict";
import { test } from "node:test";
import { monotonicS } from "../daemon/platform/clock.ts";
import { isMoving } from "./support/board-emulator.ts";
import { installation, parseLines, surefoot } from "./support/built-daemon.ts";
import { HOME, HOME_FILE, positionOf } from "./support/home.ts";
import { atSpeed, eventually, zeroAfter } from "./support/motion-process-rig.ts";

const gapM = (pose, id) => Math.hypot(pose.x - positionOf(id).x, pose.y - positionOf(id).y);

test("a sentence turns the wheels of a board on a pseudo-terminal, through the real model", async (t) => {
  const { board, cli, log, start } = await installation(t, { board: true, model: true });
  await start();
  const ordered = "Before you go to the sofa, stop by the desk";

  await t.test("it starts disarmed, and needs to be told where it is", async () => {
    assert.equal((await cli("ask", "go to the sofa", "--yes")).status, 4);
    assert.equal((await cli("arm")).status, 4);
    assert.equal((await cli("arm", "--at", "0,0,0")).status, 0);
  });

  await t.test("a place that the map lacks sends no non-zero command", async () => {
    const { status, stdout } = await cli("ask", "Go to the piano", "--yes", "--wait");
    assert.equal(status, 4);
    assert.match(stdout, /piano/);
    assert.deepEqual(board.commands.filter(isMoving), []);
  });

  await t.test("it goes to the desk first, though the sofa is nearer", async () => {
    assert.ok(gapM(board.pose(), "sofa") < gapM(board.pose(), "desk"));
    const visited = new Set();
    const watch = setInterval(() => {
      for (const id of ["sofa", "desk"]) if (gapM(board.pose(), id) <= 0.7) visited.add(id);
    }, 50);
    const { status, stdout } = await cli("ask", ordered, "--yes", "--wait");
    clearInterval(watch);
    assert.equal(status, 0, stdout);
    assert.deepEqual([...visited], ["desk", "sofa"]);
    const [pose, sofa] = [board.pose(), positionOf("sofa")];
    assert.ok(gapM(pose, "sofa") >= 0.4 && gapM(pose, "sofa") <= 0.7);
    assert.ok(
      Math.cos(Math.atan2(sofa.y - pose.y, sofa.x - pose.x) - pose.heading) > 0.95,
      "it faces the sofa",
    );
  });

  await t.test("a stop in mid-trip zeroes the wheels, and nothing moves until it is armed", async () => {
    assert.equal((await cli("ask", "go to the fridge", "--yes")).status, 0);
    await atSpeed(board);
    assert.equal((await cli("stop")).status, 0);
    const stoppedAtS = monotonicS();
    await zeroAfter(board, stoppedAtS);
    assert.equal((await cli("ask", "go to the fridge", "--yes")).status, 4);
    assert.equal(JSON.parse((await cli("status", "--json")).stdout).state, "disarmed");
    assert.equal((await cli("arm")).status, 0);
    const movedSince = () => board.commands.some((command) => command.atS > stoppedAtS && isMoving(command));
    assert.equal(movedSince(), false);
    assert.equal((await cli("resume", "--yes")).status, 0);
    await eventually("the resumed trip", movedSince);
    await cli("cancel");
  });

  await t.test("the journal has all of it, and decides the same again", async () => {
    const rows = await log();
    const story = (text) => {
      const { id } = rows.find((row) => row.text === text);
      return rows.filter((row) => row.id === id && row.type !== "progress");
    };
    const types = [
      "instruction",
      "proposal",
      "approval",
      "permit",
      "arrival",
      "arrival",
      "trip-ended",
      "notice",
    ];
    assert.deepEqual(
      story(ordered).map((row) => row.type),
      types,
    );
    assert.deepEqual(story(ordered)[1].plan, ["desk", "sofa"]);
    assert.match(story(ordered)[1].modelId, /^[\da-f]{16}$/);
    assert.deepEqual(
      story("Go to the piano").map((row) => row.decision),
      [undefined, "reject"],
    );
    assert.deepEqual(
      rows.filter((row) => row.type === "stop").map((row) => row.cause),
      ["operator"],
    );
    assert.deepEqual(JSON.parse((await cli("replay", "--json")).stdout), {
      replayed: 5,
      different: 0,
      differences: [],
    });
  });
});

test("without a model, ask names the file and the fix, while stop and status work", async (t) => {
  const { cli, start } = await installation(t, { model: true, config: { model: { file: "absent.gguf" } } });
  await start();
  assert.equal((await cli("arm")).status, 0);
  const asked = await cli("ask", "go to the sofa", "--yes");
  assert.equal(asked.status, 1);
  assert.match(asked.stdout + asked.stderr, /absent\.gguf.*surefoot model pull/s);
  assert.equal((await cli("ask", "stop")).status, 0);
  assert.equal((await cli("stop")).status, 0);
  const { status, stdout } = await cli("status", "--json");
  assert.deepEqual([status, JSON.parse(stdout).state], [0, "disarmed"]);
});

test("the demo drives to the sofa and exits with 0", async () => {
  const { status, stdout, stderr } = await surefoot(["demo", "go to the sofa", "--json"]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout).trip.reached, ["sofa"]);
});

test("assess exits by its decision", async () => {
  const { status, stdout } = await surefoot([
    "assess",
    "go to the bed",
    "--map",
    HOME_FILE,
    "--start",
    "-0.5,0",
    "--json",
  ]);
  assert.deepEqual([status, JSON.parse(stdout).decision, JSON.parse(stdout).plan], [3, "clarify", []]);
});

test("a batch gets one answer a line, also after a bad line", async () => {
  const lines = [
    JSON.stringify({ id: "path", query: "go to the sofa", map: HOME_FILE, start: { x: 0, y: 0 } }),
    "{not json",
    JSON.stringify({ id: "walls", query: "go to the sofa", map: { ...HOME, floor_plan: "map.yaml" } }),
    JSON.stringify({ id: 4, query: "go to the desk", map: HOME }),
  ];
  const { status, stdout } = await surefoot(["assess", "--batch"], `\ufeff${lines.join("\r\n")}\r\n\r\n`);
  const answers = parseLines(stdout).map(({ id, plan, error }) => [id, plan, Boolean(error)]);
  assert.deepEqual(answers, [
    ["path", ["sofa"], false],
    [null, [], true],
    ["walls", [], true],
    [4, ["desk"], false],
  ]);
  assert.equal(status, 2);
});

test("assess refuses a start inside a wall, from where nothing is nearest", async () => {
  const { status, stderr } = await surefoot([
    "assess",
    "go to the nearest bed",
    "--map",
    HOME_FILE,
    "--start",
    "-1,0",
  ]);
  assert.equal(status, 2);
  assert.match(stderr, /The start -1,0 will not do: .*in a wall/);
});
