import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { download } from "../../models/pull/download.ts";
import { pullModel } from "../../models/pull/pull.ts";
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
  const url = `http://127.0.0.1:${server.address().port}`;
  const waitsS = [];
  const watcher = { onProgress() {}, onRetry: (_, waitS) => waitsS.push(waitS), waitsS: [0.01, 0.02] };
  return { url, file, waitsS, pull: () => download(`${url}/w`, file, PIN, watcher) };
}

test("a download that keeps dropping goes on from where it was, and is then left alone", async (t) => {
  const starts = [];
  const { file, pull } = await hub(t, ({ headers }, response) => {
    const from = Number(/\d+/.exec(headers.range ?? "0")[0]);
    response.writeHead(from > 0 ? 206 : 200, { "content-length": BODY.length - from });
    starts.push(from);
    if (from >= 4000) response.end(BODY.subarray(from));
    else response.write(BODY.subarray(from, from + 1000), () => setTimeout(() => response.destroy(), 200));
  });
  await pull();
  await pull();
  assert.deepEqual([readFileSync(file), [...new Set(starts)]], [BODY, [0, 1000, 2000, 3000, 4000]]);
  assert.equal(starts.filter((from) => from === 4000).length, 1);
});

test("a rate limit is waited out for as long as the server asks", async (t) => {
  let requests = 0;
  const { file, pull, waitsS } = await hub(t, (_, response) =>
    ++requests > 1 ? response.end(BODY) : response.writeHead(429, { "retry-after": 1 }).end(),
  );
  await pull();
  assert.deepEqual([readFileSync(file), waitsS], [BODY, [1]]);
});

test("a server that brings nothing new is given up, and no file is named", async (t) => {
  const { file, pull, waitsS } = await hub(t, (_, response) => response.destroy());
  await assert.rejects(pull(), /Could not download.*model pull/);
  assert.deepEqual([existsSync(file), waitsS], [false, [0.01, 0.02]]);
});

test("the model is asked for by its commit, and then from main", async (t) => {
  const paths = [];
  const { url, file } = await hub(t, (request, response) => {
    paths.push(request.url.split("/resolve/")[1]);
    response.writeHead(404).end();
  });
  process.env.HF_ENDPOINT = url;
  await assert.rejects(pullModel({ file, onProgress() {} }), /answered 404/);
  assert.match(paths.join(" "), /^[\da-f]{40}\/config\.json main\/config\.json$/);
});

test("the right size with the wrong bytes is refused, and nothing is kept", async (t) => {
  const { file, pull } = await hub(t, (_, response) => response.end(Buffer.alloc(BODY.length)));
  await assert.rejects(pull(), /SHA-256/);
  assert.ok(!existsSync(file) && !existsSync(`${file}.partial`));
});

test("a refusal names its status, and is not retried", async (t) => {
  const { pull, waitsS } = await hub(t, (_, response) => response.writeHead(403).end());
  await assert.rejects(pull(), /answered 403/);
  assert.deepEqual(waitsS, []);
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
