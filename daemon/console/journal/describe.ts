// A journal row in plain words.

import type { TripOutcome } from "../../core/errands/errand.ts";
import { plainTextOf, type Row } from "../../journal/entries.ts";
import { labelOf } from "../link/site-map.ts";
import { capitalised, sentence } from "../parts/wording.ts";

interface Description {
  title: string;
  detail?: string | undefined;
  tone?: "good" | "caution" | "bad";
}

const OUTCOMES: Record<TripOutcome, string> = {
  completed: "completed",
  cancelled: "cancelled",
  stopped: "stopped",
  interrupted: "interrupted",
  "gave-up": "given up",
};

function by(name: string | undefined): string {
  return name ? ` by ${name}` : "";
}

function decision({ decision, plan, assessment }: Row<"proposal">): Description {
  if (decision === "clarify") return { title: "Question", detail: assessment?.answer, tone: "caution" };
  if (decision === "reject") return { title: "Refused", detail: assessment?.answer, tone: "caution" };
  if (plan.length === 0) return { title: "Understood as an order to stop" };
  return { title: `Proposed: ${plan.map(labelOf).join(", then ")}` };
}

export function describe(row: Row & { summary?: string }): Description {
  switch (row.type) {
    case "instruction":
      return {
        title: `“${row.text}”`,
        detail: `${row.resumes ? "Resumed" : row.chosen ? "Answered" : "Asked"}${by(row.by)}`,
      };
    case "proposal":
      return decision(row);
    case "approval":
      return { title: `Approved${by(row.approval.by === "policy" ? "the policy" : row.approval.name)}` };
    case "refusal":
      return {
        title: "Refused",
        detail: `${sentence(row.reason)} ${row.advice ?? ""}`.trim(),
        tone: "caution",
      };
    case "withdrawn":
      return { title: `Withdrawn${by(row.by)}`, detail: capitalised(row.reason) };
    case "permit":
      return { title: "Set off", detail: `All ${Object.keys(row.checks).length} checks passed` };
    case "arrival":
      return { title: `Arrived at ${labelOf(row.stopId)}`, tone: "good" };
    case "trip-ended": {
      const tone = row.outcome === "completed" ? "good" : "caution";
      const detail = [row.distanceM?.toFixed(1).concat(" m driven"), row.reason].filter(Boolean).join("; ");
      return { title: `Trip ${OUTCOMES[row.outcome]}${by(row.by)}`, detail: capitalised(detail), tone };
    }
    case "hold":
      return { title: "Held up", detail: capitalised(row.detail), tone: "caution" };
    case "stop":
      return { title: `Stopped${by(row.by)}`, detail: capitalised(row.detail), tone: "bad" };
    case "stop-unconfirmed":
      return { title: "Stop not confirmed", detail: capitalised(row.detail), tone: "bad" };
    case "notice":
      return { title: "Notice", detail: `To ${row.to}: ${plainTextOf(row)}` };
    case "armed":
      return { title: `Armed${by(row.by)}`, tone: "good" };
    case "availability":
      return { title: `${row.available ? "Opened" : "Closed"}: ${labelOf(row.placeId)}` };
    default:
      return { title: capitalised(row.type.replaceAll("-", " ")), detail: row.summary };
  }
}
