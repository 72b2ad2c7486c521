import { z } from "zod";
import { ANONYMOUS, type Caller } from "../../../core/contract/caller.ts";
import { isStopCommand } from "../../../core/language/stop-command.ts";
import { requestStop } from "../../../motion/stop-socket.ts";
import { messageOf } from "../../../platform/input-error.ts";
import { HttpError } from "../http-error.ts";
import { offer, type Route, type RouteParts, route } from "../route.ts";
import {
  armingSchema,
  assessmentSchema,
  effectSchema,
  endingSchema,
  nothingSchema,
  queueSchema,
  replySchema,
} from "../schemas.ts";
import { sharingStops } from "../stopper.ts";

const askSchema = z.strictObject({
  text: z.string(),
  approve: z.boolean().optional().describe("Approves whatever is proposed, unseen. Not for agents."),
});

const emptySchema = z.unknown().describe("An empty object.");

function stopRoute({ host, operations }: RouteParts): Route {
  const stop = sharingStops(async (caller: Caller) => {
    const detail = `${caller === ANONYMOUS ? "someone with no token" : caller.name} asked it to stop`;
    // The supervisor deals with a motion that is frozen; only motion's own socket confirms the zero.
    await operations.stop.call({ detail }, caller);
    await requestStop(host.folder.stopSocket, detail).catch((error) => {
      throw new HttpError("unavailable", `${messageOf(error)} Cut the motor power if the robot moves.`);
    });
  });
  return route(
    {
      method: "POST",
      path: "/stop",
      summary: "Stop and disarm the robot. It needs no token, has no limit, and ignores its body",
      role: "anyone",
      request: nothingSchema,
      response: z.object({ stopped: z.literal(true) }),
    },
    (_, { caller }) => stop(caller).then(() => ({ stopped: true as const })),
  );
}

export function drivingRoutes(parts: RouteParts): Route[] {
  const { host, operations } = parts;
  const { summary, role } = operations.ask;
  return [
    stopRoute(parts),
    offer("POST", "/assess", operations.assess, assessmentSchema),
    route(
      {
        method: "POST",
        path: "/ask",
        summary,
        role,
        request: askSchema,
        response: replySchema,
        journalsKey: true,
        isStop: (request) => isStopCommand(askSchema.safeParse(request).data?.text ?? ""),
      },
      (request, { caller, key }) => operations.ask.call({ ...request, requestId: key }, caller),
    ),
    offer("POST", "/answer", operations.answer, replySchema),
    offer("POST", "/approve", operations.approve, replySchema),
    offer("POST", "/decline", operations.decline, emptySchema),
    offer("POST", "/cancel", operations.cancel, z.object({ cancelled: z.boolean() })),
    offer("POST", "/confirm", operations.confirm, replySchema),
    offer("POST", "/done", operations.done, replySchema),
    offer("POST", "/resume", operations.resume, replySchema),
    offer("GET", "/wait", operations.wait, endingSchema),
    route(
      {
        method: "GET",
        path: "/queue",
        summary: "List the trips that wait their turn",
        role: "agent",
        request: nothingSchema,
        response: z.object({ queue: queueSchema }),
      },
      (_, { caller }) => ({ queue: host.supervisor.status(caller).queue }),
    ),
    offer("POST", "/arm", operations.arm, armingSchema),
    offer("POST", "/place", operations.place, effectSchema),
    offer("POST", "/charger", operations.charger, emptySchema),
    offer("POST", "/reload", operations.reload, effectSchema.extend({ changed: z.array(z.string()) })),
  ];
}
