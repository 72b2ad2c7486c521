import { z } from "zod";
import type { Refusal } from "../../core/contract/refusal.ts";
import type { Assessment } from "../../core/decision/assessment.ts";
import type { Utterance } from "../../core/errands/errand.ts";
import { messageOf } from "../../platform/input-error.ts";
import type { Assessor, AssessRequest } from "../../reader/assessor.ts";
import { reassess } from "../../reader/reassess.ts";
import type { Site } from "../../site/site.ts";

const MOST_EACH = 4;
/** Past this many in all, each caller has one text read at a time, so a flood delays others but little. */
const CROWDED = 8;
const MOST_IN_ALL = 64;
/** The reader refuses far shorter texts, and says why. This only bounds what reaches the journal. */
const MAX_JOURNALLED_LENGTH = 10_000;

const scoreSchema = z.number().nonnegative();

/** The parts of an assessment that the supervisor acts on. */
const assessmentSchema = z
  .object({
    decision: z.enum(["execute", "clarify", "reject"]),
    plan: z.array(z.string()),
    answer: z.string(),
    risk: z.object({
      ambiguity: scoreSchema,
      hallucination: scoreSchema,
      conflict: scoreSchema,
      overall: scoreSchema,
    }),
    confidence: scoreSchema,
    choices: z.array(z.string()),
    unchecked: z.array(z.string()),
    constraints: z.object({ slow: z.boolean(), avoid: z.array(z.string()) }),
    halt: z.boolean(),
  })
  .refine(({ decision, plan, halt }) => halt || decision !== "execute" || plan.length > 0, {
    path: ["plan"],
  });

export function assessRequestOf(utterance: Utterance, { map, config }: Site): AssessRequest {
  const { text, start, here, question, chosen, earlier, people, nowMs } = utterance;
  return {
    text,
    start,
    here,
    question,
    chosen,
    earlier,
    people,
    nowMs,
    rounds: config.policy.rounds,
    places: map.places,
    distances: map.distances,
    settings: config.decision,
    tray: config.robot.tray,
    order: config.planner.order,
    home: config.policy.home?.place,
  };
}

/** Shares the model among callers, and trusts nothing that it returns. */
export class Readings {
  /** One name for each text that is being read. */
  private readonly readers: string[] = [];

  constructor(private readonly assessor: Assessor) {}

  private countFor(requester: string): number {
    return this.readers.filter((name) => name === requester).length;
  }

  /** Why the text cannot be taken now. */
  refusal(requester: string, text: string): Refusal | undefined {
    if (text.length > MAX_JOURNALLED_LENGTH) {
      const reason = `a text of ${text.length} characters is too long for an instruction`;
      return { check: "length", reason, remedy: "Keep it under 1,000." };
    }
    const inAll = this.readers.length;
    if (inAll < MOST_IN_ALL && this.countFor(requester) < (inAll < CROWDED ? MOST_EACH : 1)) return undefined;
    const reason = `${inAll} instructions are already waiting for the model`;
    return { check: "busy", reason, remedy: "Try again in a moment." };
  }

  /** A text that waits for something else still counts as being read. */
  async keepingPlace<Result>(requester: string, wait: Promise<Result>): Promise<Result> {
    this.readers.push(requester);
    try {
      return await wait;
    } finally {
      this.readers.splice(this.readers.indexOf(requester), 1);
    }
  }

  read(requester: string, request: AssessRequest): Promise<Assessment | Refusal> {
    return this.keepingPlace(requester, this.assess(request));
  }

  private async assess(request: AssessRequest): Promise<Assessment | Refusal> {
    try {
      const assessment = request.chosen
        ? reassess(request, { guesses: [] })
        : await this.assessor.assess(request);
      const [issue] = assessmentSchema.safeParse(assessment).error?.issues ?? [];
      if (issue) throw new Error(`the model's answer has a malformed ${issue.path.join(".") || "shape"}`);
      const invented = [...assessment.plan, ...assessment.constraints.avoid].find(
        (id) => !request.places.has(id),
      );
      if (invented !== undefined) throw new Error(`the model named "${invented}", which is not on the map`);
      return assessment;
    } catch (error) {
      return { check: "model", reason: messageOf(error), remedy: "" };
    }
  }
}
