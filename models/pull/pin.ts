// After training: builds the models from a folder of base weights, and pins them in the manifest.
import { mkdir, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { defaultModelFile, modelsPath, readManifest } from "../manifest.ts";
import { sha256Of } from "../verify.ts";
import { convert } from "./convert.ts";
import { adapterFileOf } from "./pull.ts";

const [sourceDir, kind = "reader"] = process.argv.slice(2);
if (!sourceDir || (kind !== "reader" && kind !== "base")) {
  console.error("usage: node dist/models/pull/pin.js BASE_FOLDER [reader|base]");
  process.exit(2);
}

const outputFile = `${defaultModelFile(kind)}.new`;
await mkdir(dirname(outputFile), { recursive: true });
await convert({ sourceDir, adapterFile: adapterFileOf(kind), outputFile, onProgress: () => {} });
const manifest = readManifest();
manifest.built[kind] = { bytes: (await stat(outputFile)).size, sha256: await sha256Of(outputFile) };
await writeFile(modelsPath("manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
await rename(outputFile, defaultModelFile(kind));
console.log(defaultModelFile(kind));
