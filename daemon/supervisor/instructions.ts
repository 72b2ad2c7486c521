import { z } from "zod";
import { messageOf } from "../config/input-error.ts";
import { operatorStop } from "../core/control/stop.ts";
import type { Assessment, Question } from "../core/risk/assessment.ts";
import { isStopCommand } from "../core/risk/stop-command.ts";
import type { Refusal } from "../journal/entries.ts";
import type { Approvals, Origin } from "./approvals.ts";
import { intentOfAssessment, intentOfProposal } from "./drafting.ts";
import type { TripRecord } from "./history.ts";
import type { Recorder } from "./recorder.ts";
import { failed, journalRefusal, type Reply, refused, stoppedReply } from "./replies.ts";
import type { Situation } from "./situation.ts";

export interface AskRequest {
  text: string;
  /** Approves whatever is proposed for this text, in the state that it was asked in. */
  approve?: boolean;
  /** A request that is sent again under the same id gets the first one's reply. */
  requestId?: string;
}

const QUESTION_LASTS_S = 120;
const MAX_BEING_READ = 4;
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

/** Takes each text to a decision, and holds the question that the last one left open. */
export class Instructions {
  private open: { question: Question; text: string; untilS: number } | undefined;
  private readonly beingRead = new Map<string, { request: AskRequest; reply: Promise<Reply> }>();

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
    private readonly approvals: Approvals,
    private readonly newId: () => string,
  ) {}

  question(): { question: Question; text: string } | undefined {
    return this.open && this.situation.nowS() <= this.open.untilS ? this.open : undefined;
  }

  dropQuestion(): void {
    this.open = undefined;
  }

  /** Gives the number of instructions that were still being read. */
  interrupt(): number {
    this.situation.interruptions += 1;
    this.dropQuestion();
    return this.beingRead.size;
  }

  async ask(request: AskRequest): Promise<Reply> {
    if (isStopCommand(request.text)) return this.halt(null, request.text);
    if (request.text.length > MAX_JOURNALLED_LENGTH) {
      const reason = `a text of ${request.text.length} characters is too long for an instruction`;
      const refusal = { check: "length", reason, remedy: "Keep it under 1,000." };
      this.recorder.note(null, { type: "refusal", ...refusal });
      return refused(null, refusal);
    }
    const repeat = this.repeatOf(request);
    if (repeat) return { ...(await repeat), duplicate: true };
    if (this.beingRead.size >= MAX_BEING_READ) {
      const reason = `${MAX_BEING_READ} instructions are already waiting for the model`;
      return refused(null, { check: "busy", reason, remedy: "Try again in a moment." });
    }
    const id = this.newId();
    const pending = this.carryOut(id, request);
    this.beingRead.set(id, { request, reply: pending });
    const reply = await pending.finally(() => this.beingRead.delete(id));
    if (request.requestId !== undefined && reply.id) this.recorder.note(id, { type: "reply", reply });
    return reply;
  }

  /** Proposes what is left of a trip, from where the robot is now. */
  async resume(trip: TripRecord, approve: boolean): Promise<Reply> {
    const id = this.newId();
    const { text, instructionId: resumes } = trip;
    const start = this.situation.motion.status().pose;
    if (!this.recorder.commit(id, [{ type: "instruction", text, start, resumes }])) {
      return failed(null, journalRefusal(this.recorder.problem));
    }
    const errand = {
      instructionId: id,
      text,
      intent: intentOfProposal(trip.proposal, trip.legsDone),
      revision: 1,
    };
    return this.approvals.propose(errand, this.approvals.here(), approve);
  }

  private repeatOf({ requestId, text }: AskRequest): Reply | Promise<Reply> | undefined {
    if (requestId === undefined) return undefined;
    const earlier = this.recorder.journal.newest("instruction", { requestId });
    if (!earlier?.id) return undefined;
    const refusal = (reason: string): Reply =>
      refused(earlier.id, { check: "request-id", reason, remedy: "Use a new id for a new instruction." });
    if (earlier.text !== text) return refusal(`the request id "${requestId}" was used for another text`);
    const reply = this.recorder.journal.newest("reply", { id: earlier.id })?.reply as Reply | undefined;
    // A failure did nothing, so the retry may go ahead.
    if (reply?.outcome === "failed") return undefined;
    return (
      this.beingRead.get(earlier.id)?.reply ?? reply ?? refusal("this request has already been received")
    );
  }

  private async carryOut(id: string, { text, approve = false, requestId }: AskRequest): Promise<Reply> {
    const origin = this.approvals.here();
    const { x, y } = origin.moment.motion.pose;
    const question = this.question()?.question;
    if (!this.recorder.commit(id, [{ type: "instruction", text, start: { x, y }, question }], requestId)) {
      return failed(null, journalRefusal(this.recorder.problem));
    }
    const assessment = await this.read(text, origin, question);
    if ("check" in assessment) {
      this.recorder.note(id, { type: "refusal", ...assessment });
      return failed(id, assessment);
    }

    const { decision, plan, answer, risk, ms, halt } = assessment;
    const halted = halt ? this.halt(id, text) : undefined;
    if (origin.interruptions === this.situation.interruptions) this.keepQuestion(assessment, origin);
    if (decision === "execute" && !halt) {
      const errand = {
        instructionId: id,
        text,
        intent: intentOfAssessment(assessment),
        revision: 1,
        assessment,
      };
      return { ...(await this.approvals.propose(errand, origin, approve)), risk, ms };
    }

    this.recorder.note(id, {
      type: "proposal",
      text,
      decision,
      plan,
      assessment,
      moment: this.situation.moment(),
    });
    if (halted) return halted;
    const outcome = decision === "clarify" ? "question" : "rejected";
    return { id, outcome, decision, plan: [], answer, risk, ms, options: assessment.question?.options };
  }

  private async read(text: string, origin: Origin, question?: Question): Promise<Assessment | Refusal> {
    const { map, config } = origin.site;
    const { x, y } = origin.moment.motion.pose;
    const request = {
      text,
      places: map.places,
      distances: map.distances,
      start: { x, y },
      settings: config.decision,
      question,
    };
    try {
      const assessment = await this.situation.assessor.assess(request);
      const [issue] = assessmentSchema.safeParse(assessment).error?.issues ?? [];
      if (issue) throw new Error(`the model's answer has a malformed ${issue.path.join(".") || "shape"}`);
      const invented = [...assessment.plan, ...assessment.constraints.avoid].find(
        (id) => !map.places.has(id),
      );
      if (invented !== undefined) throw new Error(`the model named "${invented}", which is not on the map`);
      return assessment;
    } catch (error) {
      return { check: "model", reason: messageOf(error), remedy: "" };
    }
  }

  private keepQuestion({ question, answer }: Assessment, origin: Origin): void {
    const untilS = this.situation.nowS() + QUESTION_LASTS_S;
    const sameMap = origin.site.map.id === this.situation.site.map.id;
    this.open = question && sameMap ? { question, text: answer, untilS } : undefined;
  }

  private halt(id: string | null, text: string): Reply {
    this.situation.motion.send({ type: "stop", stop: operatorStop(`told to stop: "${text.slice(0, 100)}"`) });
    this.interrupt();
    return stoppedReply(id);
  }
}
