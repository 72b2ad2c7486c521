import type { Stop } from "../../contract/stop.ts";
import { GUARD_CHECKS, type GuardCheck, type GuardCheckName, remedyFor } from "./guard-checks.ts";
import type { GuardFacts } from "./guard-facts.ts";

export interface Finding {
  name: GuardCheckName;
  verdict: "failed" | "unknown";
}

export type GuardVerdict =
  | { action: "go" }
  | { action: "hold"; detail: string }
  | { action: "stop"; stop: Stop; findings: Finding[]; pose: GuardCheck["pose"] };

/** Judges one tick. A check whose source failed is not run: two checks must not agree on stale data. */
export function guard(facts: GuardFacts, checks: readonly GuardCheck[] = GUARD_CHECKS): GuardVerdict {
  const findings: Finding[] = [];
  let stop: Stop | undefined;
  let hold: string | undefined;
  let pose: GuardCheck["pose"];
  for (const check of checks) {
    const { name, sources } = check;
    if (stop && findings.some((finding) => sources.includes(finding.name))) {
      findings.push({ name, verdict: "unknown" });
      continue;
    }
    const detail = check.problem(facts);
    if (detail === null) continue;
    findings.push({ name, verdict: "failed" });
    pose = check.pose === undefined || pose === "disputed" ? pose : check.pose;
    if (check.effect === "hold") hold = detail;
    else stop ??= { cause: name, detail, ...remedyFor(check, facts) };
  }
  if (stop) return { action: "stop", stop, findings, pose };
  return hold === undefined ? { action: "go" } : { action: "hold", detail: hold };
}
