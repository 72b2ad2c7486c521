#!/bin/sh
# Runs a release on the Node that its native modules were built for, whatever the system has.
release=$(dirname "$(readlink -f "$0")")
exec "$release/runtime/node" "$release/dist/daemon/cli/main.js" "$@"
