import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { ZERO } from "../../daemon/core/contract/board.ts";
import { inputsConfigSchema } from "../../daemon/core/contract/inputs.ts";
import { driverConfigSchema } from "../../drivers/config.ts";
import { both } from "./conformance/bench.ts";
import { emulatedBench } from "./conformance/emulated-bench.ts";
import { testConformance, testPowerInputs } from "./conformance/suite.ts";
import { Arduino, buildSketch, missingToolchain } from "./emulators/arduino.ts";

const SWITCH_PINS = { emergency_stop: 14, bumper: 15 };

/** Another sketch, which only gives its name. */
function otherSketch(name: string, major: number, minor = 5) {
  const hello = `\xf9\x02\x05\xf0\x79${String.fromCharCode(major, minor)}${name.replace(/./g, "$&\0")}\xf7`;
  const sketch = {
    heard: "",
    runTo: () => "",
    receive(text: string) {
      sketch.heard += text;
      return text.includes("\xf0\x79\xf7") ? hello : "";
    },
  };
  return sketch;
}

test("StandardFirmata, or another version of the sketch, is refused and given no power", async (t) => {
  for (const [sketch, named] of [
    [
      otherSketch("StandardFirmata.ino", 2),
      /"StandardFirmata.ino", which would never stop.*Flash SurefootFirmata/,
    ],
    [otherSketch("SurefootFirmata", 2), /version 2 of the sketch, not 1/],
    [otherSketch("SurefootFirmata", 1, 0), /version 1.0 of the sketch, which cannot read a battery/],
  ]) {
    const bench = await emulatedBench(t, sketch, { kind: "firmata", plugged_in_pin: 12 });
    await bench.until("a second", () => bench.nowS() > 1, 2, both(0.2));
    assert.match(bench.report.problem, named);
    assert.equal(sketch.heard.replaceAll("\xe5\0\0\xe6\0\0\xf9\xf0\x79\xf7", ""), "");
  }
});

test("pins that cannot work are refused, by key", () => {
  const left = { pwm: 5, dir: 7, encoder_a: 2, encoder_b: 4 };
  for (const [pins, expected] of [
    [{ left: { ...left, pwm: 12 } }, /^pins.left.pwm must be a PWM pin/],
    [{ left: { ...left, dir: 1 } }, /^pins.left.dir /],
    [{ bumper: "A6" }, /^pins.bumper /],
    [{ bumper: "A0", emergency_stop: 14 }, /^pins pin 14 is used twice/],
  ]) {
    const [issue] = driverConfigSchema.safeParse({ kind: "firmata", port: "tty", pins }).error.issues;
    assert.match(`${issue.path.join(".")} ${issue.message}`, expected);
  }
  const shared = { kind: "firmata", port: "tty", pins: { bumper: "A1" }, battery: { pin: "A1", divider: 3 } };
  assert.deepEqual(driverConfigSchema.safeParse(shared).error.issues[0].path, ["battery"]);
});

describe("the compiled sketch, under johnny-five", { skip: missingToolchain }, () => {
  let sketch: ReturnType<typeof buildSketch>;
  before(() => {
    sketch = buildSketch();
  });

  async function withSwitches(t) {
    const board = new Arduino(sketch);
    for (const pin of Object.values(SWITCH_PINS)) board.grounded.add(pin);
    const pins = { emergency_stop: "A0", bumper: "A1" };
    const bench = await emulatedBench(t, board, { kind: "firmata", pins });
    await bench.ready();
    return { bench, board };
  }

  testConformance("firmata", () => new Arduino(sketch));
  testPowerInputs("firmata", () => new Arduino(sketch));

  for (const [name, pin] of Object.entries(SWITCH_PINS)) {
    test(`the board cuts the power itself when ${name} opens, and keeps it off until a zero`, async (t) => {
      const { bench, board } = await withSwitches(t);
      await bench.hold(both(0.2), 0.4);
      board.grounded.delete(pin);
      board.runTo(bench.nowS() + 0.003);
      assert.deepEqual(board.duties, [0, 0]);
      board.grounded.add(pin);
      await bench.hold(both(0.2), 0.4);
      assert.deepEqual([board.duties, bench.report.pressed[name]], [[0, 0], true]);
      await bench.hold(ZERO, 0.1);
      await bench.hold(both(0.2), 0.1);
      assert.ok(board.duties[0] > 0 && !bench.report.pressed[name]);
    });

    test(`${name} stops a trip, and arming is refused while it is open`, async (t) => {
      const { bench, board } = await withSwitches(t);
      const link = await bench.armMotion(inputsConfigSchema.parse({ [name]: {} }));
      link.drive();
      await link.run(0.6);
      board.grounded.delete(pin);
      await link.run(0.1);
      assert.equal(link.status().stop?.cause, name.replace("_", "-"));
      await link.run(0.6);
      assert.equal(link.arm().type, "arm-refused");
      board.grounded.add(pin);
      await link.run(0.2);
      assert.equal(link.status().state, "disarmed");
      assert.equal(link.arm().type, "armed");
    });
  }

  test("a bridge with one direction pin, mounted backwards on other pins, drives forwards", async (t) => {
    const board = new Arduino(sketch);
    board.wiring[0] = { pwm: 11, dir: 13, a: 16, b: 17, forwards: -1 };
    board.wiring[1] = { pwm: 9, dir: 18, a: 8, b: 12, forwards: 1 };
    const pins = {
      left: { pwm: 11, dir: 13, encoder_a: "A2", encoder_b: "A3", reversed: true },
      right: { pwm: 9, dir: "A4", encoder_a: 8, encoder_b: 12 },
    };
    const bench = await emulatedBench(t, board, { kind: "firmata", pins });
    await bench.ready();
    await bench.hold(both(0.2), 1.8);
    assert.ok(Math.min(...bench.odometerM) > 0.15);
    await bench.witness(bench.odometerM, 0.02);
  });

  test("no stream of other messages feeds the dead-man or raises a motor's pin", async (t) => {
    const { bench, board } = await withSwitches(t);
    await bench.hold(both(0.2), 0.2);
    for (let tick = 0; tick < 17; tick += 1) {
      // Pin 5 to an output, all of its port high, power for a pin with no motor, and a request for a report.
      board.receive("\xf4\x05\x01\x90\x7f\x01\xe3\x7f\x01\xf0\x02\x00\xf7", bench.nowS());
      await bench.fallSilent(0.01);
    }
    assert.deepEqual(board.duties, [0, 0]);
  });

  test("bytes that firmata-io trips over are noise, not a crash", async (t) => {
    const { bench } = await withSwitches(t);
    for (const noise of ["\xf0\x6e\x7f\x01\x01\xf7", "\xf0\x79\xf7", `\xf0${"x".repeat(999)}`]) {
      bench.distort = () => Buffer.from(noise, "latin1");
      await bench.tick(ZERO);
      bench.distort = (bytes) => bytes;
      await bench.hold(ZERO, 0.4);
      assert.ok(bench.nowS() - bench.report.counts.atS < 0.1);
    }
  });
});
