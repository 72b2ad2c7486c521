// Runs a built checkout of the release, and saves its interface. Programs rely on that, so no line may go.
// Usage: node --import tsx test/release/record-interface.ts CHECKOUT
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { commandFacts, configFacts, exportFacts } from "./declared.ts";
import { textOf } from "./facts.ts";
import { tour } from "./tour.ts";

const TOURS = 3;
const checkout = resolve(process.argv[2]);

/** The release does not export it. */
async function releasedConfigSchema() {
  const file = pathToFileURL(join(checkout, "dist/daemon/config/config.js"));
  const locate = (name: string) => (name.startsWith(".") ? new URL(name, file) : import.meta.resolve(name));
  const code = readFileSync(file, "utf8").replace(/ from "(.*)";/g, (_, name) => ` from "${locate(name)}";`);
  return (await import(`data:text/javascript,${encodeURIComponent(`${code}export default configSchema;`)}`))
    .default;
}

const tours = [];
while (tours.length < TOURS) {
  const undo = [];
  try {
    tours.push((await tour({ after: (step) => undo.push(step) }, checkout)).facts);
  } finally {
    for (const step of undo) await step();
  }
}
const sentInEach = tours.map(({ sent }) => new Set(sent));
const facts = {
  ...tours[0],
  // What only one tour saw came by chance.
  sent: tours[0].sent.filter((fact) => sentInEach.every((sent) => sent.has(fact))),
  commands: await commandFacts(checkout),
  exports: await exportFacts(checkout),
  config: configFacts(await releasedConfigSchema()),
};
const folder = packageFile("test/release/fixtures/interface");
mkdirSync(folder, { recursive: true });
for (const [name, lines] of Object.entries(facts)) writeFileSync(join(folder, `${name}.txt`), textOf(lines));
