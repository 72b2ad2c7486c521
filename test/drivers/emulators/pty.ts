import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, readSync, rmSync, symlinkSync, writeSync } from "node:fs";

const FLAGS = constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK;
// Node has no ioctl, so Python unlocks the pseudo-terminal that Node holds, and names it.
const UNLOCK = `
import ctypes, tty
libc = ctypes.CDLL(None)
libc.ptsname.restype = ctypes.c_char_p
libc.unlockpt(3)
tty.setraw(3)
print(libc.ptsname(3).decode())
`;

/** The board's end of a real pseudo-terminal. It never waits, so a test can keep its own clock. */
export function openPty(path: string) {
  const master = openSync("/dev/ptmx", FLAGS);
  const device = execFileSync("python3", ["-S", "-c", UNLOCK], {
    stdio: ["ignore", "pipe", "inherit", master],
  })
    .toString()
    .trim();
  // Without one holder, the board's end fails whenever the driver has closed its own.
  const holder = openSync(device, FLAGS);
  symlinkSync(device, path);
  const inbox = Buffer.alloc(4096);
  return {
    read() {
      let text = "";
      for (;;) {
        const length = unlessBusy(() => readSync(master, inbox));
        if (length === 0) return text;
        text += inbox.toString("latin1", 0, length);
      }
    },
    write: (text: string) => unlessBusy(() => writeSync(master, Buffer.from(text, "latin1"))),
    close() {
      rmSync(path);
      closeSync(holder);
      closeSync(master);
    },
  };
}

function unlessBusy(transfer: () => number) {
  try {
    return transfer();
  } catch (error) {
    if (error.code === "EAGAIN") return 0;
    throw error;
  }
}
