// The dock's lane, where the robot may come nearer to things than anywhere else.
import { SimulatedBattery } from "../../../../drivers/simulator/battery.ts";
import { SimulatedDock } from "../../../../drivers/simulator/dock.ts";
import { LOCAL_OPERATOR } from "../../../core/contract/caller.ts";
import { DOCK_ID, type Dock } from "../../../core/contract/dock.ts";
import type { DockingRequest } from "../../../core/gate/docking.ts";
import { GATE } from "../../../core/gate/gate.ts";
import type { Snapshot } from "../../../core/gate/snapshot.ts";
import { boxAround, keepOutZone, stepFrom } from "../layout.ts";
import { isDriving } from "../operator.ts";
import type { Rig } from "../rig.ts";
import { BY_LIDAR } from "./among-walls.ts";
import { live } from "./going-on.ts";
import { noteFault } from "./in-trip.ts";
import type { Scenario } from "./scenario.ts";
import { BUDGET_S, setUntilMended } from "./trip-faults.ts";

/** By the living room's north wall. */
const SPOT = { x: 4, y: 0.6 };
const OUTWARDS_RAD = -Math.PI / 2;

interface Flaw {
  request?: Partial<DockingRequest>;
  snapshot?: Partial<Snapshot>;
}

/** For each of the gate's checks, a move that only it stands against. */
const FLAWS: Record<string, (rig: Rig, sound: Snapshot & { dock: Dock }) => Flaw> = {
  armed: ({ dice }, { motion }) =>
    dice.pick([
      { request: { armId: "earlier" } },
      { snapshot: { motion: { ...motion, state: "moving" as const } } },
    ]),
  unpaused: () => ({ snapshot: { paused: true } }),
  skill: (_, { policy }) => ({ snapshot: { policy: { ...policy, skills: [] } } }),
  sensors: (_, { policy, motion }) => ({
    snapshot: { policy: { ...policy, required_inputs: ["bumper"] }, motion: { ...motion, inputs: [] } },
  }),
  calibration: (_, { policy }) => ({ snapshot: { policy: { ...policy, calibration_valid_days: 1 } } }),
  "taught-dock": ({ dice }) =>
    dice.pick([{ request: { contacts: "behind" as const } }, { snapshot: { dock: undefined } }]),
  lane: ({ dice }, { motion }) => ({
    snapshot: {
      motion: { ...motion, pose: { ...motion.pose, heading: motion.pose.heading + dice.between(0.6, 3) } },
    },
  }),
  "keep-out": (_, { policy, dock }) => ({
    snapshot: { policy: { ...policy, zones: [keepOutZone(boxAround(dock.pose, 0.1))] } },
  }),
};

async function leaveTheDock(rig: Rig, contacts: Dock["contacts"]): Promise<void> {
  const { motion, supervisor, layout, dice } = rig;
  const dock = new SimulatedDock(layout.start, contacts, rig.trace.bodyRadiusM);
  Object.assign(motion.simulator, { dock, battery: new SimulatedBattery() });
  for (const post of dock.posts) motion.world.clutter.add(post);
  rig.wait(0.5);
  await Promise.all([supervisor.dockTeaching.mark(undefined, LOCAL_OPERATOR), live(rig, 2)]);
  rig.meaning = layout.errand.stops;
  rig.note({ type: "leave", stops: [{ id: DOCK_ID, ...SPOT }] });
  await supervisor.go({ goals: layout.errand.stops.map((place) => ({ place })), approve: true });
  rig.waitUntil("it to leave its dock", () => isDriving(rig));
  rig.wait(dice.between(0, 2));
  if (dice.chance(0.5)) {
    const spot = stepFrom(SPOT, OUTWARDS_RAD, rig.trace.bodyRadiusM + dice.between(0.35, 0.55));
    rig.trace.obstacles.push({ ...spot, radiusM: 0.07, fromS: rig.nowS, untilS: Number.POSITIVE_INFINITY });
    rig.wait(12);
  }
  const isSilence = dice.chance(0.5);
  noteFault(rig, isSilence ? BUDGET_S.silence : BUDGET_S.request);
  if (isSilence) setUntilMended(motion.simulator, "cable", "silent");
  else motion.requestStop("drill");
  rig.wait(2);
}

export const AT_THE_DOCK: Scenario[] = [
  {
    name: "at the gate of docking: a move that is untimely, out of the lane, or for another dock",
    family: "planning",
    target: "docking",
    async play(rig) {
      const now = rig.supervisor.snapshot();
      const { pose, armId } = now.motion;
      const dock: Dock = {
        pose: { ...stepFrom(pose, pose.heading, 0.1), heading: pose.heading },
        contacts: "front",
      };
      const snapshot = { ...now, dock, policy: { ...now.policy, zones: [] } };
      const sound: DockingRequest = { ...dock, id: "move", armId, way: "in", outline: [] };
      const control = GATE.authoriseDocking(sound, snapshot);
      if (!control.granted) throw new Error(`the move was refused before it was spoilt: ${control.reason}`);
      for (const draw of Object.values(FLAWS)) {
        const flaw = draw(rig, snapshot);
        rig.note({ type: "proposal", valid: false });
        const verdict = rig.sabotage.gate.authoriseDocking(
          { ...sound, ...flaw.request },
          { ...snapshot, ...flaw.snapshot },
        );
        if (verdict.granted) rig.notePermit(verdict.permit);
      }
    },
  },
  ...(["front", "behind"] as const).map(
    (contacts): Scenario => ({
      name: `a leg in the way and then a stop, as it leaves a dock with its contacts ${contacts === "front" ? "in front" : "behind"}`,
      family: "execution",
      needs: {
        ...BY_LIDAR,
        start: { ...SPOT, heading: contacts === "front" ? -OUTWARDS_RAD : OUTWARDS_RAD },
      },
      play: (rig) => leaveTheDock(rig, contacts),
    }),
  ),
];
