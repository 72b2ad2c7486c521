"""Opens a pseudo-terminal for the tests, since Node cannot. node-gyp needs Python anyway.

Prints the device's path, then a line for each chunk that a program writes to the device: the
monotonic time and the bytes in hex. Standard input is sent the other way. Exits when that closes.
"""

import os
import select
import time
import tty

master, slave = os.openpty()
tty.setraw(slave)
os.set_blocking(master, False)
print(os.ttyname(slave), flush=True)

while True:
    ready, _, _ = select.select([master, 0], [], [])
    if master in ready:
        try:
            chunk = os.read(master, 4096)
            print(time.monotonic(), chunk.hex(), flush=True)
        except BlockingIOError:
            pass  # Opening the device flushes it, which can empty it after select.
    if 0 in ready:
        reply = os.read(0, 4096)
        if not reply:
            break
        try:
            os.write(master, reply)
        except BlockingIOError:
            pass  # A serial line drops what nobody reads.
