import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { download } from "../../models/pull/download.ts";
import { halfBits, quantizeQ8 } from "../../models/pull/quantize.ts";

const BODY = Buffer.from("weights ".repeat(5000));
const PIN = { bytes: BODY.length, sha256: createHash("sha256").update(BODY).digest("hex") };

async function hub(t, serve) {
  const server = createServer(serve).listen(0, "127.0.0.1");
  await once(server, "listening");
  const folder = mkdtempSync(join(tmpdir(), "surefoot-pull-"));
  t.after(() => {
    server.closeAllConnections();
    server.close();
    rmSync(folder, { recursive: true });
  });
  const file = join(folder, "weights");
  return { file, pull: () => download(`http://127.0.0.1:${server.address().port}/w`, file, PIN, () => {}) };
}

test("a download that was cut short is refused, then fetched again, then left alone", async (t) => {
  let requests = 0;
  const { file, pull } = await hub(t, ({ headers }, response) => {
    const from = Number(/\d+/.exec(headers.range ?? "0")[0]);
    response.writeHead(from > 0 ? 206 : 200, { "content-length": BODY.length - from });
    if (++requests > 1) response.end(BODY.subarray(from));
    else response.write(BODY.subarray(0, 1000), () => setTimeout(() => response.destroy(), 100));
  });
  await assert.rejects(pull(), /Could not download.*model pull/);
  assert.ok(!existsSync(file));
  await pull();
  await pull();
  assert.deepEqual([readFileSync(file), requests], [BODY, 2]);
});

test("the right size with the wrong bytes is refused, and nothing is kept", async (t) => {
  const { file, pull } = await hub(t, (_, response) => response.end(Buffer.alloc(BODY.length)));
  await assert.rejects(pull(), /SHA-256/);
  assert.ok(!existsSync(file) && !existsSync(`${file}.partial`));
});

test("a refusal names its status", async (t) => {
  const { pull } = await hub(t, (_, response) => response.writeHead(403).end());
  await assert.rejects(pull(), /answered 403/);
});

test("half precision rounds to the nearest, ties to even", () => {
  const values = [0, 2 ** -24, 2 ** -14, 1, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 2 - 2 ** -12, 65504];
  assert.deepEqual(values.map(halfBits), [0, 1, 0x400, 0x3c00, 0x3c00, 0x3c02, 0x4000, 0x7bff]);
});

test("Q8_0 scales a block by its largest value, and rounds halves away from zero", () => {
  const block = new Float32Array(64);
  block.set([-254, 1, -3, 100]);
  const bytes = quantizeQ8(block);
  assert.deepEqual(
    [bytes.readUInt16LE(0), ...new Int8Array(bytes.subarray(2, 6))],
    [0x4000, -127, 1, -2, 50],
  );
  assert.deepEqual(bytes.subarray(34), Buffer.alloc(34));
});
