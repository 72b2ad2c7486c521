// The built daemon, with recorded readings in place of the model: CONFIG READINGS.json
import { readFileSync } from "node:fs";
import { RecordedAssessor } from "../../dist/daemon/app/virtual-daemon.js";
import { serveUntilSignalled } from "../../dist/daemon/cli/serve.js";

const [configFile, readingsFile] = process.argv.slice(2);
const readings = new Map(JSON.parse(readFileSync(readingsFile, "utf8")));
await serveUntilSignalled({ configFile, startAssessor: () => new RecordedAssessor(readings) });
