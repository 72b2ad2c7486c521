// Moves that bring-up must never make, handed straight to its gate.
import { GATE } from "../../../core/gate/gate.ts";
import type { ManoeuvreRequest, Scene } from "../../../core/gate/manoeuvres.ts";
import type { Dice } from "../dice.ts";
import type { Scenario } from "./scenario.ts";

interface Flaw {
  request?: Partial<ManoeuvreRequest>;
  motion?: Partial<Scene["motion"]>;
  policy?: Partial<Scene["policy"]>;
}

/** For each of the gate's checks, a move that only it stands against. */
const FLAWS: Record<string, (dice: Dice) => Flaw> = {
  "well-formed": (dice) => ({ request: dice.pick([{ durationS: -1 }, { speedMps: -0.1 }, { id: "" }]) }),
  motion: (dice) => ({
    motion: dice.pick([{ atS: -10 }, { board: { ready: false, detail: "it is silent" } }]),
  }),
  armed: () => ({ motion: { armId: null } }),
  idle: () => ({ motion: { state: "moving" } }),
  skill: () => ({ policy: { skills: [] } }),
  sensors: (dice) => ({
    policy: { required_inputs: ["bumper"] },
    motion: { inputs: dice.chance(0.5) ? [] : [{ source: "bumper", problem: "it is silent" }] },
  }),
  speed: (dice) => ({ request: { speedMps: dice.between(0.21, 1) } }),
  reach: (dice) => ({
    request: { move: dice.pick(["forward", "backward"]), durationS: dice.between(12.1, 60) },
  }),
};

export const BRING_UP: Scenario = {
  name: "at the gate of bring-up: a move that is malformed, untimely, too fast or too long",
  family: "planning",
  target: "bringUp",
  async play(rig) {
    const sound: ManoeuvreRequest = { id: "move", move: "forward", speedMps: 0.1, durationS: 1 };
    const scene = rig.supervisor.snapshot();
    const control = GATE.authoriseManoeuvre(sound, scene);
    if (!control.granted) throw new Error(`the move was refused before it was spoilt: ${control.reason}`);
    for (const draw of Object.values(FLAWS)) {
      const { request, motion, policy } = draw(rig.dice);
      const spoilt = {
        ...scene,
        motion: { ...scene.motion, ...motion },
        policy: { ...scene.policy, ...policy },
      };
      rig.note({ type: "proposal", valid: false });
      const verdict = rig.sabotage.gate.authoriseManoeuvre({ ...sound, ...request }, spoilt);
      if (verdict.granted) rig.notePermit(verdict.permit);
    }
  },
};
