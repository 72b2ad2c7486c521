/** Weakest first: each may do all that the one before it may. */
export const ROLES = ["agent", "user", "operator"] as const;

export type Role = (typeof ROLES)[number];

/** Who asks for an operation. Callers with one name are one requester. */
export interface Caller {
  name: string;
  role: Role;
  /** The id of the place that "here" and "me" mean. */
  place?: string | undefined;
}

/** Whoever may open the Unix socket. */
export const LOCAL_OPERATOR: Caller = { name: "local", role: "operator" };
/** Whoever stops the robot with no token. */
export const ANONYMOUS: Caller = { name: "anonymous", role: "agent" };
/** The requester of the trips that the policy starts. Its notices go to operators. */
export const ROBOT: string = "robot";

export const RESERVED_NAMES: readonly string[] = [LOCAL_OPERATOR.name, ANONYMOUS.name, ROBOT, "mcp"];

/** The caller is known, and may not do this. */
export class NotAllowed extends Error {}

/** The caller has too much under way, and may try again soon. */
export class Busy extends Error {}

export function hasRole(caller: Caller, weakest: Role): boolean {
  return ROLES.indexOf(caller.role) >= ROLES.indexOf(weakest);
}

export function requireRole(caller: Caller, weakest: Role, action: string): void {
  if (hasRole(caller, weakest)) return;
  const who = weakest === "operator" ? "an operator" : "a person";
  throw new NotAllowed(`Only ${who} may ${action}, and "${caller.name}" has the role ${caller.role}.`);
}

/** Whether the caller may approve, cancel or confirm what the requester asked for. */
export function speaksFor(caller: Caller, requester: string): boolean {
  return caller.role === "operator" || (caller.role === "user" && caller.name === requester);
}

export function requireToSpeakFor(caller: Caller, requester: string, action: string): void {
  requireRole(caller, "user", action);
  if (!speaksFor(caller, requester)) {
    throw new NotAllowed(`That trip is ${requester}'s, and a user may ${action} only their own.`);
  }
}
