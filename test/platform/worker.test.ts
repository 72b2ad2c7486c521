import assert from "node:assert/strict";
import { test } from "node:test";
import { InputError } from "../../daemon/platform/input-error.ts";
import { BusyError, Worker } from "../../daemon/platform/worker.ts";
import { eventually } from "../support/motion-process-rig.ts";

function worker(t, options = {}) {
  const program = new URL("./jobs.ts", import.meta.url);
  const made = new Worker({ name: "the test's process", program, idleS: Infinity, ...options });
  t.after(() => made.close());
  return made;
}

test("values with large arrays, and the user's errors, come back as they were", async (t) => {
  const jobs = worker(t);
  const value = { names: new Map([["a", NaN]]), cells: new Float32Array(700_000).map((_, at) => at) };
  assert.deepEqual(await jobs.run("echo", () => value), value);
  assert.deepEqual(await jobs.run("echo", () => [Int16Array.of(-1)]), [Int16Array.of(-1)]);
  await assert.rejects(
    jobs.run("refuse", () => "No."),
    (error) => error instanceof InputError && error.message === "No.",
  );
});

test("urgent jobs go first, and a full queue refuses only its own kind", async (t) => {
  const [jobs, done] = [worker(t, { mostWaiting: 2 }), []];
  const add = (name: string) =>
    jobs
      .run("echo", () => name, { isUrgent: name.startsWith("urgent") })
      .then(
        (result) => done.push(result),
        (error) => done.push(error instanceof BusyError && `${name} refused`),
      );
  await Promise.all(["a", "b", "c", "d", "urgent 1", "urgent 2"].map(add));
  assert.deepEqual(done, ["d refused", "a", "urgent 1", "urgent 2", "b", "c"]);
});

test("a death or a bad input fails that job alone", async (t) => {
  const jobs = worker(t);
  const [died, unsent, next] = await Promise.allSettled([
    jobs.run("die", () => 0),
    jobs.run("echo", () => () => "a function"),
    jobs.run("echo", () => 1),
  ]);
  assert.equal(died.reason.message, "The test's process ended (SIGKILL).");
  assert.match(unsent.reason.message, /could not be given its work/);
  assert.equal(next.value, 1);
});

test("a process that hangs is killed", async (t) => {
  const jobs = worker(t, { deadlineS: 0.3 });
  await assert.rejects(
    jobs.run("hang", () => 0),
    /gave no answer in 0.3 s/,
  );
  assert.equal(jobs.pid, undefined);
});

test("an idle process ends, and closing fails every open job", async (t) => {
  const jobs = worker(t, { idleS: 0 });
  await jobs.run("echo", () => 0);
  await eventually("its end", () => jobs.pid === undefined);
  const open = Promise.allSettled([jobs.run("hang", () => 0), jobs.run("echo", () => 0)]);
  await jobs.close();
  for (const { reason } of await open) assert.match(reason.message, /shut down/);
  await assert.rejects(
    jobs.run("echo", () => 0),
    /shut down/,
  );
});
