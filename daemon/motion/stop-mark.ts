// A person's stop forbids recovery, even if no supervisor heard it. So it leaves a mark beside the stop socket.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export interface StopMark {
  isSet(): boolean;
  clear(): void;
}

function fileBeside(stopSocket: string): string {
  return join(dirname(stopSocket), "stopped");
}

/** It makes no file: one that root had made could never be cleared, and a daemon that never ran cannot recover. */
export function markStop(stopSocket: string): Promise<void> {
  return writeFile(fileBeside(stopSocket), "stopped\n", { flag: "r+", flush: true }).catch((error) => {
    if (error.code !== "ENOENT") throw error;
  });
}

/** Whatever goes wrong with the file, the mark counts as set. */
export function openStopMark(stopSocket: string): StopMark {
  const file = fileBeside(stopSocket);
  const write = (flag: "a" | "w"): void => {
    try {
      writeFileSync(file, "", { flag });
      // Whoever may stop the robot must be able to leave the mark.
      chmodSync(file, 0o660);
    } catch {
      // It stays as it is.
    }
  };
  write("a");
  return {
    clear: () => write("w"),
    isSet() {
      try {
        return readFileSync(file).length > 0;
      } catch {
        return true;
      }
    },
  };
}
