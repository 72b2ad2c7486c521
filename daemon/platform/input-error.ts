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
  const message = issue.message
    .replace(/^Invalid input: /, "")
    .replace(/^Invalid discriminator value. E/, "e");
  if (issue.code !== "invalid_type") return [`${keyOf(issue.path)}: ${message}`];
  if (issue.input === undefined) return [`${keyOf(issue.path)}: missing`];
  if (issue.input === null) return [`${keyOf(issue.path)}: has no value; give it one, or remove the key`];
  const found = typeof issue.input === "string" ? ` ${JSON.stringify(issue.input.slice(0, 40))}` : "";
  return [`${keyOf(issue.path)}: ${message}${found}`];
}

export function problemsError(source: string, problems: string[]): InputError {
  const lines = problems.slice(0, MOST_PROBLEMS_SHOWN);
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  return new InputError([`${source} is not valid:`, ...lines].join("\n  "));
}

const PLAIN_NUMBER = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;

const [YES, NO] = [/^(y|yes|on|true)$/i, /^(n|no|off|false)$/i];

interface Meant {
  path: PropertyKey[];
  value: number | boolean;
}

/** Where the schema wants a number or a boolean, and found text that spells one. */
function meantValues(issues: readonly z.core.$ZodIssue[], takesYesNo: boolean): Meant[] {
  return issues.flatMap((issue): Meant[] => {
    const { path, input } = issue;
    if (issue.code === "invalid_union") {
      return meantValues(issue.errors.flat(), takesYesNo).map((meant) => ({
        ...meant,
        path: [...path, ...meant.path],
      }));
    }
    if (typeof input !== "string") return [];
    if (takesYesNo && issue.code === "invalid_type" && issue.expected === "boolean") {
      return YES.test(input) || NO.test(input) ? [{ path, value: YES.test(input) }] : [];
    }
    const wantsNumber =
      (issue.code === "invalid_type" && ["number", "int"].includes(issue.expected)) ||
      (issue.code === "invalid_value" && issue.values.every((value) => typeof value === "number"));
    return wantsNumber && PLAIN_NUMBER.test(input) ? [{ path, value: Number(input) }] : [];
  });
}

function withValues(value: unknown, changes: Meant[]): unknown {
  type Holder = Record<PropertyKey, unknown> | undefined;
  const root = { value: structuredClone(value) };
  for (const change of changes) {
    const keys = ["value", ...change.path];
    const last = keys.pop() as PropertyKey;
    const holder = keys.reduce<Holder>((parent, key) => parent?.[key] as Holder, root);
    if (typeof holder?.[last] === "string") holder[last] = change.value;
  }
  return root.value;
}

/**
 * Takes a number in quotes where the schema wants a number, and with `takesYesNo` the booleans of YAML 1.1 where
 * it wants one of those. Throws one InputError that lists every problem by its key.
 */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: string,
  { takesYesNo = false }: { takesYesNo?: boolean } = {},
): z.output<Schema> {
  let result = schema.safeParse(value, { reportInput: true });
  const meant = meantValues(result.error?.issues ?? [], takesYesNo);
  if (meant.length > 0) result = schema.safeParse(withValues(value, meant), { reportInput: true });
  if (result.success) return result.data;
  throw problemsError(source, result.error.issues.flatMap(describe));
}
