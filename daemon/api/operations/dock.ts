import { z } from "zod";
import { dockSchema } from "../../core/contract/dock.ts";
import { replySchema } from "../../core/messages/replies.ts";
import { nothingSchema, operation } from "./operation.ts";

export const DOCK = {
  dock: operation({
    summary: "Send the robot to its charger, after any trips that wait",
    role: "user",
    request: nothingSchema,
    reply: replySchema,
    http: { route: "POST /dock" },
    mqtt: { topic: "dock", label: "Dock" },
    run: ({ supervisor }, _, caller) => supervisor.dock(caller),
  }),
  markDock: operation({
    summary: "Learn the charger that the robot stands on",
    role: "operator",
    request: z.strictObject({
      contacts: dockSchema.shape.contacts.optional().describe("By default, the side with less room."),
    }),
    reply: dockSchema,
    isSlow: true,
    http: { route: "PUT /dock" },
    run: ({ supervisor }, { contacts }, caller) => supervisor.dockTeaching.mark(contacts, caller),
  }),
  forgetDock: operation({
    summary: "Forget the charger",
    role: "operator",
    request: nothingSchema,
    reply: z.void(),
    http: { route: "DELETE /dock" },
    run: ({ supervisor }, _, caller) => supervisor.dockTeaching.forget(caller),
  }),
};
