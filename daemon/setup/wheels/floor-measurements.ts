import type { Config } from "../../config/config.ts";
import { limitsOf } from "../../config/unsafe-limits.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import type { RobotConfig } from "../../core/contract/robot-config.ts";
import { InputError } from "../../platform/input-error.ts";
import { plainSentence } from "../../supervisor/dialogue/replies.ts";
import type { BringUpController } from "../bring-up-controller.ts";
import type { WithController } from "../bring-up-session.ts";
import { askUntilValid, type Dialogue } from "../dialogue.ts";
import { measureResponse, type Response } from "./motor-response.ts";
import { armOnGo, guidedMove } from "./steps.ts";

export type Measurements = Pick<
  RobotConfig,
  "wheel_radius_m" | "track_width_m" | "min_speed_mps" | "braking_mps2" | "motors"
>;

const RUN_M = 1;
/** What a first start from rest loses. */
const COLD_START_S = 0.7;
const LONGEST_MOVE_S = 60;
const CREEP_SPEEDS_MPS = [0.14, 0.1, 0.07, 0.05, 0.04];
const CREEP_S = 2;
/** Below this many counts a second, a creep cannot be told from rest in the time that the guard allows. */
const LEAST_COUNTS_PER_S = 5;
/** For a lower battery or a softer floor. */
const CREEP_MARGIN = 1.2;

/** `mostRatio` is how far a true answer can be from the count. Beyond it, a unit or the config has slipped. */
const DISTANCE = {
  question: "How far did it go, in metres?",
  mostRatio: 1.5,
  suspects: "robot.ticks_per_rev and robot.wheel_radius_m",
};
const ANGLE = {
  question: "How many degrees did it turn? Ten short of the mark is 350.",
  mostRatio: 2.5,
  suspects: "robot.track_width_m",
};

function askMeasured(
  dialogue: Dialogue,
  { question, mostRatio, suspects }: typeof DISTANCE,
  counted: number,
): Promise<number> {
  return askUntilValid(dialogue, question, (answer) => {
    const measured = /^\d*[.,]?\d+$/.test(answer) ? Number(answer.replace(",", ".")) : Number.NaN;
    if (measured >= counted / mostRatio && measured <= counted * mostRatio) return measured;
    const expected = `Expected a plain number near ${counted.toPrecision(3)}.`;
    throw new InputError(`${expected} If it was really that far out, press Ctrl-C and check ${suspects}.`);
  });
}

/** Gives true metres for each metre that the encoders count. */
async function measureScale(controller: BringUpController, dialogue: Dialogue): Promise<number> {
  const speedMps = controller.limitMps("forward");
  const request = {
    move: "forward",
    speedMps,
    durationS: Math.min(COLD_START_S + RUN_M / speedMps, LONGEST_MOVE_S),
  } as const;
  const announcement = "Mark the floor beside a wheel. The robot will drive about 1 m forwards.";
  const { leftM, rightM } = await guidedMove(controller, dialogue, announcement, request);
  const countedM = (leftM + rightM) / 2;
  return (await askMeasured(dialogue, DISTANCE, countedM)) / countedM;
}

/** In counted metres. */
async function measureTrack(controller: BringUpController, dialogue: Dialogue): Promise<number> {
  const { track_width_m, acceleration_mps2 } = controller.config.robot;
  const speedMps = controller.limitMps("turn-left");
  const turnS = (Math.PI * track_width_m) / speedMps + speedMps / (2 * acceleration_mps2);
  const request = { move: "turn-left", speedMps, durationS: Math.min(turnS, LONGEST_MOVE_S) } as const;
  const announcement = "Mark the way that it points. It will turn left on the spot, about once round.";
  const { leftM, rightM } = await guidedMove(controller, dialogue, announcement, request);
  const countedDegrees = ((rightM - leftM) / track_width_m) * (180 / Math.PI);
  return (track_width_m * countedDegrees) / (await askMeasured(dialogue, ANGLE, countedDegrees));
}

/** Each speed is tried from rest, since a wheel needs more to start than to keep going. */
async function creep(controller: BringUpController): Promise<number | Refusal> {
  const { crawlSpeedMps } = limitsOf(controller.config.driver, controller.config.robot);
  let slowestMps = controller.limitMps("forward");
  const speedsMps = CREEP_SPEEDS_MPS.filter((speedMps) => speedMps < slowestMps && speedMps >= crawlSpeedMps);
  for (const [index, speedMps] of speedsMps.entries()) {
    const move = index % 2 === 0 ? "forward" : "backward";
    const { leftM, rightM, problem } = await controller.perform({ move, speedMps, durationS: CREEP_S });
    if (problem && problem.check !== "wheel") return problem;
    if (problem || Math.min(Math.abs(leftM), Math.abs(rightM)) < (speedMps * CREEP_S) / 2) break;
    slowestMps = speedMps;
  }
  return slowestMps;
}

/** The moves that need no answer from the person. A stop begins them again. */
async function driveToAndFro(
  controller: BringUpController,
  dialogue: Dialogue,
  scale: number,
): Promise<{ response: Response; creepMps: number }> {
  for (;;) {
    await armOnGo(
      controller,
      dialogue,
      "It will drive to and fro to measure its motors, and then ever more slowly.",
    );
    const response = await measureResponse(controller, scale);
    const crept = "reason" in response ? response : await creep(controller);
    if (typeof crept !== "number") dialogue.say(`Stopped. ${plainSentence(crept)}`);
    else if (!("reason" in response)) return { response, creepMps: crept };
  }
}

/** Lowering `min_speed_mps` lets slower moves be asked for, and makes the guard expect them to turn the wheels. */
function readyToCreep(config: Config): Config {
  const { metresPerCount } = limitsOf(config.driver, config.robot);
  const slowestMps = Math.max(0.02, LEAST_COUNTS_PER_S * metresPerCount);
  // What an earlier calibration found would pull this one towards it.
  const { motors: _, ...robot } = config.robot;
  return {
    ...config,
    robot: { ...robot, min_speed_mps: Math.min(config.robot.min_speed_mps, slowestMps) },
  };
}

export function measureOnFloor(
  config: Config,
  withController: WithController,
  dialogue: Dialogue,
): Promise<Measurements> {
  dialogue.say(
    "Put the robot on its usual floor, with its usual load and 2 m clear ahead. Have a tape to hand.",
  );
  return withController(readyToCreep(config), async (controller) => {
    const scale = await measureScale(controller, dialogue);
    const trackM = await measureTrack(controller, dialogue);
    const { response, creepMps } = await driveToAndFro(controller, dialogue, scale);
    return {
      wheel_radius_m: Number((scale * config.robot.wheel_radius_m).toPrecision(4)),
      track_width_m: Number((scale * trackM).toPrecision(4)),
      min_speed_mps: Number(
        Math.min(scale * creepMps * CREEP_MARGIN, controller.limitMps("forward")).toFixed(3),
      ),
      ...response,
    };
  });
}
