import { close, constants, openSync, writeSync } from "node:fs";
import { promisify } from "node:util";
import { zeroFrameOf } from "../../drivers/boards/boards.ts";
import type { DriverConfig } from "../../drivers/config.ts";

/**
 * Writes a zero to the board, and can write nothing else. It is for when motion is dead, so it
 * needs no native module, lock or reply, and the zero has left before the call returns. The port
 * still has the settings that motion gave it.
 */
export async function zeroBoard(driver: DriverConfig): Promise<void> {
  const zero = zeroFrameOf(driver);
  if (zero === null) return;
  let fd: number | undefined;
  try {
    fd = openSync(zero.port, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    if (writeSync(fd, zero.frame) < zero.frame.length) throw new Error("the port is backed up");
  } catch (error) {
    throw new Error(`Cannot zero the board on ${zero.port}: ${(error as Error).message}.`);
  } finally {
    // Closing a serial port waits for it to drain, which must not block the caller's loop.
    if (fd !== undefined) await promisify(close)(fd);
  }
}
