import assert from "node:assert/strict";
import { test } from "node:test";
import { operatorStop } from "../../daemon/core/contract/stop.ts";
import { Motion } from "../../daemon/motion/motion.ts";
import { boardOn } from "../../drivers/boards/boards.ts";
import { BridgeFirmware, isMoving } from "../support/bridge-firmware.ts";
import { leg, permitFor, ROBOT } from "../support/permits.ts";

/** The real driver under the real motion logic, wired to the emulated firmware on a virtual clock. */
function bench({ replyDelayS = 0.002, robot = ROBOT } = {}) {
  const firmware = new BridgeFirmware();
  const replies: { dueS: number; text: string }[] = [];
  const events = [];
  let nowS = 0;
  const statuses = [];
  const wire = {
    name: "/dev/test",
    baud: 57600,
    connection: 0,
    problem: null,
    full: false,
    reopenings: 0,
    read: () => Buffer.from(replies[0]?.dueS <= nowS ? replies.shift().text : "", "latin1"),
    write(frame) {
      if (wire.full) return false;
      const text = firmware.receive(Buffer.from(frame).toString("latin1"), nowS);
      if (text) replies.push({ dueS: nowS + replyDelayS, text });
      return true;
    },
    reopen: () => (wire.reopenings += 1),
    close: async () => {},
  };
  const driver = boardOn(wire, { kind: "ros-arduino-bridge", baud: 57600 }, robot);
  const emit = (event) => (event.type === "status" ? statuses.push(event.status) : events.push(event));
  const motion = new Motion({ driver, robot, inputs: {}, emit }, nowS);
  const send = (command) => motion.receive({ sentAtS: nowS, command }, nowS);
  const rig = {
    firmware,
    wire,
    events,
    nowS: () => nowS,
    status: () => statuses.at(-1),
    stop: () => motion.stop(operatorStop("test"), nowS),
    run(seconds: number) {
      for (let tick = 0; tick < Math.round(seconds / 0.02); tick += 1) {
        nowS += 0.02;
        firmware.advanceTo(nowS);
        send({ type: "lease" });
        motion.tick(nowS);
      }
    },
    arm() {
      send({ type: "arm", armId: "arm", pose: { x: 0, y: 0, heading: 0 } });
      return events.at(-1);
    },
    setOff(extra?) {
      rig.run(0.5);
      assert.equal(rig.arm().type, "armed");
      send({ type: "drive", permit: permitFor(rig, extra) });
      rig.run(3);
    },
  };
  return rig;
}

test("the quickest and the slowest board both arrive, by the board's own pose", () => {
  for (const replyDelayS of [0.002, 0.046, 0.092]) {
    const rig = bench({ replyDelayS });
    rig.setOff({
      legs: [
        leg(
          [
            [0, 0],
            [1, 0],
            [2, 0.4],
            [2, -1],
          ],
          { facingRad: 1, clearanceM: 0.1 },
        ),
      ],
    });
    rig.run(25);
    assert.equal(rig.events.at(-1).outcome, "completed", JSON.stringify(rig.status().stop));
    const { x, y, heading } = rig.firmware.pose;
    assert.ok(Math.hypot(x - 2, y + 1) < 0.04 && Math.abs(heading - 1) < 0.1, `${x} ${y} ${heading}`);
  }
});

test("the original firmware, with no raw power, is given gains for its encoder, unless that is too coarse", () => {
  const original = (ticks_per_rev) => {
    const rig = bench({ robot: { ...ROBOT, ticks_per_rev } });
    Object.assign(rig.firmware, { takesRawPower: false, robot: { ...ROBOT, ticks_per_rev } });
    return rig;
  };
  const rig = original(660);
  rig.setOff();
  assert.equal(rig.status().state, "moving");
  assert.ok(Math.abs(rig.firmware.wheels[0].speedMps - 0.3) < 0.04);

  const coarse = original(90);
  coarse.run(1);
  assert.match(coarse.arm().reason, /steps of 0.069 m\/s.*robot.min_speed_mps/);
});

test("a board in its boot loader is waited for, and its boot text is no fault", () => {
  const rig = bench();
  rig.firmware.deafUntilS = 2;
  rig.run(1.9);
  assert.match(rig.arm().reason, /No ros_arduino_bridge board has answered on \/dev\/test/);
  let banner = "\xff\x00boot v1\r\n0 0\r\n".repeat(9);
  rig.firmware.distort = (reply) => {
    const text = banner + reply;
    banner = "";
    return text;
  };
  rig.setOff();
  assert.equal(rig.status().state, "moving");
});

test("a device that is not this firmware is never driven, and its port is opened again", () => {
  const rig = bench();
  rig.firmware.distort = () => "115200\r\n0 0\r\n";
  rig.run(5.2);
  assert.equal(rig.arm().type, "arm-refused");
  assert.equal(rig.wire.reopenings, 1);
});

test("an occasional bad line is skipped, and never read as zero", () => {
  const damages = [
    (reply) => reply.slice(0, 1),
    (reply) => `${reply.slice(0, 1)}\xb7${reply.slice(2)}`,
    () => "\r\n",
    () => "",
  ];
  const rig = bench();
  rig.setOff({
    legs: [
      leg([
        [0, 0],
        [4, 0],
      ]),
    ],
  });
  let count = 0;
  rig.firmware.distort = (reply) => (++count % 37 === 0 ? damages[((count / 74) | 0) % 4](reply) : reply);
  rig.run(16);
  assert.equal(rig.events.at(-1).outcome, "completed", JSON.stringify(rig.status().stop));
  assert.ok(Math.abs(rig.firmware.pose.x - 4) < 0.05);
});

test("repeated bad lines stop the robot, even while the counts still get through", () => {
  const rig = bench();
  rig.setOff();
  rig.firmware.distort = (reply) => reply.replace("OK", "Invalid Command");
  rig.run(0.2);
  assert.match(rig.status().stop.detail, /cannot be read/);
  assert.ok(!isMoving(rig.firmware.commands.at(-1)));
});

test("when the port backs up and drains, one old command at most comes before the zero", () => {
  for (const blockedS of [0.5, 1, 4]) {
    const rig = bench();
    rig.setOff();
    const heard = rig.firmware.commands.length;
    rig.firmware.blocked = true;
    rig.run(blockedS);
    rig.firmware.blocked = false;
    rig.run(1);
    assert.match(
      rig.firmware.commands
        .slice(heard)
        .map((each) => (isMoving(each) ? "m" : "0"))
        .join(""),
      /^m?0+$/,
    );
  }
});

test("a zero overtakes an exchange that is still unanswered", () => {
  const rig = bench({ replyDelayS: 0.09 });
  rig.setOff();
  rig.stop();
  assert.deepEqual(rig.firmware.commands.at(-1), { atS: rig.nowS(), line: "m 0 0", left: 0, right: 0 });
});

test("a zero that a full port dropped is sent as soon as there is room", () => {
  const rig = bench({ replyDelayS: 0.09 });
  rig.setOff();
  rig.wire.full = true;
  rig.stop();
  rig.wire.full = false;
  rig.run(0.02);
  assert.ok(!isMoving(rig.firmware.commands.at(-1)));
});

test("on the slowest board, a silent board and a dead encoder are still zeroed within their budgets", () => {
  for (const [budgetS, cause, inject] of [
    [0.5, "board", (firmware) => (firmware.mute = true)],
    [1, "wheel", (firmware) => (firmware.wheels[0].encoderGain = 0)],
    [1, "wheel", (firmware) => (firmware.wheels[1].encoderGain = -1)],
    [0.2, "encoder-leap", (firmware) => (firmware.wheels[1].ticks += 1e6)],
  ]) {
    for (let phase = 0; phase < 5; phase += 1) {
      const rig = bench({ replyDelayS: 0.092 });
      rig.setOff();
      rig.run(phase * 0.02);
      inject(rig.firmware);
      rig.run(budgetS);
      assert.equal(rig.status().stop?.cause, cause, `phase ${phase}`);
      assert.ok(!isMoving(rig.firmware.commands.at(-1)));
    }
  }
});

test("the top speed is lowered so that a dead host costs at most 0.75 m on the board's time-out", () => {
  const rig = bench({ robot: { ...ROBOT, max_speed_mps: 1.2 } });
  rig.setOff();
  // It holds back until it knows its motors.
  rig.run(2);
  const diedAtM = rig.firmware.pose.x;
  rig.firmware.advanceTo(rig.nowS() + 10);
  const coastM = rig.firmware.pose.x - diedAtM;
  assert.ok(coastM > 0.55 && coastM <= 0.75, `${coastM}`);
});
