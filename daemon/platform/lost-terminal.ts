import { closeSync } from "node:fs";
import { isatty } from "node:tty";

/**
 * As Node exits it restores the settings of any terminal that it began with, and aborts if that
 * terminal has hung up. It passes over a closed descriptor. Every process that may inherit one calls this.
 */
export function exitCleanlyIfTerminalIsLost(): void {
  const terminals = [0, 1, 2].filter((fd) => isatty(fd));
  process.once("exit", () => {
    for (const fd of terminals) if (!isatty(fd)) closeSync(fd);
  });
}
