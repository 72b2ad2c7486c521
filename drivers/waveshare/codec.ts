import { z } from "zod";
import type { BoardTraits, WheelSpeeds } from "../../daemon/core/control/board.ts";
import { speedSteps } from "../serial/speed-steps.ts";

const SET_SPEEDS = 1;
const SEND_FEEDBACK = 130;
const SET_FEEDBACK_STREAM = 131;
const SET_HEARTBEAT = 136;
const SET_FEEDBACK_GAP = 142;
const SET_ECHO = 143;
const SET_VERBOSITY = 605;
const FEEDBACK = 1001;

const HEARTBEAT_MS = 300;
/** A faster command is ignored, and the speed before it stays in force. */
const LARGEST_MPS = 2;
/** The gyro's raw unit is 1/16.4 of a degree a second. */
const RADPS_PER_GYRO_UNIT = Math.PI / 180 / 16.4;

const line = (message: Record<string, number>): string => `${JSON.stringify(message)}\n`;

/** The new line first ends any half command that would spoil it. */
export const ZERO_COMMAND: string = `\n${line({ T: SET_SPEEDS, L: 0, R: 0 })}`;
export const SHORTEN_HEARTBEAT: string = line({ T: SET_HEARTBEAT, cmd: HEARTBEAT_MS });
export const READ_FEEDBACK: string = line({ T: SEND_FEEDBACK });
/** The echo is the only acknowledgement there is. Feedback on request has a known age; a stream has not. */
export const ECHO_AND_ANSWER: string = [
  line({ T: SET_VERBOSITY, cmd: 1 }),
  line({ T: SET_ECHO, cmd: 1 }),
  line({ T: SET_FEEDBACK_STREAM, cmd: 0 }),
  line({ T: SET_FEEDBACK_GAP, cmd: 0 }),
].join("");

export type Reply =
  | { kind: "feedback"; leftCm: number; rightCm: number; batteryV: number; turnRadps: number | null }
  | { kind: "echo"; of: "speeds" | "heartbeat" | "request" }
  | { kind: "no-odometry" | "old-units" | "other" | "garbled" };

const messageSchema = z.looseObject({ T: z.int() });
const speedsSchema = z.object({ L: z.number(), R: z.number(), v: z.number() });
const odometrySchema = z.object({
  odl: z.number(),
  odr: z.number(),
  v: z.number(),
  gz: z.number().optional(),
});

/** `scale` is the true length of what the firmware takes for a metre. */
export function waveshareTraits(scale: number): BoardTraits {
  return {
    commandTimeoutS: HEARTBEAT_MS / 1000,
    replyDelayS: 0.1,
    speedStepMps: 0.001 * scale,
    largestSpeedMps: LARGEST_MPS * scale,
    metresPerCount: 0.01 * scale,
  };
}

export function encodeSpeeds(wheels: WheelSpeeds, traits: BoardTraits): string {
  const [left, right] = speedSteps(wheels, traits);
  return line({ T: SET_SPEEDS, L: left / 1000, R: right / 1000 });
}

export function decodeReply(text: string): Reply {
  const message = messageSchema.safeParse(parseJson(text)).data;
  switch (message?.T) {
    case undefined:
      return { kind: "garbled" };
    case SET_SPEEDS:
      return { kind: "echo", of: "speeds" };
    case SEND_FEEDBACK:
      return { kind: "echo", of: "request" };
    case SET_HEARTBEAT:
      return message.cmd === HEARTBEAT_MS ? { kind: "echo", of: "heartbeat" } : { kind: "garbled" };
    case FEEDBACK:
      return decodeFeedback(message);
    default:
      return { kind: "other" };
  }
}

function decodeFeedback(message: Record<string, unknown>): Reply {
  const odometry = odometrySchema.safeParse(message).data;
  if (!odometry) {
    const lacksOdometry = !("odl" in message || "odr" in message) && speedsSchema.safeParse(message).success;
    return { kind: lacksOdometry ? "no-odometry" : "garbled" };
  }
  const { odl, odr, v, gz } = odometry;
  // Early builds send metres and volts under the same names.
  if (![odl, odr, v].every(Number.isInteger)) return { kind: "old-units" };
  const turnRadps = gz === undefined ? null : gz * RADPS_PER_GYRO_UNIT;
  return { kind: "feedback", leftCm: odl, rightCm: odr, batteryV: v / 100, turnRadps };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
