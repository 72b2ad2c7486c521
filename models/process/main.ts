// The model process. It is apart because llama.cpp can abort, and cannot be interrupted in a batch.
import { readManifest } from "../manifest.ts";
import { faultOf } from "../verify.ts";
import { type Reply, type Request, requestSchema } from "./protocol.ts";
import type { Reader } from "./reader.ts";

const [file = "", threadsText = "1", device = "cpu"] = process.argv.slice(2);

function send(reply: Reply): void {
  process.send?.(reply);
}

function fail(error: unknown): void {
  send({ type: "failed", reason: error instanceof Error ? error.message : String(error) });
}

async function answer(reader: Reader, request: Request): Promise<Reply> {
  if (request.type === "match") {
    const probabilities = await reader.match(request.name, request.kinds);
    return { type: "matches", probabilities, cost: reader.takeCost() };
  }
  const tags = await reader.tag(request.words);
  return tags ? { type: "tags", tags, cost: reader.takeCost() } : { type: "too-long" };
}

async function serve(): Promise<void> {
  const pin = readManifest().built.reader;
  const fault = await faultOf(file, pin);
  if (fault) throw new Error(`The model file ${file} ${fault}. Run \`surefoot model pull\`.`);
  // Imported late, so that a native module that cannot load is reported like any other failure.
  const { backendName, startLlama } = await import("./load.ts");
  const { Reader } = await import("./reader.ts");
  const threads = Number(threadsText);
  const llama = await startLlama(threads, device === "cuda" && device);
  const reader = await Reader.load(llama, file, threads);
  await reader.tag([{ word: "ready" }]);
  reader.takeCost();
  process.on("message", (message) => answer(reader, requestSchema.parse(message)).then(send, fail));
  send({ type: "ready", sha256: pin.sha256, backend: await backendName(llama) });
}

// A normal exit would wait for the batch in hand.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// Ctrl-C reaches the whole process group, and the supervisor decides what it means.
process.on("SIGINT", () => {});
serve().catch(fail);
