"""Stands where systemd listens: binds a datagram socket, and prints each message as a line of JSON."""

import json
import os
import socket
import sys
import time

listener = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
listener.bind(sys.argv[1])
print("listening", flush=True)
while True:
    message, descriptors, _, _ = socket.recv_fds(listener, 4096, 4)
    # systemd-notify waits until the descriptor that it sends has been closed.
    for descriptor in descriptors:
        os.close(descriptor)
    print(json.dumps({"atS": time.monotonic(), "lines": message.decode().splitlines()}), flush=True)
