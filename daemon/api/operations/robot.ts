import { z } from "zod";
import { inputSchema } from "../../core/contract/inputs.ts";
import { poseSchema } from "../../core/geometry/schemas.ts";
import { armingSchema, replySchema } from "../../core/messages/replies.ts";
import { scanSchema, statusSchema } from "../../core/messages/status.ts";
import { nothingSchema, operation } from "./operation.ts";

export const ROBOT = {
  status: operation({
    summary: "Read the state",
    role: "agent",
    request: nothingSchema,
    reply: statusSchema.extend({ pid: z.number().describe("The daemon's process.") }),
    http: { route: "GET /status" },
    mcp: {
      description:
        "The robot's state, pose, trip and queue, why it last stopped, and what became of your proposals.",
      effect: "reads",
    },
    run: ({ supervisor }, _, caller) => ({ ...supervisor.status(caller), pid: process.pid }),
  }),
  stop: operation({
    summary: "Stop the robot and disarm it",
    role: "agent",
    request: z.strictObject({ detail: z.string().max(200) }),
    reply: z.void(),
    mcp: {
      description: "Stop the robot at once, whoever's trip it is. It stays stopped until a person arms it.",
      effect: "stops",
      omit: ["detail"],
    },
    run: ({ supervisor }, { detail }, caller) => supervisor.stop(detail, caller),
  }),
  stopAndConfirm: operation({
    summary: "Stop and disarm the robot. It needs no token, has no limit, and ignores its body",
    role: "anyone",
    request: nothingSchema,
    reply: z.object({ stopped: z.literal(true) }),
    socket: false,
    http: { route: "POST /stop" },
    mqtt: { topic: "stop", label: "Stop", halts: true },
    run: (host, _, caller) => host.stopAndConfirm(caller).then(() => ({ stopped: true as const })),
  }),
  pause: operation({
    summary: "Hold the robot at once, still armed",
    role: "agent",
    request: nothingSchema,
    reply: replySchema,
    http: { route: "POST /pause" },
    mcp: {
      description: "Hold the robot at once, whoever's trip it is. It waits until a person lets it go on.",
      effect: "pauses",
    },
    mqtt: { topic: "pause", label: "Pause", halts: true },
    isPause: () => true,
    run: ({ supervisor }, _, caller) => supervisor.pause(caller),
  }),
  continue: operation({
    summary: "End a pause",
    role: "user",
    request: nothingSchema,
    reply: replySchema,
    http: { route: "POST /continue" },
    mqtt: { topic: "continue", label: "Carry on" },
    run: ({ supervisor }, _, caller) => supervisor.continue(caller),
  }),
  arm: operation({
    summary: "Arm the robot. A user may only where the status says `mayArm`",
    role: "user",
    request: z.strictObject({ pose: poseSchema.optional() }),
    reply: armingSchema,
    isSlow: true,
    http: { route: "POST /arm" },
    run: ({ supervisor }, { pose }, caller) => supervisor.arm(pose, caller),
  }),
  scan: operation({
    summary: "Read what the lidar sees",
    role: "user",
    request: nothingSchema,
    reply: scanSchema.nullable(),
    run: ({ supervisor }) => supervisor.scan(),
  }),
  feed: operation({
    summary: "Pass on a sensor's reading",
    role: "operator",
    request: inputSchema,
    reply: z.void(),
    run: ({ supervisor }, input) => supervisor.feed(input),
  }),
  charger: operation({
    summary: "Say whether the robot is plugged in",
    role: "operator",
    request: z.strictObject({ pluggedIn: z.boolean() }),
    reply: z.void(),
    http: { route: "POST /charger" },
    run: ({ supervisor }, { pluggedIn }, caller) => supervisor.setPluggedIn(pluggedIn, caller),
  }),
};
