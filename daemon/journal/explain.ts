import type { CheckVerdicts } from "../core/gate/gate.ts";
import { describeAuthority, summarise } from "./describe.ts";
import { plainTextOf, type Row, rowsOfType } from "./entries.ts";
import type { JournalReader } from "./reader.ts";
import { type ShownRow, showerOf } from "./search.ts";

export interface Explanation {
  id: string | null;
  /** How it ended and why, in a sentence. */
  verdict: string;
  lines: string[];
  /** The same, in words that name no command. */
  plainLines: string[];
  entries: ShownRow[];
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

export function details(row: Row, words: "remedy" | "advice"): string[] {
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
      return [...describeChecks(row.checks ?? {}), row[words] ?? ""];
    case "stop":
      return [
        ...(row.checks ?? []).map(({ name, verdict }) => `Guard check ${name}: ${verdict}`),
        row[words] ?? "",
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
    const approval = rowsOfType(rows, "approval").findLast((row) => row.seq < permit.seq)?.approval;
    const authority = approval ? describeAuthority(approval) : "no recorded approval";
    const [end] = rowsOfType(rows, "trip-ended");
    const ending = stopped ?? (end ? summarise(end) : "no end is recorded");
    return `Authorised: it had ${authority}, and all ${Object.keys(permit.checks).length} checks passed. Then: ${ending}`;
  }
  if (rows[0]?.type === "manoeuvre") return `Authorised as a move in bring-up. Then: ${stopped ?? "no stop"}`;
  const last = rows.findLast(({ type }) =>
    ["refusal", "withdrawn", "dropped", "queued", "proposal"].includes(type),
  );
  if (last?.type === "queued") return "Approved, and waiting in the queue.";
  if (last) return `Not authorised: ${whyNot(last, rows)}`;
  return stopped ? `The robot was ${stopped}` : `No decision is recorded: ${rows.map(summarise).join("; ")}`;
}

function whyNot(last: Row, rows: Row[]): string {
  const decided = rowsOfType(rows, "proposal").at(-1);
  if (last.type === "refusal") return last.reason;
  if (decided?.assessment?.halt) return "it was an order to stop";
  if (decided?.decision === "clarify") return `it needed a question. ${decided.assessment?.answer}`;
  if (decided?.decision === "reject") return `the sentence was refused. ${decided.assessment?.answer}`;
  if (last.type !== "withdrawn" && last.type !== "dropped") return "nobody has approved it";
  return last.by ? `${last.reason} (${last.by})` : last.reason;
}

/** The story of one instruction, by its id or by the `seq` of an entry. With neither, that of the last stop. */
export function explain(
  journal: JournalReader,
  wanted: string | number | undefined,
): Explanation | undefined {
  const filter = typeof wanted === "number" ? { seq: wanted } : { type: "stop", last: 1 };
  const picked = typeof wanted === "string" ? [] : [...journal.rows(filter)];
  const id = typeof wanted === "string" ? instructionIdOf(wanted) : (picked[0]?.id ?? null);
  const entries = id === null ? picked : [...journal.rows({ id })];
  if (entries.length === 0) return undefined;
  const linesIn = (words: "remedy" | "advice"): string[] =>
    entries
      .filter((row) => row.type !== "progress" && row.type !== "reply")
      .flatMap((row) => [
        `${row.at}  ${row.type}: ${words === "advice" && row.type === "notice" ? plainTextOf(row) : summarise(row)}`,
        ...details(row, words)
          .filter(Boolean)
          .map((line) => `    ${line}`),
      ]);
  return {
    id,
    verdict: verdictOn(entries),
    lines: linesIn("remedy"),
    plainLines: linesIn("advice"),
    entries: entries.map(showerOf(journal)),
  };
}
