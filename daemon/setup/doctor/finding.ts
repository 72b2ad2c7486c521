/** A warning needs attention but does not stop the robot. "skipped" means that nothing was checked. */
export type Result =
  | { verdict: "ok" | "skipped"; detail: string }
  | { verdict: "warning" | "failed"; detail: string; fix: string };

export type Finding = { check: string } & Result;

export function ok(detail: string): Result {
  return { verdict: "ok", detail };
}

export function skipped(detail: string): Result {
  return { verdict: "skipped", detail };
}

export function warning(detail: string, fix: string): Result {
  return { verdict: "warning", detail, fix };
}

export function failed(detail: string, fix: string): Result {
  return { verdict: "failed", detail, fix };
}
