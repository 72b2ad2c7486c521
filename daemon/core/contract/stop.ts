import { z } from "zod";

/** Why the robot was disarmed, and what the operator must do to go on. */
export const stopSchema = z.object({
  /** A guard check's name, or the requester's word: "operator", "shutdown", "motion-process". */
  cause: z.string().min(1),
  detail: z.string(),
  remedy: z.string(),
});

export type Stop = z.infer<typeof stopSchema>;

export function operatorStop(detail: string): Stop {
  return { cause: "operator", detail, remedy: "Run `surefoot arm` when the robot may move again." };
}

export function shutdownStop(detail: string): Stop {
  return { cause: "shutdown", detail, remedy: "Once the daemon is up, run `surefoot arm`." };
}
