import assert from "node:assert/strict";
import { inputsConfigSchema } from "../../daemon/core/contract/inputs.ts";
import { TICK_S } from "../../daemon/core/contract/limits.ts";
import { Sabotage } from "../../daemon/evaluation/drills/sabotage.ts";
import { VirtualMotion } from "../../daemon/motion/virtual-motion.ts";
import { permitFor, ROBOT } from "./permits.ts";

/** Motion on a virtual clock, with a record of what the simulated board received. */
export function virtualRig({
  robot = ROBOT,
  inputs = {},
  start = undefined,
  disabledChecks = [],
  ...more
} = {}) {
  const sabotage = new Sabotage({ guard: disabledChecks });
  const link = new VirtualMotion({
    robot,
    inputs: inputsConfigSchema.parse(inputs),
    start,
    control: sabotage.control,
    ...more,
  });
  const { simulator } = link;
  const commands: { atS: number; leftMps: number; rightMps: number }[] = [];
  const events = [];
  simulator.onCommand = (wheels, atS) => commands.push({ atS, ...wheels });
  link.subscribe((event) => event.type !== "status" && events.push(event));
  let armings = 0;

  function ask(command) {
    link.send(command);
    link.advance(0);
    return events.at(-1);
  }

  const rig = {
    link,
    simulator,
    sabotage,
    commands,
    events,
    ask,
    ofType: (type: string) => events.filter((event) => event.type === type),
    arm: (pose?) => ask({ type: "arm", armId: `arm-${++armings}`, pose }),
    drive: (extra?) => ask({ type: "drive", permit: permitFor(link, extra) }),

    /** A sensor that reports on every tick, unless `read` gives nothing. */
    sensor(source: string, read) {
      return link.everyTick(() => {
        const reading = read();
        if (reading) link.send({ type: "input", input: { source, measuredAtS: link.nowS(), ...reading } });
      });
    },

    /** Arms, takes a permit and drives for `seconds`. */
    setOff(extra?, seconds = 2) {
      link.advance(0.1);
      assert.equal(rig.arm().type, "armed", JSON.stringify(events.at(-1)));
      assert.equal(rig.drive(extra).type, "trip-started", JSON.stringify(events.at(-1)));
      link.advance(seconds);
    },

    /** Runs the trip out, and returns its outcome or the cause of its stop. */
    finish(limitS = 200) {
      link.advanceUntil(() => link.status().state !== "moving", limitS);
      return link.status().stop?.cause ?? rig.ofType("trip-ended").at(-1)?.outcome ?? "unfinished";
    },

    /** From now on: how long that wheel rolls before it first stands, and how far it rolls after that. */
    watchWheel(side: "left" | "right") {
      const watched = { hasStood: false, rollingS: 0, fromRestM: 0 };
      link.everyTick(() => {
        const { speedMps } = simulator[side];
        watched.hasStood ||= speedMps === 0 && link.status().stop === null;
        if (watched.hasStood) watched.fromRestM += Math.abs(speedMps) * TICK_S;
        else watched.rollingS += TICK_S;
      });
      return watched;
    },

    /** When the board received the zero that it has had ever since; infinite while it is driven. */
    zeroSinceS() {
      const lastMove = commands.findLastIndex(({ leftMps, rightMps }) => leftMps !== 0 || rightMps !== 0);
      return commands[lastMove + 1]?.atS ?? Number.POSITIVE_INFINITY;
    },
  };
  return rig;
}

/** What a range sensor on the robot would report for these points. */
export function rangesTo(pose, points) {
  return points.map(({ x, y }) => ({
    bearingRad: Math.atan2(y - pose.y, x - pose.x) - pose.heading,
    rangeM: Math.hypot(x - pose.x, y - pose.y),
  }));
}

/** A seeded source of numbers from `low` up to `high`. */
export function seededRandom(seed: number) {
  let state = seed;
  return (low = 0, high = 1) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return low + (((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * (high - low);
  };
}
