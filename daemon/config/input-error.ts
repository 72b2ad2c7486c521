import type { z } from "zod";

/** A bad file, request or command line: the user's to mend. Commands exit with status 2. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MOST_PROBLEMS_SHOWN = 50;

function keyOf(path: readonly PropertyKey[]): string {
  const key = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`)).join("");
  return key.replace(/^\./, "") || "(top level)";
}

function describe(issue: z.core.$ZodIssue): string[] {
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => `${keyOf([...issue.path, key])}: unknown key`);
  }
  const message = issue.message.replace(/^Invalid input: /, "");
  if (issue.code !== "invalid_type") return [`${keyOf(issue.path)}: ${message}`];
  if (issue.input === undefined) return [`${keyOf(issue.path)}: missing`];
  const found = typeof issue.input === "string" ? ` ${JSON.stringify(issue.input.slice(0, 40))}` : "";
  return [`${keyOf(issue.path)}: ${message}${found}`];
}

export function problemsError(source: string, problems: string[]): InputError {
  const lines = problems.slice(0, MOST_PROBLEMS_SHOWN);
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  return new InputError([`${source} is not valid:`, ...lines].join("\n  "));
}

/** Throws one InputError that lists every problem by its key. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw problemsError(source, result.error.issues.flatMap(describe));
}
