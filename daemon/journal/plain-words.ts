// An entry as the console shows it.
import { z } from "zod";
import type { TripOutcome } from "../core/errands/errand.ts";
import { summarise } from "./describe.ts";
import { plainTextOf, type Row } from "./entries.ts";

export const shownSchema = z.object({
  title: z.string(),
  detail: z.string().optional(),
  tone: z.enum(["good", "caution", "bad"]).optional(),
});

export type Shown = z.infer<typeof shownSchema>;
type LabelOf = (placeId: string) => string;

const OUTCOMES: Record<TripOutcome, string> = {
  completed: "completed",
  cancelled: "cancelled",
  stopped: "stopped",
  interrupted: "interrupted",
  "gave-up": "given up",
};

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function by(name: string | undefined): string {
  return name ? ` by ${name}` : "";
}

function decision({ decision, plan, assessment }: Row<"proposal">, labelOf: LabelOf): Shown {
  if (decision === "clarify") return { title: "Question", detail: assessment?.answer, tone: "caution" };
  if (decision === "reject") return { title: "Refused", detail: assessment?.answer, tone: "caution" };
  if (plan.length === 0) return { title: "Understood as an order to stop" };
  return { title: `Proposed: ${plan.map(labelOf).join(", then ")}` };
}

export function plainWordsOf(row: Row, labelOf: LabelOf): Shown {
  switch (row.type) {
    case "instruction":
      return {
        title: `“${row.text}”`,
        detail: `${row.resumes ? "Resumed" : row.chosen ? "Answered" : "Asked"}${by(row.by)}`,
      };
    case "proposal":
      return decision(row, labelOf);
    case "approval":
      if (row.approval.by === "earlier") return { title: "Covered by its earlier approval" };
      return { title: `Approved${by(row.approval.by === "operator" ? row.approval.name : "the policy")}` };
    case "refusal":
      return {
        title: "Refused",
        detail: `${capitalised(row.reason).replace(/\.?$/, ".")} ${row.advice ?? ""}`.trim(),
        tone: "caution",
      };
    case "withdrawn":
      return { title: `Withdrawn${by(row.by)}`, detail: capitalised(row.reason) };
    case "permit":
      return {
        title: `Set off to ${row.permit.legs.map(({ stopId }) => labelOf(stopId)).join(", then ")}`,
        detail: `All ${Object.keys(row.checks).length} checks passed`,
      };
    case "waiting":
      return { title: `Waiting at ${labelOf(row.stopId)}` };
    case "wait-ended":
      return {
        title: row.by ? `Done${by(row.by)}` : "Nobody said Done",
        detail: `At ${labelOf(row.stopId)}`,
      };
    case "reloaded": {
      const title = row.changed.includes("map") ? "Map saved" : "Reloaded";
      const others = row.changed
        .filter((part) => part !== "map" || !row.edits)
        .map((part) => `changed the ${part}`);
      return {
        title: title + by(row.by),
        detail: capitalised([...(row.edits ?? []), ...others].join("; ") || "nothing had changed"),
      };
    }
    case "damage":
    case "unreadable":
      return { title: "The journal was damaged", detail: capitalised(summarise(row)), tone: "bad" };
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
      return { title: capitalised(row.type.replaceAll("-", " ")), detail: summarise(row) };
  }
}
