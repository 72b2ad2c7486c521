import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships with the package. Built code lies one folder deeper than its source. */
export function packageFile(path: string): string {
  const root = existsSync(new URL("../../package.json", import.meta.url)) ? "../../" : "../../../";
  return fileURLToPath(new URL(root + path, import.meta.url));
}

export function packageVersion(): string {
  return String(JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version);
}
