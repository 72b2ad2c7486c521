import { z } from "zod";
import { hasRole } from "../../../core/contract/caller.ts";
import { assertOnMap } from "../../access.ts";
import { offer, type Route, type RouteParts, route } from "../route.ts";
import { holderSchema, nothingSchema, statusSchema } from "../schemas.ts";

/** Who the caller is, and the robot as they see it. */
export function callerRoutes({ host, operations, tokens, broadcast }: RouteParts): Route[] {
  return [
    offer("GET", "/status", operations.status, statusSchema),
    route(
      {
        method: "GET",
        path: "/events",
        summary: "Follow the robot, as server-sent events",
        role: "agent",
        request: z.strictObject({ scans: z.enum(["true", "false"]).optional() }),
        response: "text/event-stream",
      },
      ({ scans }, { caller, response }) =>
        void broadcast.open(response, caller, scans === "true" && hasRole(caller, operations.scan.role)),
    ),
    route(
      {
        method: "GET",
        path: "/me",
        summary: "Show this token's name, role and place",
        role: "agent",
        request: nothingSchema,
        response: holderSchema,
      },
      (_, { caller }) => ({ ...caller, place: caller.place ?? null }),
    ),
    route(
      {
        method: "PUT",
        path: "/me",
        summary: 'Set the place that "come here" leads to',
        role: "user",
        request: z.strictObject({ place: z.string().max(200).nullable() }),
        response: holderSchema,
      },
      ({ place }, { caller }) => {
        const moved = { ...caller, place: place ?? undefined };
        assertOnMap(host.supervisor.site.map.places, moved.place);
        tokens.setPlace(moved.name, moved.place);
        broadcast.replaceCaller(moved);
        return { ...moved, place };
      },
    ),
  ];
}
