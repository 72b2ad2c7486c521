// One seeded robot on open floor, with no sensor but its encoders. All is judged by what its wheels really did.
import assert from "node:assert/strict";
import { robotConfigSchema } from "../../daemon/core/contract/robot-config.ts";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { placeOnRoute, wrapRad } from "../../daemon/core/geometry/plane.ts";
import type { Dice } from "../../drivers/simulator/dice.ts";
import { EmulatedRobot } from "./emulated-robot.ts";
import { leg, windingLeg } from "./permits.ts";
import { virtualRig } from "./virtual-rig.ts";

/** Freshly started, so it knows nothing of its motors. */
export function armedRig(drawn) {
  const robot = robotConfigSchema.parse(drawn.robot);
  const rig = virtualRig({ robot, simulator: new EmulatedRobot(drawn, robot) });
  assert.ok(
    rig.link.advanceUntil(() => rig.link.status().board.ready, 5),
    rig.link.status().board.detail,
  );
  rig.link.advance(1);
  assert.equal(rig.arm({ x: 0, y: 0, heading: 0 }).type, "armed", JSON.stringify(rig.events.at(-1)));
  return { ...rig, firmware: rig.simulator.firmware };
}

export function windingTrip(rig, dice: Dice) {
  const { link, firmware } = rig;
  const { x, y } = firmware.pose;
  const route = windingLeg((low = 0, high = 1) => dice.between(low, high), [x, y]);
  const worst = { strayM: 0, speedMps: 0 };
  const unwatch = link.everyTick(() => {
    const [left, right] = firmware.wheels;
    worst.strayM = Math.max(worst.strayM, placeOnRoute(firmware.pose, route.points).offM);
    worst.speedMps = Math.max(worst.speedMps, Math.abs(left.speedMps + right.speedMps) / 2);
  });
  const fromS = link.nowS();
  rig.arm({ ...firmware.pose });
  rig.drive({ legs: [route] });
  const outcome = rig.finish();
  const tookS = link.nowS() - fromS;
  link.advance(1);
  unwatch();
  return {
    ...worst,
    outcome: link.status().stop?.cause ?? outcome,
    detail: link.status().stop?.detail,
    tookS,
    missM: distanceM(firmware.pose, route.points.at(-1)),
    missRad: Math.abs(wrapRad(firmware.pose.heading - route.facingRad)),
  };
}

/** A short drive, so that the speed control has met its motors. */
export function warmUp(rig) {
  setOff(rig, 0, 0.6);
  assert.equal(rig.finish(), "completed");
  rig.link.advance(1);
}

/** Straight on, or with a turn on the spot first. */
function setOff(rig, turnRad: number, lengthM = 4) {
  const { x, y, heading } = rig.firmware.pose;
  rig.arm({ x, y, heading });
  const end = [x + lengthM * Math.cos(heading + turnRad), y + lengthM * Math.sin(heading + turnRad)];
  assert.equal(rig.drive({ legs: [leg([[x, y], end])] }).type, "trip-started");
}

/** Plays a fault out, and gives the time until the power was cut for good and how far the body and a wheel went. */
export function aftermath(rig, inject: () => void, seconds = 5) {
  const { link, firmware } = rig;
  const fromS = link.nowS();
  const rolledM = [0, 0];
  let lastM = firmware.wheels.map((wheel) => wheel.rolledM);
  let poweredAtS = fromS;
  let [bodyM, lastPose] = [0, { ...firmware.pose }];
  inject();
  const unwatch = link.everyTick(() => {
    if (firmware.wheels.some(({ power }) => power !== 0)) poweredAtS = link.nowS();
    for (const side of [0, 1]) rolledM[side] += Math.abs(firmware.wheels[side].rolledM - lastM[side]);
    lastM = firmware.wheels.map((wheel) => wheel.rolledM);
    bodyM += distanceM(lastPose, firmware.pose);
    lastPose = { ...firmware.pose };
  });
  link.advance(seconds);
  unwatch();
  const { stop, poseTrusted, stopUnconfirmed } = link.status();
  const cutAfterS = poweredAtS + 0.02 - fromS;
  return {
    cause: stop?.cause,
    poseTrusted,
    stopUnconfirmed,
    cutAfterS,
    bodyM,
    wheelM: Math.max(...rolledM),
    isAtRest: firmware.isAtRest,
  };
}

export function whileMoving(rig, dice: Dice, inject: () => void) {
  setOff(rig, 0);
  rig.link.advanceUntil(() => rig.firmware.wheels.every(({ speedMps }) => speedMps > 0.15), 5);
  rig.link.advance(dice.between(0.2, 2));
  return aftermath(rig, inject);
}

export function fromRest(rig, dice: Dice, inject: () => void) {
  return aftermath(rig, () => {
    inject();
    setOff(rig, dice.pick([0, 0, -2, 2]));
  });
}
