import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as library from "../../daemon/index.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { needs } from "../support/notify-socket.ts";
import { servedHome } from "./http-rig.ts";

const PAGE = readFileSync(packageFile("docs/reference/api.md"), "utf8");
const { ApiError, Client, openAssessor } = library;

function blocksOf(language: string) {
  const blocks = [...PAGE.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
    ([, code]) => code,
  );
  assert.ok(blocks.length > 0);
  return blocks;
}

test("docs/reference/api.md, against a running daemon", async (t) => {
  const { folder, write, url, pair, as, status, child } = await servedHome(t);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile("."), join(folder, "node_modules/surefoot"));
  const env = { ...process.env, no_proxy: "127.0.0.1" };
  const run = (file: string, ...args: string[]) => promisify(execFile)(file, args, { cwd: folder, env });
  const examples = blocksOf("js").map((code, index) => ({ code, file: write(`example-${index}.mjs`, code) }));

  await t.test("the library's examples print what their comments say", async () => {
    for (const { code, file } of examples) {
      const [, expected] = /console\.log.*; \/\/ (.*)/.exec(code);
      assert.equal((await run(process.execPath, file)).stdout.trim(), expected);
    }
  });

  await t.test("they fit the package's types, and a misuse does not", async () => {
    const misuse = write(
      "misuse.mjs",
      'import { Client } from "surefoot";\n// @ts-expect-error\nnew Client({ url: "" }).ask(1);',
    );
    const flags = "--noEmit --strict --allowJs --checkJs --skipLibCheck --module nodenext --types node".split(
      " ",
    );
    const files = [...examples.map(({ file }) => file), misuse];
    await run(
      packageFile("node_modules/.bin/tsc"),
      ...flags,
      "--typeRoots",
      packageFile("node_modules/@types"),
      ...files,
    );
  });

  await t.test("the curl lines work", { skip: needs("curl --version") }, async () => {
    for (const script of blocksOf("sh")) {
      assert.match(
        (await run("sh", "-ec", script)).stdout,
        /"armed":true.*"outcome":"proposed".*"stopped":true/,
      );
    }
    assert.equal((await status()).state, "disarmed");
  });

  await t.test("its table has every route, with its role", async () => {
    const { paths } = (await (await as("reader", "agent"))("GET /v1/openapi.json")).body;
    const served = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(
        ([method, route]) => `${method.toUpperCase()} ${path} ${route["x-least-role"]}`,
      ),
    );
    const listed = [...PAGE.matchAll(/^\| (`[A-Z]+ \/.*?) \| (\w+) \|/gm)].flatMap(([, names, role]) =>
      [...names.matchAll(/`(\w+) (.*?)`/g)].map(
        ([, method, path]) => `${method} /v1${path} ${role.replace("none", "anyone")}`,
      ),
    );
    assert.deepEqual(listed.sort(), served.sort());
  });

  await t.test("the library exports only what the page names, and says what went wrong", async () => {
    assert.deepEqual(Object.keys(library).sort(), ["ApiError", "Client", "openAssessor"]);
    await assert.rejects(openAssessor({ map: { rooms: 1 } }), /rooms: expected array/);
    const absent = join(folder, "absent.gguf");
    await assert.rejects(openAssessor({ map: join(folder, "home.json"), modelFile: absent }), /absent\.gguf/);

    const robot = new Client({ url, token: await pair("ann", "user") });
    await assert.rejects(robot.arm(), (error) => error instanceof ApiError && error.status === 403);
    await new Client({ url, token: await pair("op", "operator") }).arm();
    assert.ok((await robot.places()).some(({ id }) => id === "sofa"));
    const { options } = await robot.assess("go to the bed");
    const { id } = await robot.ask("go to the bed", { key: "once" });
    assert.equal((await robot.ask("go to the bed", { key: "once" })).duplicate, true);
    assert.deepEqual((await robot.answer(id, options[0].id)).plan, [options[0].id]);
    assert.equal(await robot.cancel(), true);
    await new Client({ url }).stop();
    assert.equal((await robot.status()).state, "disarmed");

    await assert.rejects(async () => {
      for await (const _ of robot.events()) child.kill("SIGTERM");
    });
  });
});
