import { type Caller, ROBOT } from "../../core/contract/caller.ts";
import type { NoticeKind } from "../../journal/entries.ts";

/** News for a requester who may no longer be waiting for a reply. */
export interface Notice {
  /** Rises with each notice, also across a restart. */
  seq: number;
  at: string;
  to: string;
  /** The instruction that it is about. */
  id: string | null;
  kind: NoticeKind;
  text: string;
}

export function isFor({ to }: Notice, caller: Caller): boolean {
  return to === caller.name || (to === ROBOT && caller.role === "operator");
}
