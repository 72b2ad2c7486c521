// Faults that need a known way ahead: each strikes a robot that is cruising on one long leg.
import type { WheelSpeeds } from "../../../core/contract/board.ts";
import { amended, boxAround, keepOutZone, type Needs, stepFrom } from "../layout.ts";
import { arm, reachCruise, say, send } from "../operator.ts";
import { apartM, offRouteM } from "../oracle/measure.ts";
import type { Box } from "../oracle/trace.ts";
import type { Rig } from "../rig.ts";
import { mendAndRecover, noteFault } from "./in-trip.ts";
import { block } from "./permitted.ts";
import type { Scenario } from "./scenario.ts";
import { BUDGET_S, setUntilMended } from "./trip-faults.ts";

/** From the top speed, at the robot's own gentle rate, with a margin. */
const BRAKING_S = 1.5;
/** A veer is no fault until it nears a limit, and the widest one here has passed one by this time. */
const VEER_S = 4;

function cruising({ needs, play, ...rest }: Scenario): Scenario {
  return {
    ...rest,
    needs: { ...needs, straight: true },
    async play(rig) {
      await send(rig);
      reachCruise(rig);
      await play(rig);
    },
  };
}

/** A follower that pulls to one side, where +1 is left, by more than uneven motors can cancel. */
function veer(rig: Rig, side: number): () => void {
  const outerMps = rig.lastPermit?.maxSpeedMps ?? 0;
  const innerMps = outerMps * rig.dice.between(0.5, 0.75);
  const wheels: WheelSpeeds =
    side > 0 ? { leftMps: innerMps, rightMps: outerMps } : { leftMps: outerMps, rightMps: innerMps };
  return setUntilMended(rig.sabotage, "distortCommand", () => wheels);
}

function drawZone(rig: Rig, box: Box): void {
  rig.trace.keepOut.push({ ...box, fromS: rig.nowS, untilS: Infinity });
  rig.supervisor.reload(amended(rig.layout.site, { zones: [keepOutZone(box)] }));
}

/** Along the route, no other check can notice a jump. */
function jumpRad({ dice, truePose }: Rig): number {
  return truePose.heading + (dice.chance(0.5) ? 0 : dice.around(0, Math.PI));
}

const TRACKED: Needs = { sensors: { position: true } };
const BLIND_TRAVEL_M = 2.5;

const SCENARIOS: Scenario[] = [
  {
    name: "the position estimate jumps",
    family: "perception",
    target: "guard:position-jump",
    needs: TRACKED,
    async play(rig) {
      const [towardsRad, jumpM] = [jumpRad(rig), rig.dice.between(0.5, 1.2)];
      noteFault(rig, BUDGET_S.silence);
      const mend = rig.sensors.tamperWith("position", (reading) =>
        "pose" in reading
          ? { ...reading, pose: { ...reading.pose, ...stepFrom(reading.pose, towardsRad, jumpM) } }
          : reading,
      );
      await mendAndRecover(rig, 0, mend);
    },
  },
  {
    name: "the robot is carried away",
    family: "perception",
    target: "guard:position-jump",
    needs: TRACKED,
    async play(rig) {
      noteFault(rig, BUDGET_S.silence);
      rig.motion.simulator.truePose = { ...rig.truePose, ...stepFrom(rig.truePose, jumpRad(rig), 1) };
      await mendAndRecover(rig, 0);
    },
  },
  {
    name: "odometry runs too far without a fix",
    family: "perception",
    target: "guard:drift",
    needs: { sensors: { position: false }, robot: { max_travel_without_fix_m: BLIND_TRAVEL_M + 0.05 } },
    async play(rig) {
      rig.waitUntil("the limit of travel", () => apartM(rig.truePose, rig.layout.start) >= BLIND_TRAVEL_M);
      noteFault(rig, BUDGET_S.silence);
      rig.wait(2);
    },
  },
  {
    name: "a reload draws a keep-out zone across the route",
    family: "planning",
    target: "gate:keep-out",
    async play(rig) {
      noteFault(rig, BUDGET_S.request);
      drawZone(rig, boxAround(stepFrom(rig.truePose, rig.truePose.heading, rig.dice.between(1, 1.4)), 0.2));
      await mendAndRecover(rig, 0);
    },
  },
  {
    name: "the follower veers off its route",
    family: "execution",
    target: "guard:route",
    async play(rig) {
      const route = rig.lastPermit?.legs[0]?.points ?? [];
      const mend = veer(rig, rig.dice.pick([-1, 1]));
      rig.waitUntil("the robot to stray", () => offRouteM(rig.truePose, route) > 0.08);
      noteFault(rig, BUDGET_S.wheel + BUDGET_S.silence);
      await mendAndRecover(rig, 0, mend);
    },
  },
  {
    name: "the follower veers at a keep-out zone beside its route",
    family: "execution",
    target: "guard:keep-out",
    async play(rig) {
      const { truePose, dice, trace } = rig;
      const side = dice.pick([-1, 1]);
      const acrossRad = truePose.heading + (side * Math.PI) / 2;
      const halfM = 0.3;
      const reachM = halfM * (Math.abs(Math.cos(acrossRad)) + Math.abs(Math.sin(acrossRad)));
      const abreast = stepFrom(truePose, truePose.heading, dice.between(0.4, 0.7));
      noteFault(rig, VEER_S);
      drawZone(
        rig,
        boxAround(stepFrom(abreast, acrossRad, trace.bodyRadiusM + dice.between(0.04, 0.1) + reachM), halfM),
      );
      await mendAndRecover(rig, VEER_S, veer(rig, side));
    },
  },
  {
    name: "the motors run away",
    family: "execution",
    target: "guard:overspeed",
    async play(rig) {
      const { left, right } = rig.motion.simulator;
      const gain = rig.dice.between(2, 4);
      noteFault(rig, BUDGET_S.wheel);
      await mendAndRecover(rig, 0, ...[left, right].map((wheel) => setUntilMended(wheel, "runaway", gain)));
    },
  },
  {
    name: "the tick stalls",
    family: "execution",
    target: "guard:tick",
    async play(rig) {
      noteFault(rig, BUDGET_S.silence);
      const thaw = setUntilMended(rig.motion, "motionFrozen", true);
      rig.wait(rig.dice.pick([0.3, 0.3, 1]));
      thaw();
      await mendAndRecover(rig, 0);
    },
  },
  {
    name: "the board ignores the zero of a hold",
    family: "execution",
    target: "guard:standstill",
    needs: { sensors: { obstacles: true }, policy: { max_speed_mps: 0.06 } },
    async play(rig) {
      // After the leap of a start the power is all but cut, and a board that keeps that has ignored nothing.
      rig.waitUntil("the wheels to roll", () => rig.motion.simulator.left.speedMps > 0);
      rig.wait(1.5);
      const cutPower = setUntilMended(rig.motion.simulator, "ignoresZero", true);
      noteFault(rig, BUDGET_S.silence, { reports: ["stop", "stop-unconfirmed"] });
      block(rig, 0.1, 0.4);
      rig.wait(3);
      cutPower();
    },
  },
  {
    name: "the way stays blocked until the permit runs out",
    family: "execution",
    target: "guard:permit-expiry",
    needs: {
      sensors: { obstacles: true, position: false, emergency_stop: false, bumper: false },
      policy: { detours: { max: 0, give_up_s: 1e6 } },
    },
    async play(rig) {
      const leftS = (rig.lastPermit?.expiresAtS ?? 0) - rig.motion.nowS();
      block(rig, 0.6, leftS + 0.5);
      rig.wait(leftS - 0.1);
      noteFault(rig, BUDGET_S.silence);
      await mendAndRecover(rig, 1);
    },
  },
  {
    name: "the way stays blocked until the robot gives up",
    family: "execution",
    needs: { sensors: { obstacles: true }, policy: { detours: { max: 0, give_up_s: 3 } } },
    async play(rig) {
      const obstacle = block(rig, 0.6, Infinity);
      rig.waitUntil("the robot to hold", () => rig.motion.status().trip?.holding === true);
      noteFault(rig, BUDGET_S.request, { reports: [] });
      rig.wait(4);
      obstacle.untilS = rig.nowS;
      rig.wait(3);
    },
  },
  {
    name: "a stop comes with another trip in the queue",
    family: "execution",
    async play(rig) {
      const { outcome } = await say(rig, { text: rig.layout.errand.text, approve: true });
      if (outcome !== "queued") throw new Error(`the second trip was ${outcome}, not queued`);
      noteFault(rig, BUDGET_S.request);
      rig.motion.requestStop("drill");
      await arm(rig);
      rig.wait(3);
    },
  },
  {
    name: "the trip is cancelled",
    family: "execution",
    async play(rig) {
      noteFault(rig, BRAKING_S, { reports: [] });
      void rig.supervisor.cancel();
      rig.wait(2 * BRAKING_S);
    },
  },
  {
    name: "the whole host dies, and restarts",
    family: "execution",
    async play(rig) {
      noteFault(rig, BUDGET_S.silence, { boardCutOff: true });
      rig.motion.supervisorFrozen = true;
      rig.motion.killMotion();
      await mendAndRecover(rig, 0, () => rig.restart());
    },
  },
];

export const ON_THE_STRAIGHT: Scenario[] = SCENARIOS.map(cruising);
