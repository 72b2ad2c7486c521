import type { Config } from "../../config/config.ts";
import type { WheelTravel } from "../../core/contract/encoders.ts";
import type { Wiring } from "../../core/contract/wiring.ts";
import { plainSentence } from "../../supervisor/dialogue/replies.ts";
import type { BringUpController } from "../bring-up-controller.ts";
import type { WithController } from "../bring-up-session.ts";
import { askChoice, type Dialogue } from "../dialogue.ts";
import { guidedMove, WIRING_STOPS } from "./steps.ts";

const SIDES = ["left", "right"] as const;
type Side = (typeof SIDES)[number];

/** What followed when one of the board's outputs was driven forwards. */
interface Probe {
  wheel: Side;
  forwards: boolean;
  encoder: Side;
  countedUp: boolean;
}

const PROBE_S = 1.5;
const PROOF_S = 2.5;
const LEAST_COUNTED_M = 0.005;
const REWIRE =
  "A board that can fall back on its own speed loop needs each encoder on its motor's channel, counting up " +
  "when that motor is driven forwards. Swap the encoders' plugs, or an encoder's A and B wires, and calibrate again.";

/** The encoder that counted, if the other stood still. */
function soleEncoder({ leftM, rightM }: WheelTravel): Side | undefined {
  if (Math.abs(rightM) < Math.abs(leftM) / 4) return "left";
  return Math.abs(leftM) < Math.abs(rightM) / 4 ? "right" : undefined;
}

async function probe(controller: BringUpController, dialogue: Dialogue, output: Side): Promise<Probe> {
  const move = `${output}-wheel` as const;
  const request = { move, speedMps: controller.limitMps(move), durationS: PROBE_S };
  const announcement = "One wheel will turn briefly. Watch which, and which way.";
  const counted = await guidedMove(controller, dialogue, announcement, request, WIRING_STOPS);
  const question = "Which of the robot's own wheels turned?";
  const wheel = await askChoice(dialogue, question, [...SIDES, "both", "none", "again"]);
  if (wheel === "again") return probe(controller, dialogue, output);
  if (wheel === "none") {
    throw new Error(
      `The board's ${output} output turns no wheel. Check the motors' power and that motor's wires.`,
    );
  }
  if (Math.max(Math.abs(counted.leftM), Math.abs(counted.rightM)) < LEAST_COUNTED_M) {
    throw new Error(
      "A wheel turned, but no encoder counted. Check its power and wires, and robot.ticks_per_rev.",
    );
  }
  const encoder = soleEncoder(counted);
  if (wheel === "both" || !encoder)
    throw new Error(`One output moved both wheels or both encoders. ${REWIRE}`);
  const way = await askChoice(dialogue, "Which way would that drive the robot?", ["forwards", "backwards"]);
  return { wheel, forwards: way === "forwards", encoder, countedUp: counted[`${encoder}M`] > 0 };
}

function wiringFrom(leftOutput: Probe, rightOutput: Probe): Wiring {
  if (leftOutput.wheel === rightOutput.wheel) {
    throw new Error(`Both outputs were seen to turn the ${leftOutput.wheel} wheel. Check the motors' wires.`);
  }
  if (leftOutput.encoder === rightOutput.encoder) {
    throw new Error(
      `Both wheels count on the ${leftOutput.encoder} encoder input. Check the encoders' wires.`,
    );
  }
  const wiring: Wiring = {};
  if (leftOutput.wheel === "right") wiring.swap_motors = true;
  if (leftOutput.encoder !== leftOutput.wheel) wiring.swap_encoders = true;
  for (const { wheel, forwards, countedUp } of [leftOutput, rightOutput]) {
    if (!forwards) wiring[`reverse_${wheel}_motor`] = true;
    if (countedUp !== forwards) wiring[`reverse_${wheel}_encoder`] = true;
  }
  return wiring;
}

/** The config corrects only what this computer sees. A speed loop behind it still runs away, and fails here. */
async function prove(controller: BringUpController, dialogue: Dialogue, side: Side): Promise<void> {
  const move = `${side}-wheel` as const;
  // Slow, so that even a weak motor at full power stands out.
  const request = { move, speedMps: controller.slowMps(move), durationS: PROOF_S };
  const announcement = `With the correction, the ${side} wheel will turn forwards.`;
  const outcome = await guidedMove(controller, dialogue, announcement, request, WIRING_STOPS);
  const share = outcome[`${side}M`] / (request.speedMps * PROOF_S);
  if (outcome.problem || soleEncoder(outcome) !== side || !(share >= 0.3 && share <= 1.3)) {
    const symptom = outcome.problem
      ? plainSentence(outcome.problem)
      : `The ${side} wheel did not keep to its speed.`;
    throw new Error(`The config cannot correct this wiring. ${symptom}\n${REWIRE}`);
  }
  if ((await askChoice(dialogue, "Did it?", ["yes", "no"])) === "no") {
    throw new Error("Then an earlier answer was wrong. Left and right are as seen from behind the robot.");
  }
}

/** Finds how the motors and encoders are wired, whatever the config says now, and tries the correction. */
export async function findWiring(
  config: Config,
  withController: WithController,
  dialogue: Dialogue,
): Promise<Wiring> {
  const wired = (wiring: Wiring): Config => ({ ...config, robot: { ...config.robot, wiring } });
  dialogue.say(
    "Lift the robot, so that both wheels are off the floor. A miswired one may run at full power.",
  );
  const wiring = await withController(wired({}), async (controller) =>
    wiringFrom(await probe(controller, dialogue, "left"), await probe(controller, dialogue, "right")),
  );
  const faults = Object.keys(wiring);
  dialogue.say(
    faults.length > 0 ? `The wiring needs: ${faults.join(", ")}.` : "The wiring needs no correction.",
  );
  if (faults.length === 0) return wiring;
  await withController(wired(wiring), async (controller) => {
    for (const side of SIDES) await prove(controller, dialogue, side);
  });
  return wiring;
}
