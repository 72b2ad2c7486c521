import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { assessorOn, startAssessor } from "../../daemon/reader/model-assessor.ts";
import { readManifest } from "../../models/manifest.ts";
import { ModelProcess } from "../../models/model-process.ts";
import { clinic } from "../support/clinic.ts";

const program = new URL("./faulty-model.ts", import.meta.url);
const sofa = { ...clinic, text: "sofa" };

function faulty(t, file, options = {}) {
  const assessor = assessorOn(new ModelProcess({ file, threads: 1, program, ...options }));
  t.after(() => assessor.close());
  return assessor;
}

for (const fault of ["prose", "cut-off", "nan", "invented", "dies"]) {
  test(`a model with the fault "${fault}" gives no plan, and is there for the next instruction`, async (t) => {
    const assessor = faulty(t, fault);
    await assert.rejects(assessor.assess(sofa), { name: "ModelError", message: /model/ });
    assert.equal((await assessor.settled()).state, "ready");
  });
}

test("a model that hangs is replaced", async (t) => {
  const assessor = faulty(t, "hangs", { deadlineMs: 200 });
  const { pid } = await assessor.settled();
  await assert.rejects(assessor.assess(sofa), /no answer.*restarted/);
  assert.notEqual((await assessor.settled()).pid, pid);
});

for (const signal of ["SIGKILL", "SIGSTOP"]) {
  test(`${signal} of an idle model is reported, and it is replaced`, async (t) => {
    const events = new EventEmitter();
    const assessor = faulty(t, "none", { onFailure: (reason) => events.emit("failure", reason) });
    process.kill((await assessor.settled()).pid, signal);
    const [reason] = await once(events, "failure");
    assert.match(reason, /SIGKILL|frozen/);
    assert.deepEqual((await assessor.assess(sofa)).plan, ["sofa_l"]);
  });
}

test("a missing, short or corrupt file is named with its fix, and stop still works", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-model-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const modelFile = join(folder, "reader.gguf");
  const assessor = startAssessor({ modelFile });
  t.after(() => assessor.close());
  await assert.rejects(assessor.assess(sofa), /reader\.gguf is missing.*surefoot model pull/);
  writeFileSync(modelFile, "GGUF");
  await assert.rejects(assessor.assess(sofa), /reader\.gguf has 4 bytes/);
  writeFileSync(modelFile, Buffer.alloc(readManifest().built.reader.bytes));
  await assert.rejects(assessor.assess(sofa), /SHA-256/);
  assert.equal((await assessor.assess({ ...clinic, text: "stop" })).halt, true);
});
