import { z } from "zod";
import { clockSchema, statusSchema } from "../../core/messages/status.ts";
import { nothingSchema, oneSchema, operation } from "./operation.ts";

export const SCHEDULES = {
  schedules: operation({
    summary: "List the later and repeated trips",
    role: "agent",
    request: nothingSchema,
    reply: statusSchema.pick({ schedules: true, clock: true }),
    http: { route: "GET /schedules" },
    run({ supervisor }, _, caller) {
      const { schedules, clock } = supervisor.status(caller);
      return { schedules, clock };
    },
  }),
  unschedule: operation({
    summary: "Withdraw a schedule, and any run of it",
    role: "user",
    request: oneSchema,
    reply: z.object({ withdrawn: z.boolean() }),
    http: { route: "POST /unschedule" },
    run: ({ supervisor }, { id }, caller) => ({ withdrawn: supervisor.scheduler.withdraw(id, caller) }),
  }),
  confirmTime: operation({
    summary: "Tell the robot the time, in case it does not know it",
    role: "user",
    request: z.strictObject({
      now: z.iso
        .datetime({ offset: true })
        .refine((now) => now >= "2026", "is before this program was written")
        .describe("It is ignored while NTP or a hardware clock keeps the time."),
    }),
    reply: clockSchema,
    http: { route: "PUT /clock" },
    run: ({ supervisor }, { now }, caller) => supervisor.trustedClock.confirm(Date.parse(now), caller),
  }),
};
