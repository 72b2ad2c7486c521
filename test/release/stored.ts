import { chmodSync, cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { packageFile } from "../../daemon/platform/package-root.ts";

export const STORED = packageFile("test/release/fixtures/stored");

/** Puts the release's config, map and state folder in `folder`, and gives its tokens and instructions' ids. */
export function unpackStored(folder: string) {
  cpSync(STORED, folder, { recursive: true });
  // Git keeps no modes.
  for (const name of ["token", "tokens.json"]) chmodSync(join(folder, "state", name), 0o600);
  const dump = join(folder, "state/journal.sql");
  new Sqlite(join(folder, "state/journal.sqlite"))
    .exec(`BEGIN; ${readFileSync(dump, "utf8")} COMMIT;`)
    .close();
  rmSync(dump);
  return JSON.parse(readFileSync(join(folder, "known.json"), "utf8"));
}
