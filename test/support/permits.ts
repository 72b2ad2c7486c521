import type { Leg, Permit } from "../../daemon/core/contract/permit.ts";
import { robotConfigSchema } from "../../daemon/core/contract/robot-config.ts";
import { EMULATED_ROBOT } from "./bridge-firmware.ts";

export const ROBOT = robotConfigSchema.parse(EMULATED_ROBOT);

let permitsMade = 0;

export function leg(points: number[][], extra: Partial<Leg> = {}): Leg {
  const route = points.map(([x, y]) => ({ x, y }));
  return { stopId: "goal", points: route, facingRad: null, clearanceM: null, ...extra };
}

/** A leg with gentle bends and sharp corners. */
export function windingLeg(random: (low?: number, high?: number) => number, start = [0, 0]): Leg {
  const points = [start];
  let directionRad = random(-Math.PI, Math.PI);
  for (let count = Math.floor(random(1, 6)); count > 0; count -= 1) {
    directionRad += random() < 0.6 ? random(-0.5, 0.5) : random(-Math.PI, Math.PI);
    const [x, y] = points.at(-1);
    const lengthM = random(0, 1.2);
    points.push([x + lengthM * Math.cos(directionRad), y + lengthM * Math.sin(directionRad)]);
  }
  return leg(points, { facingRad: random(-Math.PI, Math.PI) });
}

export function box(left: number, bottom: number, right: number, top: number) {
  return [
    { x: left, y: bottom },
    { x: right, y: bottom },
    { x: right, y: top },
    { x: left, y: top },
  ];
}

/** Stands in for the gate: a permit for the link's present arming, ten metres along +x by default. */
export function permitFor(link, extra: Partial<Permit> = {}): Permit {
  const { armId, pose } = link.status();
  permitsMade += 1;
  return {
    id: `permit-${permitsMade}`,
    armId: armId ?? "none",
    legs: [
      leg([
        [pose.x, pose.y],
        [pose.x + 10, pose.y],
      ]),
    ],
    maxSpeedMps: 1,
    keepOut: [],
    slowZones: [],
    startByS: link.nowS() + 2,
    expiresAtS: link.nowS() + 600,
    ...extra,
  };
}
