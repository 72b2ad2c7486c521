import { appendFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { InputError, messageOf, validate } from "../../platform/input-error.ts";
import type { Answer } from "../methods/method.ts";
import { decisionSchema } from "./cases.ts";

const bindingSchema = z.object({
  method: z.string(),
  model: z.string(),
  cases: z.string(),
  settings: z.string(),
  code: z.string(),
});

/** Everything that an answer depends on. */
export type Binding = z.infer<typeof bindingSchema>;

const answerSchema = z.object({
  id: z.string(),
  decision: decisionSchema,
  plan: z.array(z.string()),
  answer: z.string(),
  ms: z.number().min(0),
  risk: z
    .object({ ambiguity: z.number(), hallucination: z.number(), conflict: z.number(), overall: z.number() })
    .optional(),
  confidence: z.number().optional(),
  evidence: z.unknown().optional(),
});

/** JSON Lines: the binding, then one answer a case, in the cases' order. */
export interface ResultsFile {
  earlier: Answer[];
  append(id: string, answer: Answer): void;
}

function parsedOrText(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

function earlierAnswers(file: string, bytes: Buffer, binding: Binding): Answer[] {
  const [first = "", ...lines] = bytes.toString().split("\n").slice(0, -1);
  const saved = bindingSchema.safeParse(parsedOrText(first)).data;
  if (!saved) throw new InputError(`${file} is not a results file, and is left as it is. Name another.`);
  const changed = bindingSchema.keyof().options.filter((key) => saved[key] !== binding[key]);
  if (changed.length > 0) {
    throw new InputError(
      `${file} holds answers from a run that differs in its ${changed.join(" and ")}. Delete it, or name another.`,
    );
  }
  return lines.map((line, at) => validate(answerSchema, parsedOrText(line), `${file}, line ${at + 2},`));
}

export function openResults(file: string, binding: Binding): ResultsFile {
  const append = (id: string, answer: Answer): void =>
    appendFileSync(file, `${JSON.stringify(answerSchema.parse({ id, ...answer }))}\n`);
  try {
    const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
    if (bytes.length === 0) {
      writeFileSync(file, `${JSON.stringify(binding)}\n`);
      return { earlier: [], append };
    }
    const earlier = earlierAnswers(file, bytes, binding);
    // A run that was killed may have left half a line.
    truncateSync(file, bytes.lastIndexOf("\n") + 1);
    return { earlier, append };
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot use ${file}: ${messageOf(error)}.`);
  }
}
