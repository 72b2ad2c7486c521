import { type Caller, ROBOT } from "../../core/contract/caller.ts";
import type { Notice } from "../../core/messages/status.ts";

export function isFor({ to }: Notice, caller: Caller): boolean {
  return to === caller.name || (to === ROBOT && caller.role === "operator");
}
