// A worker's program, with jobs that go wrong in every way.
import { InputError } from "../../daemon/platform/input-error.ts";
import { serveJobs } from "../../daemon/platform/worker.ts";

serveJobs({
  echo: (input) => input,
  refuse(message: string) {
    throw new InputError(message);
  },
  die: () => process.kill(process.pid, "SIGKILL"),
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
});
