import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { loadConfig } from "../../daemon/config/config.ts";
import { defaultModelFile } from "../../models/manifest.ts";
import { installation, parseLines, scratchFolder, surefoot } from "../support/built-daemon.ts";
import { HOME_FILE } from "../support/home.ts";

const CASES = [
  { query: "along to the lamp", decision: "execute", ground_truth: ["lamp"] },
  { query: "wardrobe, then shower", decision: "execute", ground_truth: ["wardrobe", "shower"] },
  { query: "along to the kiln", category: "hallucination", decision: "reject" },
];
const asLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

function bench(t) {
  const folder = scratchFolder(t);
  const [cases, results] = [join(folder, "cases.jsonl"), join(folder, "results.jsonl")];
  writeFileSync(cases, asLines(CASES));
  const evaluate = (method, ...more) =>
    surefoot([
      "eval",
      cases,
      "--map",
      HOME_FILE,
      "--method",
      method,
      "--results",
      results,
      "--json",
      ...more,
    ]);
  return { cases, results, evaluate };
}

test("eval prints only JSON on standard output, and its progress and misses on standard error", async (t) => {
  const { status, stdout, stderr } = await bench(t).evaluate("nsop", "--misses");
  const { pa, adr, hrr, wrong_moves } = JSON.parse(stdout);
  assert.deepEqual([status, pa.percent, adr, hrr.percent, wrong_moves.count], [0, 50, null, 100, 1]);
  assert.match(stderr, /3\/3\nWrong move 1: wardrobe/);
});

test("eval keeps the answers that it has, drops half a line, and answers the rest", async (t) => {
  const { results, evaluate } = bench(t);
  await evaluate("rbsgp");
  const [binding, first] = parseLines(readFileSync(results, "utf8"));
  writeFileSync(results, `${asLines([binding, { ...first, plan: ["tv"] }])}{"id":"1","deci`);
  assert.equal(JSON.parse((await evaluate("rbsgp")).stdout).fully_right.count, 2);
  const plans = parseLines(readFileSync(results, "utf8")).map(({ plan }) => plan);
  assert.deepEqual(plans, [undefined, ["tv"], ["wardrobe", "shower"], []]);
});

test("eval neither reuses nor overwrites answers from another run", async (t) => {
  const { cases, results, evaluate } = bench(t);
  await evaluate("rbsgp");
  const [binding, ...answers] = parseLines(readFileSync(results, "utf8"));
  const refused = async (method, message) => {
    const kept = readFileSync(results, "utf8");
    const { status, stderr } = await evaluate(method);
    assert.deepEqual([status, readFileSync(results, "utf8")], [2, kept]);
    assert.match(stderr, message);
  };
  await refused("nsop", /differs in its method\./);
  writeFileSync(cases, asLines(CASES.toReversed()));
  writeFileSync(results, asLines([{ ...binding, model: "older", code: "older" }, ...answers]));
  await refused("rbsgp", /differs in its model and cases and code\./);
  writeFileSync(results, asLines(CASES));
  await refused("rbsgp", /is not a results file/);
});

test("assess runs a method of the paper on one text and on a batch", async () => {
  const method = ["--map", HOME_FILE, "--method", "rbsgp"];
  const one = await surefoot(["assess", "lamp and shower", ...method]);
  assert.match(one.stdout, /\nexecute lamp shower\n$/);
  const input = asLines([
    { id: "a", query: "lamp" },
    { id: "b", query: "lamp ".repeat(300) },
  ]);
  const answers = parseLines((await surefoot(["assess", "--batch", ...method], input)).stdout);
  assert.deepEqual(
    answers.map(({ id, decision }) => `${id} ${decision}`),
    ["a execute", "b reject"],
  );
});

for (const [args, message] of [
  [["--method", "best"], /no method "best"\. Choose one of surefoot, nsop/],
  [["--method", "nsop", "--model", HOME_FILE], /nsop uses no model/],
  [["--method", "sllmp", "--model", "absent.gguf"], /Cannot read the model absent\.gguf/],
  [["--method", "sllmp", "--model", HOME_FILE], /Cannot load .* as a GGUF model/],
]) {
  test(`assess says ${message}`, async () => {
    const { status, stderr } = await surefoot(["assess", "lamp", "--map", HOME_FILE, ...args]);
    assert.match(stderr, message);
    assert.equal(status, 2);
  });
}

test("calibrate says how many cases it needs", async (t) => {
  const { status, stderr } = await surefoot(["calibrate", bench(t).cases, "--map", HOME_FILE]);
  assert.match(stderr, /needs at least 99 distinct ones, and there are 3\./);
  assert.equal(status, 2);
});

test("calibrate prints YAML, and saves the same threshold", {
  skip: !existsSync(defaultModelFile()) && "needs `surefoot model pull`",
}, async (t) => {
  const site = await installation(t, { config: { decision: { min_confidence: 1 } } });
  const cases = site.write("cases.jsonl", asLines(CASES));
  const { status, stdout, stderr } = await site.cli(
    "calibrate",
    cases,
    "--max-wrong-moves",
    "75%",
    "--write",
  );
  assert.equal(status, 0, stderr);
  assert.equal(loadConfig(site.configFile).decision.min_confidence, parse(stdout).decision.min_confidence);
  assert.equal(loadConfig(`${site.configFile}.bak`).decision.min_confidence, 1);
});
