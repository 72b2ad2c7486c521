import { Busy, type Caller, hasRole, LOCAL_OPERATOR, requireRole } from "../../core/contract/caller.ts";
import { type Refusal, refusalOf } from "../../core/contract/refusal.ts";
import type { Assessment } from "../../core/decision/assessment.ts";
import {
  type Errand,
  type ErrandIn,
  type Order,
  orderOf,
  PLAIN_TERMS,
  type Utterance,
} from "../../core/errands/errand.ts";
import { stepsOf, stepsToResume, stopIdsOf } from "../../core/errands/steps.ts";
import type { Pose } from "../../core/geometry/geometry.ts";
import { evidenceSchema } from "../../core/language/evidence.ts";
import { isSurelyStop, stopSenseOf } from "../../core/language/stop-command.ts";
import type { Assessed, Reply } from "../../core/messages/replies.ts";
import { privateRoomsOf } from "../../core/world/places.ts";
import { describePose } from "../../journal/describe.ts";
import { InputError } from "../../platform/input-error.ts";
import { type Approvals, type Approver, INTERRUPTED, type Origin } from "../errands/approvals.ts";
import type { Scheduler } from "../errands/scheduler.ts";
import type { Turn } from "../errands/turn.ts";
import type { Services } from "../services.ts";
import { contextOf, handOverFor } from "./context.ts";
import { answerToReading } from "./enquiries.ts";
import { assessRequestOf, Readings } from "./readings.ts";
import {
  declinedReply,
  failed,
  journalRefusal,
  pausedReply,
  refused,
  sentence,
  stoppedReply,
} from "./replies.ts";

export interface AskRequest {
  text: string;
  /** Approves whatever is proposed for this text, in the state that it was asked in. */
  approve?: boolean;
  /** A request that its caller sends again under the same id gets the first one's reply. */
  requestId?: string;
}

export interface GoRequest {
  goals: ({ place: string } | { pose: Pose })[];
  enter?: boolean;
  approve?: boolean;
}

export interface AnswerRequest {
  /** The question's. */
  id: string;
  option?: string;
  /** True answers a question that has no options. False drops any question. */
  yes?: boolean;
  approve?: boolean;
}

const QUESTION_LASTS_S = 120;

const ERROR_BY_CHECK: Record<string, new (message: string) => Error> = { length: InputError, busy: Busy };

/** The local operator's ids are stored as they are, as every id was in older journals. */
function scopedId(requestId: string, { name }: Caller): string {
  return name === LOCAL_OPERATOR.name ? requestId : JSON.stringify([name, requestId]);
}

function approverFor(caller: Caller, approve: boolean | undefined, otherwise: Approver): Approver {
  if (approve) requireRole(caller, "user", "approve");
  if (caller.role === "agent") return "nobody";
  return approve ? caller : otherwise;
}

/** Takes each text, and each answer to a question, to a decision. */
export class Instructions {
  readonly readings: Readings;
  private readonly replies = new Map<string, Promise<Reply>>();

  constructor(
    private readonly services: Services,
    private readonly approvals: Approvals,
    private readonly scheduler: Scheduler,
    private readonly halts: { stop(detail: string, caller: Caller): void; pause(caller: Caller): void },
  ) {
    this.readings = new Readings(services.situation.assessor);
  }

  /** The question that the requester's last instruction left open. */
  questionOf(requester: string): ErrandIn<"asking"> | undefined {
    return this.services.errands.of(requester, "asking").at(-1);
  }

  tick(): void {
    const { errands, situation, announcer } = this.services;
    for (const errand of errands.in("asking")) {
      if (situation.nowS() > errand.stage.sinceS + QUESTION_LASTS_S)
        announcer.withdraw(errand, "its question was not answered in time");
    }
  }

  async ask({ text, approve, requestId }: AskRequest, caller: Caller): Promise<Reply> {
    const sense = stopSenseOf(text);
    if (sense === "stop" || sense === "pause") return this.halt(null, text, caller);
    const { recorder, newId, situation } = this.services;
    const approver = approverFor(caller, approve, "policy");
    const repeat = requestId !== undefined && this.repeatOf(requestId, text, caller);
    if (repeat) return { ...(await repeat), duplicate: true };
    const refusal = this.readings.refusal(caller.name, text);
    // Only a reading could have shown that it was no stop.
    if (sense === "unsure" && (refusal || situation.modelId() === null)) return this.halt(null, text, caller);
    if (refusal?.check === "length") recorder.note(null, { type: "refusal", ...refusalOf(refusal) });
    if (refusal) return refused(null, refusal);

    const id = newId();
    const storedId = requestId === undefined ? undefined : scopedId(requestId, caller);
    const pending = this.carryOut(id, { text }, caller, approver, storedId);
    this.replies.set(id, pending);
    const reply = await pending.finally(() => this.replies.delete(id));
    if (requestId !== undefined && reply.id) recorder.note(id, { type: "reply", reply });
    return reply;
  }

  async answer({ id, option, yes, approve }: AnswerRequest, caller: Caller): Promise<Reply> {
    const approver = approverFor(caller, approve, "policy");
    const open = this.questionOf(caller.name);
    if (open?.id !== id) {
      const reason = `${caller.name} has no open question "${id}": it was answered, or has lapsed`;
      return refused(null, { check: "question", reason, remedy: "Give the instruction again." });
    }
    const { options } = open.stage.question;
    const picked =
      options.find((candidate) => candidate.id === option) ??
      (yes && options.length === 1 ? options[0] : undefined);
    const isYes = yes === true && options.length === 0;
    if (!picked && !isYes && yes !== false) {
      throw new InputError(
        `The answer must be ${options.map((one) => `"${one.id}"`).join(" or ") || "yes or no"}.`,
      );
    }
    this.services.announcer.withdraw(open, "its question was answered", caller.name);
    if (yes === false) return declinedReply(id);
    const said = {
      text: picked?.label ?? "yes",
      chosen: picked?.id ?? true,
      question: open.stage.question,
    } as const;
    return this.carryOut(this.services.newId(), said, caller, approver);
  }

  /** Reads a text and does nothing about it: no trip, stop, question or entry. */
  async assess(text: string, caller: Caller): Promise<Assessed> {
    const origin = this.approvals.here(caller.name);
    const utterance = {
      text,
      start: origin.moment.motion.pose,
      here: caller.place,
      ...contextOf(caller.name, text, undefined, this.services),
    };
    const read =
      this.readings.refusal(caller.name, text) ?? (await this.read(caller.name, utterance, origin));
    if ("check" in read) throw new (ERROR_BY_CHECK[read.check] ?? Error)(sentence(read));
    const { decision, plan, answer, risk, ms, choices, unchecked, question } = read;
    return { decision, plan, answer, risk, ms, choices, unchecked, options: question?.options };
  }

  /** Proposes a trip to the very places or poses that are given, with no sentence to read. */
  go({ goals, approve, enter }: GoRequest, caller: Caller): Promise<Reply> {
    const { situation } = this.services;
    if (goals.some((goal) => "pose" in goal)) requireRole(caller, "operator", "send the robot to a pose");
    const steps = stepsOf(
      goals.map((goal) =>
        "pose" in goal ? { id: describePose(goal.pose), pose: goal.pose } : { id: goal.place },
      ),
      false,
    );
    const entering = enter && { enter: privateRoomsOf(situation.site.map.places, stopIdsOf(steps)) };
    const text = `Go to ${situation.labels(stopIdsOf(steps))}`;
    return this.proposeUnread(
      { text, requester: caller.name },
      { steps, terms: { ...PLAIN_TERMS, constraints: { ...PLAIN_TERMS.constraints, ...entering } } },
      approve,
      caller,
    );
  }

  /** Proposes what is left of a trip, from where the robot is now. It stays its requester's. */
  resume(cutShort: ErrandIn<"cut-short">, approve: boolean, caller: Caller): Promise<Reply> {
    const { id: resumes, utterance, requester, steps, terms, stage } = cutShort;
    const order = { steps: stepsToResume(steps, stage.step), terms };
    return this.proposeUnread({ text: utterance.text, requester, resumes }, order, approve, caller);
  }

  /** Gives a queued errand back to its requester, since it no longer means what was approved. */
  async handBack(errand: Errand, turn: Exclude<Turn, { next: "drive" }>): Promise<void> {
    const { announcer, recorder, situation } = this.services;
    const { id, requester, route } = errand;
    if (turn.next === "drop") {
      const { question, answer: text } = turn.assessment;
      const asks = question && !this.questionOf(requester) ? { question, text } : undefined;
      return announcer.withdraw(
        errand,
        `at its turn, the instruction no longer had one clear meaning. ${text}`,
        undefined,
        asks,
      );
    }
    recorder.note(id, {
      type: "withdrawn",
      proposalId: route?.id ?? id,
      reason: "it had changed by its turn",
      renewed: true,
    });
    const reply = await this.approvals.propose(
      errand,
      turn.order,
      this.approvals.here(requester),
      "nobody",
      true,
    );
    const stops = situation.labels(stopIdsOf(turn.order.steps));
    if (reply.proposal)
      announcer.tell(
        errand,
        "approve",
        `The trip has changed while it waited. Approve it again to go to ${stops}.`,
      );
    else announcer.tellRefused(errand, reply, `Not going to ${stops}. `);
  }

  private async proposeUnread(
    about: { text: string; requester: string; resumes?: string },
    order: Order,
    approve: boolean | undefined,
    caller: Caller,
  ): Promise<Reply> {
    const { situation, recorder, errands, newId } = this.services;
    // Only a fresh reading can be waived.
    const approver = approverFor(caller, approve, "nobody");
    const id = newId();
    const start = situation.motion.status().pose;
    if (
      !recorder.commit(id, [{ type: "instruction", ...about, start, by: caller.name, open: errands.ids() }])
    )
      return failed(null, journalRefusal(recorder.problem));
    const errand = errands.get(id) as Errand;
    const origin = this.approvals.here(errand.requester);
    const reply = await this.approvals.propose(
      errand,
      order,
      origin,
      approver,
      caller.name !== errand.requester,
    );
    return this.approvals.passOn(reply, errand, caller);
  }

  private repeatOf(requestId: string, text: string, caller: Caller): Reply | Promise<Reply> | undefined {
    const { journal } = this.services.recorder;
    const earlier = journal.newest("instruction", { requestId: scopedId(requestId, caller) });
    if (!earlier?.id) return undefined;
    const refusal = (reason: string): Reply =>
      refused(earlier.id, { check: "request-id", reason, remedy: "Use a new id for a new instruction." });
    if (earlier.text !== text) return refusal(`the request id "${requestId}" was used for another text`);
    const reply = journal.newest("reply", { id: earlier.id })?.reply as Reply | undefined;
    // A failure did nothing, so the retry may go ahead.
    if (reply?.outcome === "failed") return undefined;
    return this.replies.get(earlier.id) ?? reply ?? refusal("this request has already been received");
  }

  private async carryOut(
    id: string,
    said: Pick<Utterance, "text" | "question" | "chosen">,
    caller: Caller,
    approver: Approver,
    requestId?: string,
  ): Promise<Reply> {
    const { situation, recorder, errands, announcer } = this.services;
    const { name: requester, place: here } = caller;
    const { text } = said;
    const origin = this.approvals.here(requester);
    const { x, y } = origin.moment.motion.pose;
    const question = said.question ?? this.questionOf(requester)?.stage.question;
    const context = contextOf(requester, text, question, this.services);
    const utterance = { ...said, question, start: { x, y }, here, ...context };
    if (
      !recorder.commit(
        id,
        [{ type: "instruction", ...utterance, by: requester, open: errands.ids() }],
        requestId,
      )
    ) {
      return failed(null, journalRefusal(recorder.problem));
    }
    const errand = errands.get(id) as Errand;
    const assessment = await this.read(requester, utterance, origin);
    if ("check" in assessment) {
      recorder.note(id, { type: "refusal", ...refusalOf(assessment) });
      if (assessment.check !== "saved-map" && stopSenseOf(text) === "unsure")
        return this.halt(id, text, caller);
      return (assessment.check === "saved-map" ? refused : failed)(id, assessment);
    }

    const { decision, plan, answer, risk, ms, halt } = assessment;
    const acts = halt ? evidenceSchema.safeParse(assessment.evidence).data?.tags?.acts : undefined;
    const halted = halt ? this.halt(id, text, caller, acts?.halt) : undefined;
    const isCurrent = !origin.wasInterrupted() && origin.site.map.id === situation.site.map.id;
    const older = isCurrent && this.questionOf(requester);
    if (older) announcer.withdraw(older, "a newer instruction replaced it", requester);
    const { timing } = assessment;
    const order = decision === "execute" && !halt && this.orderFor(errand, assessment, caller);
    if (order && !timing)
      return { ...(await this.approvals.propose(errand, order, origin, approver)), risk, ms };

    recorder.note(id, { type: "proposal", text, decision, plan, assessment, moment: situation.moment() });
    if (order && timing && isCurrent) return this.scheduler.add(errand, order, timing, caller);
    const asking = errands.get(id);
    if (asking && !isCurrent)
      announcer.withdraw(asking, "a stop, a cancel or a new map came while it was being read");
    if (halted) return halted;
    const answered = answerToReading(assessment, this.services);
    if (answered) return { ...answered, id };
    if (order) return refused(id, INTERRUPTED);
    const outcome = decision === "clarify" ? "question" : "rejected";
    return { id, outcome, decision, plan: [], answer, risk, ms, options: assessment.question?.options };
  }

  private orderFor(errand: Errand, assessment: Assessment, caller: Caller): Order {
    const { urgent } = this.services.situation.site.config.policy.queue;
    const isUrgent = assessment.urgent && urgent !== "nobody" && hasRole(caller, urgent);
    return { ...orderOf(assessment, handOverFor(errand, this.services)), isUrgent };
  }

  /** "Nearest" needs the saved map's tables, but a halt must not wait for them. */
  private async read(requester: string, utterance: Utterance, origin: Origin): Promise<Assessment | Refusal> {
    const { mapUpdates } = this.services.situation;
    const wasReady = !mapUpdates.current;
    const first = await this.readings.read(requester, assessRequestOf(utterance, origin.site));
    if (wasReady || "check" in first || first.halt) return first;
    const noMap = await this.readings.keepingPlace(requester, mapUpdates.ended());
    const { site } = this.approvals.withTables(origin);
    return noMap ?? this.readings.read(requester, assessRequestOf(utterance, site));
  }

  /** Where it is unsure what was meant, it pauses and asks. */
  private halt(id: string | null, text: string, caller: Caller, haltChance?: number): Reply {
    if (!isSurelyStop(text, haltChance)) {
      this.halts.pause(caller);
      return pausedReply(id, stopSenseOf(text) === "pause");
    }
    this.halts.stop(`told to stop: "${text.slice(0, 100)}"`, caller);
    return stoppedReply(id);
  }
}
