import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { packageFile } from "../../platform/package-root.ts";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webmanifest": "application/manifest+json",
};

export type ConsoleFiles = Map<string, { type: string; bytes: Uint8Array<ArrayBuffer> }>;

/** The built page, by its paths. Read once, so that no request ever names a file on disk. */
export function readConsoleFiles(): ConsoleFiles {
  const folder = packageFile("dist/console");
  const files: ConsoleFiles = new Map();
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const type = CONTENT_TYPES[extname(name)];
    if (type)
      files.set(name === "index.html" ? "/" : `/${name}`, { type, bytes: readFileSync(join(folder, name)) });
  }
  return files;
}
