import assert from "node:assert/strict";
import { test } from "node:test";
import {
  decodeReply,
  encodeGains,
  encodePowers,
  encodeSpeeds,
} from "../../drivers/boards/ros-arduino-bridge/codec.ts";
import { LineSplitter } from "../../drivers/serial/line-splitter.ts";

const encode = (leftMps, rightMps) => encodeSpeeds({ leftMps, rightMps }, 0.01 / 30);

test("powers become PWM, and no power is the zero that every build obeys", () => {
  assert.equal(encodePowers({ left: 1, right: -0.5 }), "o 255 -127\r");
  assert.equal(encodePowers({ left: 0.001, right: 0 }), "m 0 0\r");
});

test("gains fit the firmware's 15 characters, for any encoder", () => {
  for (const metresPerCount of [1e-7, 6e-5, 3e-4, 0.03])
    assert.match(encodeGains(metresPerCount), /^u (?=.{1,15}\r$)[1-9]\d*:[1-9]\d*:0:50\r$/);
});

test("speeds become whole counts a frame, rounded towards zero", () => {
  assert.equal(encode(0.299, -0.299), "m 29 -29\r");
  assert.equal(encode(0.29, 0.07), "m 29 7\r");
  assert.equal(encode(-0.001, 0), "m 0 0\r");
});

test("a speed that is not a number, or would overflow, stops both wheels", () => {
  for (const bad of [Number.NaN, null, undefined, Number.POSITIVE_INFINITY, -1e300, 327.68, -400]) {
    assert.equal(encode(bad, 0.2), "m 0 0\r", String(bad));
    assert.equal(encode(0.2, bad), "m 0 0\r", String(bad));
  }
});

test("only a line of exactly the right shape is read as counts", () => {
  assert.deepEqual(decodeReply("-2147483648 200"), { kind: "counts", left: -2147483648, right: 200 });
  for (const line of [
    "",
    " ",
    "200 ",
    " 200",
    "2O0 200",
    "200 200OK",
    "1 2 3",
    "1e3 5",
    "0x1 2",
    "1.5 2",
    "Invalid Comman",
  ]) {
    assert.equal(decodeReply(line).kind, "garbled", JSON.stringify(line));
  }
});

test("lines are joined across chunks, and an endless one is cut", () => {
  const splitter = new LineSplitter();
  assert.deepEqual(splitter.push(Buffer.from("OK\r\n12")), ["OK"]);
  assert.deepEqual(splitter.push(Buffer.from(" 34\r")), []);
  assert.deepEqual(splitter.push(Buffer.from("\n")), ["12 34"]);
  for (let chunk = 0; chunk < 100; chunk += 1) splitter.push(Buffer.alloc(1000, "x"));
  assert.ok(splitter.push(Buffer.from("\n"))[0].length < 1000);
});
