import type { CheckVerdicts } from "../core/gate/gate.ts";
import { type Row, rowsOfType } from "./entries.ts";
import type { JournalReader } from "./reader.ts";
import { summarise } from "./summary.ts";

export interface Explanation {
  id: string | null;
  /** How it ended and why, in a sentence. */
  verdict: string;
  lines: string[];
  entries: Row[];
}

/** A renewed proposal is "ID.2", and belongs to the instruction ID. */
export function instructionIdOf(proposalId: string): string {
  return proposalId.replace(/\.\d+$/, "");
}

function describeChecks(checks: CheckVerdicts): string[] {
  return (["failed", "unknown", "passed"] as const).flatMap((verdict) => {
    const names = Object.entries(checks).flatMap(([name, given]) => (given === verdict ? name : []));
    return names.length > 0 ? `Checks ${verdict}: ${names.join(", ")}` : [];
  });
}

function details(row: Row): string[] {
  const inForce = `In force: map ${row.mapId}, config ${row.configId}, model ${row.modelId ?? "none"}`;
  switch (row.type) {
    case "proposal": {
      if (!row.assessment) return [inForce];
      const { risk, confidence, choices, unchecked } = row.assessment;
      const scores = Object.entries({ ...risk, confidence }).map(
        ([name, score]) => `${name} ${score.toFixed(2)}`,
      );
      return [
        `Scores: ${scores.join(", ")}`,
        ...choices.map((choice) => `Chosen: ${choice}`),
        ...unchecked.map((part) => `Unchecked: ${part}`),
        inForce,
      ];
    }
    case "permit":
    case "revalidated":
      return [...describeChecks(row.checks), inForce];
    case "refusal":
      return [...describeChecks(row.checks ?? {}), row.remedy];
    case "stop":
      return [
        ...(row.checks ?? []).map(({ name, verdict }) => `Guard check ${name}: ${verdict}`),
        row.remedy,
      ];
    default:
      return [];
  }
}

function verdictOn(rows: Row[]): string {
  const [stop] = rowsOfType(rows, "stop");
  const [permit] = rowsOfType(rows, "permit");
  const stopped = stop && `stopped (${stop.cause}): ${stop.detail}`;
  if (permit) {
    const approval = rowsOfType(rows, "approval").at(-1)?.approval;
    const authority =
      approval?.by === "policy" ? "the policy waived the approval" : "an operator approved it";
    const ending = stopped ?? rowsOfType(rows, "trip-ended")[0]?.outcome ?? "no end is recorded";
    return `Authorised: ${authority}, and all ${Object.keys(permit.checks).length} checks passed. Then: ${ending}`;
  }
  if (rows[0]?.type === "manoeuvre") return `Authorised as a move in bring-up. Then: ${stopped ?? "no stop"}`;
  const last = rows.findLast((row) => ["refusal", "withdrawn", "proposal"].includes(row.type));
  if (!last) return stopped ? `The robot was ${stopped}` : "No decision is recorded.";
  return `Not authorised. Last ${last.type}: ${summarise(last)}`;
}

/** The story of one instruction, or of the last stop if no id is given. */
export function explain(journal: JournalReader, wantedId: string | undefined): Explanation | undefined {
  const stop = wantedId === undefined ? journal.newest("stop") : undefined;
  const id = wantedId === undefined ? (stop?.id ?? null) : instructionIdOf(wantedId);
  const entries = id === null ? [stop ?? []].flat() : [...journal.rows({ id })];
  if (entries.length === 0) return undefined;
  const lines = entries
    .filter((row) => row.type !== "progress" && row.type !== "reply")
    .flatMap((row) => [
      `${row.at}  ${row.type}: ${summarise(row)}`,
      ...details(row).map((line) => `    ${line}`),
    ]);
  return { id, verdict: verdictOn(entries), lines, entries };
}
