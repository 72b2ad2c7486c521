import assert from "node:assert/strict";
import { test } from "node:test";
import { lidarConfigSchema } from "../../drivers/lidar/config.ts";
import { LIDAR_MODELS, openLidar } from "../../drivers/lidar/lidars.ts";
import { isMasked } from "../../drivers/lidar/mask.ts";
import { SampleStream } from "../../drivers/lidar/rplidar.ts";
import { emulatedLidarBench } from "./conformance/lidar-bench.ts";
import { LIDAR_CHECKS } from "./conformance/lidar-checks.ts";
import { lidarFirmware } from "./emulators/lidar.ts";
import { ROOM, worldOfOutlines } from "./emulators/views.ts";

/** The LD19 is an LD06 by another name. */
const KINDS = ["ld06", "rplidar-a1", "rplidar-a2", "rplidar-c1", "ydlidar-x2", "ydlidar-x4"];
const LD_FRAME = Buffer.from(
  "542c6808ab7ee000e4dc00e2d900e5d500e3d300e4d000e9cd00e4ca00e2c700e9c500e5c200e5c000e5be823a1a50",
  "hex",
);

function samplesOf(hear) {
  const samples = [];
  hear((angleDeg, rangeM) => samples.push([Number(angleDeg.toFixed(3)), rangeM]));
  return samples;
}

for (const kind of KINDS) {
  for (const { name, run } of LIDAR_CHECKS) {
    test(`${kind}: ${name}`, async (t) => {
      const found = await run(await emulatedLidarBench(t, kind));
      if (found) t.diagnostic(`In emulation: ${found}`);
    });
  }

  test(`${kind}: turned, off centre and upside down, its beams end on the walls`, async (t) => {
    const bench = await emulatedLidarBench(t, kind, {
      x_m: 0.1,
      y_m: -0.05,
      heading_deg: 130,
      upside_down: true,
    });
    await bench.ready();
    const { sensor, beams } = bench.report.scan;
    const world = worldOfOutlines(ROOM);
    const astray = beams.filter(
      (beam) => Math.abs(world({ ...sensor, heading: beam.bearingRad }) - beam.rangeM) > 0.01,
    );
    const { samplesPerS, turnsPerS } = bench.firmware;
    assert.ok(
      beams.length > (0.95 * samplesPerS) / turnsPerS && astray.length <= 1,
      `${astray.length} of ${beams.length}`,
    );
  });

  test(`${kind}: each beam is dated within 10 ms, however the polls fall`, async (t) => {
    const bench = await emulatedLidarBench(t, kind);
    // The range is the clock.
    bench.firmware.view = (_bearingRad, atS) => 1 + atS;
    await bench.ready();
    let beams = 0;
    for (const awayS of [0, 0, 0.03, 0.1, 0, 0.3, 0, 0, 0, 0, 0.07, 0.1, 0, 0.4, 0, 0, 0, 0, 0, 0]) {
      await bench.lookAway(awayS);
      const { scan } = await bench.poll();
      for (const { ageS, rangeM } of scan?.beams ?? []) {
        const errorS = scan.measuredAtS - ageS - (rangeM - 1);
        assert.ok(Math.abs(errorS) < 0.01, `${errorS} s, after ${awayS} s away`);
        beams += 1;
      }
    }
    assert.ok(beams > 1500);
  });
}

test("a known LDROBOT frame is read, and refused with any one bit flipped", () => {
  const read = (frame) => samplesOf((sink) => LIDAR_MODELS.ld19.begin().hear(frame, sink));
  const samples = read(LD_FRAME);
  assert.deepEqual([samples.length, ...samples[0], ...samples[11]], [12, 324.27, 0.224, 334.7, 0.192]);
  for (let bit = 0; bit < LD_FRAME.length * 8; bit += 1) {
    const damaged = Buffer.from(LD_FRAME);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    assert.deepEqual(read(Buffer.concat([damaged, LD_FRAME])), samples);
  }
});

test("YDLIDAR's own examples are read, and a packet is refused with any one bit flipped", () => {
  const read = (bytes) => samplesOf((sink) => LIDAR_MODELS["ydlidar-x4"].begin().hear(bytes, sink));
  const start = Buffer.from("aa55010153ae53aeab540000", "hex");
  assert.deepEqual(read(start), [[348.641, 0]]);
  // The maker's head for 40 samples, with 1 m first and 8 m last. It gives their angles as 217.02 and 235.63.
  const packet = Buffer.from(`aa550028e56fbd795219a00f${"0000".repeat(38)}007d`, "hex");
  const samples = read(packet);
  assert.deepEqual([samples.length, samples[0][1], samples[39][1]], [40, 1, 8]);
  assert.ok(Math.abs(samples[0][0] - 217.0178) < 0.01 && Math.abs(samples[39][0] - 235.6326) < 0.01);
  for (let bit = 0; bit < packet.length * 8; bit += 1) {
    const damaged = Buffer.from(packet);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    assert.deepEqual(read(Buffer.concat([damaged, packet])), samples);
  }
});

test("an X2 that loses a packet of every turn is a fault, not a room with a gap in it", async (t) => {
  const bench = await emulatedLidarBench(t, "ydlidar-x2");
  await bench.ready();
  bench.distort = (bytes) => Buffer.concat([bytes.subarray(0, 40), bytes.subarray(41)]);
  await bench.watch(0.2);
  assert.deepEqual(await bench.watch(1), []);
  assert.match(bench.report.problem, /stopped sending whole turns/);
});

test("closing stops an A2's motor, and an X4's scan", async (t) => {
  for (const [kind, field] of [
    ["rplidar-a2", "motorPwm"],
    ["ydlidar-x4", "isScanning"],
  ]) {
    const bench = await emulatedLidarBench(t, kind);
    await bench.ready();
    await bench.close();
    await bench.lookAway(0.03);
    assert.equal(Number(bench.firmware[field]), 0);
  }
});

function rplidarBytes(view, seconds: number) {
  const firmware = Object.assign(lidarFirmware("rplidar-a1", view), { scanningFromS: 0 });
  firmware.runTo(0);
  return Buffer.from(firmware.runTo(seconds), "latin1");
}

test("a known RPLIDAR sample is read among its neighbours", () => {
  const bytes = rplidarBytes(() => 2, 0.15);
  Buffer.from("3ef5a62f28", "hex").copy(bytes, 5 * 212);
  const samples = samplesOf((sink) => new SampleStream().push(bytes, sink));
  assert.deepEqual(
    samples.filter(([, rangeM]) => rangeM !== 2),
    [[333.906, 2.57175]],
  );
});

test("wherever an RPLIDAR's stream loses bytes, no sample is invented and few are lost", () => {
  const views = [
    (bearingRad) => (Math.sin(bearingRad * 40) > 0 ? 0 : 2 + Math.sin(bearingRad * 3)),
    // Misaligned by three bytes, this range passes every check bit.
    () => 0x0b05 / 4000,
  ];
  for (const view of views) {
    const bytes = rplidarBytes(view, 0.06);
    const read = (stream) => samplesOf((sink) => new SampleStream().push(stream, sink)).map(String);
    const truth = new Set(read(rplidarBytes(view, 0.07)));
    for (let at = 100; at < 400; at += 1) {
      for (const lost of [1, 2, 3, 4]) {
        const samples = read(Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + lost)]));
        assert.deepEqual(
          samples.filter((sample) => !truth.has(sample)),
          [],
          `${lost} at ${at}`,
        );
        assert.ok(samples.length > 95);
      }
    }
  }
});

test("an RPLIDAR that was left scanning, starts slowly or has shut itself down is started", async (t) => {
  for (const state of [{ scanningFromS: 0 }, { spinUpS: 2.5 }, { errorCode: 9 }]) {
    const bench = await emulatedLidarBench(t, "rplidar-c1");
    Object.assign(bench.firmware, state);
    await bench.until("a scan", ({ scan }) => scan, 3.5);
  }
});

test("an RPLIDAR that stays shut down gives its error, and closing stops a sound one", async (t) => {
  const bench = await emulatedLidarBench(t, "rplidar-a1");
  Object.assign(bench.firmware, { errorCode: 258, staysBroken: true });
  await bench.watch(2);
  assert.match(bench.report.problem, /shut itself down with error 258/);
  bench.firmware.staysBroken = false;
  await bench.ready();
  await bench.close();
  await bench.lookAway(0.03);
  assert.equal(bench.firmware.scanningFromS, Number.POSITIVE_INFINITY);
});

test("the mask hides the body and nothing beyond it, and a lidar that sees only the body is blind", async (t) => {
  const behind = { from_deg: 170, to_deg: -170, within_m: 0.2 };
  const hides = (degrees, rangeM) => isMasked([behind], { bearingRad: (degrees * Math.PI) / 180, rangeM });
  assert.deepEqual(
    [hides(175, 0.1), hides(-175, 0.2), hides(180, 0.21), hides(0, 0.1)],
    [true, true, false, false],
  );

  const bench = await emulatedLidarBench(t, "ld19", {
    mask: [{ from_deg: -180, to_deg: 180, within_m: 0.2 }],
  });
  bench.firmware.view = () => 0.1;
  await bench.watch(0.5);
  assert.match(bench.report.problem, /sees nothing/);
});

test("a port that will not open names its key", async () => {
  const config = lidarConfigSchema.parse({ kind: "ld06", port: "no-such-port" });
  await assert.rejects(openLidar(config), /Cannot open the serial port no-such-port.*lidar.port/);
});
