import { z } from "zod";
import type { BoardTraits, WheelSpeeds } from "../../../daemon/core/contract/board.ts";
import type { Powers } from "../../speed-control/speed-control.ts";

const SET_POWERS = 11;
const SEND_FEEDBACK = 130;
const SET_FEEDBACK_STREAM = 131;
const SET_HEARTBEAT = 136;
const SET_FEEDBACK_GAP = 142;
const SET_ECHO = 143;
const SET_VERBOSITY = 605;
const FEEDBACK = 1001;

const HEARTBEAT_MS = 300;
/** The firmware's own, which outlasts any coast. */
const RESTING_HEARTBEAT_MS = 3000;
const FULL_PWM = 255;
/** The gyro's raw unit is 1/16.4 of a degree a second. */
const RADPS_PER_GYRO_UNIT = Math.PI / 180 / 16.4;

const line = (message: Record<string, number>): string => `${JSON.stringify(message)}\n`;

/**
 * The new line first ends any half command that would spoil it. A lapse of the heartbeat turns the firmware's
 * speed loop on, which runs away on a reversed encoder unless the wheel has stopped by then.
 */
export const ZERO_COMMAND: string = `\n${line({ T: SET_POWERS, L: 0, R: 0 })}${line({ T: SET_HEARTBEAT, cmd: RESTING_HEARTBEAT_MS })}`;
export const SHORTEN_HEARTBEAT: string = line({ T: SET_HEARTBEAT, cmd: HEARTBEAT_MS });
export const READ_FEEDBACK: string = line({ T: SEND_FEEDBACK });
/** The echo is the only acknowledgement there is. Feedback on request has a known age; a stream has not. */
export const ECHO_AND_ANSWER: string = [
  line({ T: SET_VERBOSITY, cmd: 1 }),
  line({ T: SET_ECHO, cmd: 1 }),
  line({ T: SET_FEEDBACK_STREAM, cmd: 0 }),
  line({ T: SET_FEEDBACK_GAP, cmd: 0 }),
].join("");

export type WaveshareReply =
  | {
      kind: "feedback";
      leftCm: number;
      rightCm: number;
      speeds: WheelSpeeds;
      batteryV: number;
      turnRadps: number | null;
    }
  | { kind: "echo"; of: "powers" | "heartbeat" | "request" }
  | { kind: "no-odometry" | "old-units" | "other" | "garbled" };

const messageSchema = z.looseObject({ T: z.int() });
const speedsSchema = z.object({ L: z.number(), R: z.number(), v: z.number() });
const odometrySchema = speedsSchema.extend({
  odl: z.number(),
  odr: z.number(),
  gz: z.number().optional(),
});

/** `scale` is the true length of what the firmware takes for a metre. */
export function waveshareTraits(scale: number): BoardTraits {
  return {
    commandTimeoutS: HEARTBEAT_MS / 1000,
    replyDelayS: 0.1,
    metresPerCount: 0.01 * scale,
  };
}

export function encodePowers({ left, right }: Powers): string {
  return line({ T: SET_POWERS, L: Math.round(left * FULL_PWM), R: Math.round(right * FULL_PWM) });
}

export function decodeReply(text: string): WaveshareReply {
  const message = messageSchema.safeParse(parseJson(text)).data;
  switch (message?.T) {
    case undefined:
      return { kind: "garbled" };
    case SET_POWERS:
      return { kind: "echo", of: "powers" };
    case SEND_FEEDBACK:
      return { kind: "echo", of: "request" };
    case SET_HEARTBEAT:
      if (message.cmd === RESTING_HEARTBEAT_MS) return { kind: "other" };
      return message.cmd === HEARTBEAT_MS ? { kind: "echo", of: "heartbeat" } : { kind: "garbled" };
    case FEEDBACK:
      return decodeFeedback(message);
    default:
      return { kind: "other" };
  }
}

function decodeFeedback(message: Record<string, unknown>): WaveshareReply {
  const odometry = odometrySchema.safeParse(message).data;
  if (!odometry) {
    const lacksOdometry = !("odl" in message || "odr" in message) && speedsSchema.safeParse(message).success;
    return { kind: lacksOdometry ? "no-odometry" : "garbled" };
  }
  const { L, R, odl, odr, v, gz } = odometry;
  // Early builds send metres and volts under the same names.
  if (![odl, odr, v].every(Number.isInteger)) return { kind: "old-units" };
  const turnRadps = gz === undefined ? null : gz * RADPS_PER_GYRO_UNIT;
  return {
    kind: "feedback",
    leftCm: odl,
    rightCm: odr,
    speeds: { leftMps: L, rightMps: R },
    batteryV: v / 100,
    turnRadps,
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
