import { parseConfig } from "../../daemon/config/config.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { VirtualMotion } from "../../daemon/motion/virtual-motion.ts";
import { BringUpController } from "../../daemon/setup/bring-up-controller.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import type { View } from "../drivers/emulators/lidar.ts";
import { box, worldOfOutlines } from "../drivers/emulators/views.ts";
import { EMULATED_ROBOT } from "./bridge-firmware.ts";

export const WIRING_FAULTS = ["motor", "encoder"].flatMap((part) => [
  `swap_${part}s`,
  `reverse_left_${part}`,
  `reverse_right_${part}`,
]);

/** What the real wheels get from a board's two outputs, and what its two inputs get from them. */
export function harness(faults: string[]) {
  const crossed = (part, pair) => (faults.includes(`swap_${part}s`) ? pair.toReversed() : pair);
  const flipped = (part, pair) =>
    ["left", "right"].map((side, at) =>
      faults.includes(`reverse_${side}_${part}`) ? 0 - pair[at] : pair[at],
    );
  return {
    toWheels: (outputs) => flipped("motor", crossed("motor", outputs)),
    toInputs: (counts) => crossed("encoder", flipped("encoder", counts)),
  };
}

export function miswireFirmware(firmware, faults: string[]) {
  const { toWheels, toInputs } = harness(faults);
  const execute = firmware.execute.bind(firmware);
  firmware.execute = (line, atS) => {
    const [name, ...words] = line.split(" ");
    if (name === "e") return toInputs(execute(line, atS).split(" ").map(Number)).join(" ");
    return execute(name === "o" ? `o ${toWheels(words.map(Number)).join(" ")}` : line, atS);
  };
}

/** Between the board and the wheels, so the speed control meets the faults too. */
export function miswireSimulator(simulator, faults: string[]) {
  const { toWheels, toInputs } = harness(faults);
  const [obey, countsAt] = [simulator.obey.bind(simulator), simulator.countsAt.bind(simulator)];
  simulator.obey = (frame, atS) => {
    const [left, right] = toWheels([frame.powers.left, frame.powers.right]);
    obey({ ...frame, powers: { left, right } }, atS);
  };
  simulator.countsAt = (atS) => {
    const counts = countsAt(atS);
    const [left, right] = toInputs([counts.left, counts.right]);
    return { left, right, atS };
  };
}

/** Answers the calibration's questions from what the robot really did. `look` gives its wheels and pose. */
export function observer(look: () => { wheels: number[]; pose }) {
  let before: ReturnType<typeof look>;
  return (question: string) => {
    const now = structuredClone(look());
    if (/Type "go"/.test(question)) {
      before = now;
      return "go";
    }
    if (/Write that/.test(question)) return "yes";
    const [left, right] = now.wheels.map((count, at) => Math.round(count - before.wheels[at]));
    if (/own wheels/.test(question))
      return ["none", "left", "right", "both"][Number(!!left) + 2 * Number(!!right)];
    if (/Which way/.test(question)) return left + right > 0 ? "forwards" : "backwards";
    if (/Did it/.test(question)) return left + right > 0 ? "yes" : "no";
    if (/How far/.test(question))
      return Math.hypot(now.pose.x - before.pose.x, now.pose.y - before.pose.y).toFixed(3);
    const turnedRad = now.pose.heading - before.pose.heading;
    // The simulator's heading wraps, and the turn is known to be about one.
    return (360 + (Math.atan2(Math.sin(turnedRad), Math.cos(turnedRad)) * 180) / Math.PI).toFixed(0);
  };
}

/** In the robot's frame. One is straight behind, where the bearings wrap. */
export const POSTS = worldOfOutlines(box(-0.13, 0, 0.015), box(0.08, 0.1, 0.015), box(0.08, -0.11, 0.015));

/** One look of a standing lidar, in its own frame: a degree a beam, 1 cm of noise, and a fifth dropped. */
export function noisyScans(view: View, dice = new Dice(1, "scans")) {
  return Array.from({ length: 7 }, (_, turn) => {
    const firstDeg = dice.between(0, 1);
    const beams = Array.from({ length: 360 }, (_, degree) => ((firstDeg + degree - 180) * Math.PI) / 180)
      .map((bearingRad) => ({ bearingRad, rangeM: view(bearingRad, 0), ageS: 0 }))
      .filter(({ rangeM }) => rangeM > 0 && !dice.chance(0.2))
      .map((beam) => ({ ...beam, rangeM: beam.rangeM + dice.noise(0.01) }));
    return { measuredAtS: turn / 10, sensor: { x: 0, y: 0 }, beams };
  });
}

export const BENCH_CONFIG = {
  map: "absent.json",
  state_dir: "state",
  driver: { kind: "simulator" },
  robot: EMULATED_ROBOT,
};

/** The real controller, gate, journal and motion, on the simulator and a virtual clock. */
export function virtualController(
  config = parseConfig(BENCH_CONFIG),
  journal = openJournal(":memory:"),
  simulator?,
) {
  const motion = new VirtualMotion({ robot: config.robot, inputs: config.inputs, bringUp: true, simulator });
  const clock = { nowS: () => motion.nowS(), wallMs: () => 0, catchUp: async () => {} };
  let ids = 0;
  const controller = new BringUpController({ config, motion, journal, clock, newId: () => `id${++ids}` });
  const commands = [];
  motion.simulator.onCommand = (wheels, atS) => commands.push({ atS, ...wheels });

  async function pass(seconds: number, everyTick = () => {}) {
    for (let tick = 0; tick < seconds / 0.02; tick += 1) {
      everyTick();
      motion.advance(0.02);
      await new Promise(setImmediate);
    }
  }
  async function finish(work: Promise<unknown>) {
    let done = false;
    const end = () => (done = true);
    work.then(end, end);
    while (!done && motion.nowS() < 300) await pass(0.02);
    if (!done) throw new Error("It never finished.");
    return work;
  }
  const moving = () => commands.filter(({ leftMps, rightMps }) => leftMps !== 0 || rightMps !== 0);
  return { controller, motion, simulator: motion.simulator, journal, moving, pass, finish };
}
