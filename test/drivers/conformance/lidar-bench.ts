import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { lidarConfigSchema } from "../../../drivers/lidar/config.ts";
import { LIDAR_POLL_S } from "../../../drivers/lidar/lidar.ts";
import { LIDAR_MODELS, openLidarWire } from "../../../drivers/lidar/lidars.ts";
import { SerialLidar } from "../../../drivers/lidar/serial-lidar.ts";
import type { SerialWire } from "../../../drivers/serial/serial-wire.ts";
import { lidarFirmware, lidarOnPty } from "../emulators/lidar.ts";
import { box, ROOM, viewFrom, worldOfOutlines } from "../emulators/views.ts";

/** What stands behind the port: an emulator on its own clock, or a real lidar and a person. */
export interface LidarSurroundings {
  nowS(): number;
  /** Lets the time between two polls pass. */
  pass(wire: SerialWire): Promise<void>;
  unplug(): Promise<void>;
  replug(): Promise<void>;
  /** Stands a box half a metre from the robot, or takes it away. */
  placeBox(side: "front" | "left" | null): Promise<void>;
  firmware?;
}

export type LidarBench = Awaited<ReturnType<typeof openLidarBench>>;

/** The real driver on a real port, with a tap on the line where noise can be put in. */
export async function openLidarBench(config, surroundings: LidarSurroundings) {
  const wire = await openLidarWire(config);
  const tapped = Object.create(wire, {
    read: { value: () => bench.distort(Buffer.from(wire.read())) },
    write: { value: (frame) => wire.write(frame) },
    reopen: { value: () => wire.reopen() },
    close: { value: () => wire.close() },
  });
  const lidar = new SerialLidar(tapped, LIDAR_MODELS[config.kind], config);
  const { nowS } = surroundings;

  const bench = {
    ...surroundings,
    kind: config.kind,
    distort: (bytes: Buffer): Uint8Array => bytes,
    report: { scan: null, problem: "It has not been polled." },

    async poll() {
      await surroundings.pass(wire);
      bench.report = lidar.poll(nowS());
      return bench.report;
    },

    async until(what: string, isDone: (report) => unknown, limitS: number) {
      for (const endS = nowS() + limitS; !isDone(await bench.poll()); ) {
        assert.ok(nowS() < endS, `Waited ${limitS} s for ${what}. ${bench.report.problem ?? ""}`);
      }
    },

    ready: () => bench.until("a scan", ({ scan }) => scan, 15),

    /** Each scan that comes in that time, with how old it was. */
    async watch(seconds: number) {
      const scans = [];
      for (const endS = nowS() + seconds; nowS() < endS; ) {
        const { scan } = await bench.poll();
        if (scan) scans.push({ ...scan, lateS: nowS() - scan.measuredAtS });
      }
      return scans;
    },

    /** Nothing is read, as when the process is busy. */
    async lookAway(seconds: number) {
      for (const endS = nowS() + seconds; nowS() < endS; ) await surroundings.pass(wire);
    },

    close: () => lidar.close(),
  };
  return bench;
}

const BOXES = { front: box(0.65, 0, 0.3), left: box(0, 0.65, 0.3) };

/** The bytes cross a real pseudo-terminal, and the clock is virtual. `mounting` is both true and configured. */
export async function emulatedLidarBench(t, kind: string, mounting = {}) {
  let world = worldOfOutlines(ROOM);
  const origin = { x: 0, y: 0, heading: 0 };
  const view = viewFrom(
    (ray) => world(ray),
    () => origin,
    mounting,
  );
  const device = lidarOnPty(lidarFirmware(kind, view));
  let polls = 0;
  const nowS = () => polls * LIDAR_POLL_S;
  const bench = await openLidarBench(lidarConfigSchema.parse({ kind, port: device.port, ...mounting }), {
    firmware: device.firmware,
    nowS,
    async pass(wire) {
      // Opening the port takes real time, and the virtual clock waits for it.
      while (wire.reopening) await sleep(1);
      polls += 1;
      device.runTo(nowS());
    },
    unplug: async () => device.unplug(),
    replug: async () => device.replug(),
    async placeBox(side) {
      world = side ? worldOfOutlines(ROOM, BOXES[side]) : worldOfOutlines(ROOM);
    },
  });
  t.after(() => bench.close().finally(device.close));
  return bench;
}
