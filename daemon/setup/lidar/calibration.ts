import { isDeepStrictEqual } from "node:util";
import type { Mounting, SerialLidarConfig } from "../../../drivers/lidar/config.ts";
import { widthDeg } from "../../../drivers/lidar/mask.ts";
import type { Config } from "../../config/config.ts";
import type { ConfigChange } from "../../config/edit-config.ts";
import { plainSentence } from "../../supervisor/dialogue/replies.ts";
import type { BringUpController } from "../bring-up-controller.ts";
import type { WithController } from "../bring-up-session.ts";
import type { Dialogue } from "../dialogue.ts";
import { offerToSave } from "../offer-to-save.ts";
import { armOnGo } from "../wheels/steps.ts";
import { type Look, UNMOUNTED, type WithLidar } from "./looking.ts";
import { mountingFrom, type Survey } from "./mounting.ts";

const RUN_M = 0.5;
/** Not a quarter turn: in a plain rectangular room, that looks the same to the left and to the right. */
const TURN_RAD = Math.PI / 3;
const IN_DOUBT =
  "The scans do not show clearly how the robot moved, so the lidar's mounting is unchanged. " +
  "Calibrate the wheels first, and try again near a corner or furniture, with nobody walking about.";

/** Begins again after any stop, since the robot may have been moved by hand since. */
async function survey(controller: BringUpController, look: Look, dialogue: Dialogue): Promise<Survey> {
  const { track_width_m, acceleration_mps2 } = controller.config.robot;
  const drive = (
    move: "forward" | "turn-left",
    travelM: number,
  ): ReturnType<BringUpController["perform"]> => {
    const speedMps = controller.slowMps(move);
    return controller.perform({
      move,
      speedMps,
      durationS: travelM / speedMps + speedMps / (2 * acceleration_mps2),
    });
  };
  for (;;) {
    await armOnGo(
      controller,
      dialogue,
      `It will drive ${RUN_M} m forwards, pause, and turn a little to the left.`,
    );
    const start = await look();
    const run = await drive("forward", RUN_M);
    const ahead = await look();
    const turn = run.problem ? run : await drive("turn-left", (TURN_RAD * track_width_m) / 2);
    if (!turn.problem) {
      const turnRad = (turn.rightM - turn.leftM) / track_width_m;
      return { stands: [start, ahead, await look()], runM: (run.leftM + run.rightM) / 2, turnRad };
    }
    dialogue.say(`Stopped. ${plainSentence(turn.problem)}`);
  }
}

export function measureMounting(
  config: Config,
  lidar: SerialLidarConfig,
  { withController, withLidar }: { withController: WithController; withLidar: WithLidar },
  dialogue: Dialogue,
): Promise<Mounting> {
  dialogue.say("For the lidar, put the robot on the floor in an ordinary room, with 1 m clear ahead.");
  return withLidar({ ...lidar, ...UNMOUNTED }, async (look) => {
    // A lidar that gives no scans is named before anything moves.
    await look();
    const seen = await withController(config, (controller) => survey(controller, look, dialogue));
    const mounting = mountingFrom(seen, config.robot.radius_m);
    if (!mounting) throw new Error(IN_DOUBT);
    return mounting;
  });
}

function describeMounting({ heading_deg, upside_down, mask }: Mounting): string[] {
  const turned = `${Math.abs(heading_deg)} degrees to the ${heading_deg > 0 ? "left" : "right"}`;
  const facing = { 0: "forwards", 180: "backwards" }[heading_deg] ?? turned;
  const hiddenDeg = mask.reduce((sum, sector) => sum + widthDeg(sector), 0);
  return [
    `The lidar faces ${facing}, and is ${upside_down ? "upside down" : "the right way up"}.`,
    hiddenDeg > 0
      ? `It sees the robot's own body over ${hiddenDeg} degrees, and cannot see what is behind those parts.`
      : "It sees nothing of the robot's own body.",
  ];
}

export async function offerMounting(
  file: string,
  old: Mounting,
  found: Mounting,
  dialogue: Dialogue,
): Promise<void> {
  dialogue.say(...describeMounting(found));
  const changes = Object.entries(found)
    .filter(([key, value]) => !isDeepStrictEqual(value, old[key as keyof Mounting]))
    .map(([key, value]): ConfigChange => ["lidar", key, value]);
  if (changes.length > 0) await offerToSave(file, changes, dialogue);
  else dialogue.say("The config already says so.");
}
