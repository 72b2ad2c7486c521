import assert from "node:assert/strict";
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installation } from "../support/built-daemon.ts";

for (const umask of [0o000, 0o022, 0o077]) {
  test(`under umask ${umask.toString(8)}, whoever may drive may stop, and other users get nothing`, async (t) => {
    const before = process.umask(umask);
    t.after(() => process.umask(before));
    const { start, stateFolder } = await installation(t, { config: { lidar: { kind: "simulator" } } });
    mkdirSync(stateFolder);
    await start();
    const modeOf = (name: string) => statSync(join(stateFolder, name)).mode & 0o777;
    assert.deepEqual(["api.sock", "stop.sock", "lidar.sock"].map(modeOf), [0o660, 0o660, 0o600]);
    assert.deepEqual(
      readdirSync(stateFolder).filter((name) => modeOf(name) & 0o007),
      [],
    );
  });
}
