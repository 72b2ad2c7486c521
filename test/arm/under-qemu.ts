// The built package on an emulated 64-bit Arm processor, compared with this computer. It shows nothing about speed.
//   npm run test:arm [-- --cases N --keep FOLDER]
// It needs the network and a cross compiler, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { parseArgs, promisify } from "node:util";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { defaultModelFile, readManifest } from "../../models/manifest.ts";
import { installation, parseLines, scratchFolder, surefoot } from "../support/built-daemon.ts";
import { HOME_WALLS } from "../support/home.ts";
import { stageForArm } from "./stage.ts";

const CASES_FOLDER = packageFile("test/cases");
const COMMAND = "dist/daemon/cli/main.js";

const { values: options } = parseArgs({
  options: { cases: { type: "string", default: "30" }, keep: { type: "string" } },
});

const sha256Of = (file: string): string => createHash("sha256").update(readFileSync(file)).digest("hex");

/** Spread evenly over the maps and the kinds of sentence. */
function casesToCompare(count: number): object[] {
  const all = readdirSync(CASES_FOLDER)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => parseLines(readFileSync(join(CASES_FOLDER, name), "utf8")));
  const isCount = Number.isInteger(count) && count > 0 && count <= all.length;
  assert.ok(isCount, `--cases takes a whole number from 1 to ${all.length}.`);
  return Array.from({ length: count }, (_, at) => {
    const { id, query, map, start } = all[Math.floor((at * all.length) / count)];
    return { id, query, start, map: join(CASES_FOLDER, map) };
  });
}

/** Saves a download. `model pull` checks each source's hash, and fetches any that is missing. */
function lendSources(folder: string): void {
  const { repository, sources } = readManifest();
  const [from, to] = [dirname(defaultModelFile()), folder].map((at) =>
    join(at, repository.replace("/", "--")),
  );
  mkdirSync(to);
  for (const name of Object.keys(sources).filter((each) => existsSync(join(from, each))))
    symlinkSync(join(from, name), join(to, name));
}

test("on an emulated Cortex-A72", async (t) => {
  assert.equal(process.arch, "x64", "This compares Arm with x86-64. On Arm itself, run `npm test`.");
  const cases = casesToCompare(Number(options.cases));
  const folder = scratchFolder(t);
  const { root, node } = stageForArm(resolve(options.keep ?? folder));
  const modelFile = join(folder, "reader.gguf");

  async function onArm(args: string[], input = ""): Promise<string> {
    const running = promisify(execFile)(node, args, { cwd: root, maxBuffer: 2 ** 26 });
    running.child.stdin?.on("error", () => {}).end(input);
    return (await running).stdout.trim();
  }

  assert.equal(await onArm(["--print", "process.arch"]), "arm64");

  await t.test("serialport loads, and reads a board's encoders", { timeout: 120_000 }, async (t) => {
    const { board } = await installation(t, { board: true });
    assert.equal(await onArm(["test/arm/serial-probe.ts", board.path, "e"]), "0 0");
  });

  await t.test("the model converts to the same SHA-256", async (t) => {
    lendSources(folder);
    await onArm([COMMAND, "model", "pull", "--file", modelFile]);
    assert.equal(sha256Of(modelFile), sha256Of(defaultModelFile()));
    t.diagnostic(sha256Of(modelFile));
  });

  await t.test(
    "better-sqlite3 loads, and a trip is written to a journal that x86 reads and replays",
    async (t) => {
      const site = await installation(t, {
        config: { model: { file: modelFile } },
        map: { walls: HOME_WALLS },
      });
      const text = "before you go to the sofa, stop by the desk";
      const { backend } = JSON.parse(await onArm(["test/arm/trip-probe.ts", site.configFile, text]));
      t.diagnostic(`The model's back end is ${backend}.`);
      const arrivals = await site.log("--type", "arrival");
      assert.deepEqual(
        arrivals.map(({ stopId }) => stopId),
        ["desk", "sofa"],
      );
      const { replayed, differences } = JSON.parse((await site.cli("replay", "--json")).stdout);
      assert.deepEqual({ replayed, differences }, { replayed: 1, differences: [] });
    },
  );

  await t.test(`${cases.length} decisions, plans and answers equal x86's`, async (t) => {
    const input = cases.map((each) => `${JSON.stringify(each)}\n`).join("");
    const { status, stdout, stderr } = await surefoot(["assess", "--batch"], input);
    assert.equal(status, 0, stderr);
    const x86 = parseLines(stdout);
    const arm = parseLines(await onArm([COMMAND, "assess", "--batch", "--model", modelFile], input));
    assert.deepEqual([x86.length, arm.length], [cases.length, cases.length]);
    const gaps = arm.map(({ confidence }, at) => Math.abs(confidence - x86[at].confidence));
    t.diagnostic(`The confidences differ by at most ${Math.max(...gaps).toFixed(4)}.`);
    const outcomeOf = ({ id, decision, plan, answer }) => ({ id, decision, plan, answer });
    assert.deepEqual(arm.map(outcomeOf), x86.map(outcomeOf));
  });
});
