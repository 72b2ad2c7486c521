import {
  type Caller,
  hasRole,
  ROBOT,
  requireRole,
  requireToSpeakFor,
  speaksFor,
} from "../../core/contract/caller.ts";
import { operatorStop } from "../../core/contract/stop.ts";
import { type Errand, type ErrandIn, isIn } from "../../core/errands/errand.ts";
import { stopIdsOf } from "../../core/errands/steps.ts";
import type { Domain } from "../../core/gate/snapshot.ts";
import type { Effect, Ending, Reply } from "../../core/messages/replies.ts";
import { recordedEnding } from "../../journal/errands.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import type { LidarLink } from "../../lidar/link.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import type { StopMark } from "../../motion/stop-mark.ts";
import { handOverFor } from "../dialogue/context.ts";
import { Instructions } from "../dialogue/instructions.ts";
import { continuedReply } from "../dialogue/replies.ts";
import type { Mapping } from "../mapping/mapping.ts";
import { Armings } from "../robot/arming.ts";
import { Pause } from "../robot/pause.ts";
import { PATIENCE_S, Recovery } from "../robot/recovery.ts";
import type { Services } from "../services.ts";
import { Approvals } from "./approvals.ts";
import { clutterOf } from "./detours.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Homing } from "./homing.ts";
import { Queue } from "./queue.ts";
import { Scheduler } from "./scheduler.ts";
import { reconsider } from "./turn.ts";

const CANCELLED = "it was cancelled";

/** The stages that an errand passes through, and what moves it from one to the next or ends it in any. */
export class Stages {
  readonly armings: Armings;
  readonly dispatcher: Dispatcher;
  readonly queue: Queue;
  readonly approvals: Approvals;
  readonly instructions: Instructions;
  readonly pause: Pause;
  readonly homing: Homing;
  readonly scheduler: Scheduler;
  private readonly recovery: Recovery;

  constructor(
    private readonly services: Services,
    private readonly lidar: LidarLink | undefined,
    stopMark: StopMark | undefined,
    readonly mapping: Mapping,
  ) {
    this.armings = new Armings(services, lidar, stopMark);
    this.recovery = new Recovery(services, this.armings, lidar, () => this.setAside(true));
    this.queue = new Queue(services);
    this.dispatcher = new Dispatcher(services, this.queue, () => clutterOf(services.situation, lidar));
    this.approvals = new Approvals(services, this.dispatcher, this.queue);
    this.pause = new Pause(services, () => {
      this.dispatcher.runner?.halt();
      mapping.halt();
    });
    this.scheduler = new Scheduler(services, this.dispatcher);
    this.instructions = new Instructions(services, this.approvals, this.scheduler, {
      stop: (detail, caller) => this.stop(detail, caller),
      pause: (caller) => this.pause.begin(caller),
    });
    this.homing = new Homing(services, this.dispatcher, this.queue);
    this.recover();
  }

  /** Whether a trip is under way, or about to be. */
  get isBusy(): boolean {
    return this.services.errands.in("active", "queued").length > 0;
  }

  tick(): void {
    const { situation, recorder } = this.services;
    this.recovery.tick();
    this.pause.tick();
    this.dispatcher.runner?.tick();
    situation.blockages.review(situation.nowS(), () => this.lidar?.view());
    this.approvals.tick();
    this.instructions.tick();
    this.scheduler.tick();
    const next = this.queue.tick();
    if (next) {
      const turn = reconsider(
        next,
        situation.site,
        situation.stagingPose() ?? situation.motion.status().pose,
        handOverFor(next, this.services),
      );
      if (turn.next === "drive") {
        recorder.note(next.id, { type: "turn" });
        this.dispatcher.begin(next.id);
      } else void this.instructions.handBack(next, turn);
    }
    this.homing.tick();
  }

  hear(event: MotionEvent): void {
    const { situation } = this.services;
    const armer = event.type === "armed" ? this.armings.armerOf(event.armId) : undefined;
    this.armings.hear(event, this.dispatcher.runner?.id ?? null);
    this.dispatcher.runner?.hear(event);
    this.mapping.hear(event);
    if (event.type === "armed") this.armed(event.armId, armer);
    if (event.type !== "stopped") return;
    this.recovery.consider();
    if (!situation.isRecovering) this.setAside(true);
    this.interrupt("the robot was stopped");
  }

  stop(detail: string, caller: Caller): void {
    this.armings.stop(operatorStop(detail), caller);
    this.dropQuestions("the robot was stopped", caller.name);
  }

  /** After a change of map, policy or closed places. */
  revalidate(domain?: Domain): Effect {
    this.mapping.halt();
    return this.dispatcher.revalidate(domain);
  }

  carryOn(caller: Caller): Reply {
    const { state } = this.services.situation.motion.status();
    return continuedReply(this.pause.end(caller), state === "disarmed");
  }

  dropQuestions(reason: string, by?: string): void {
    for (const errand of this.services.errands.in("asking"))
      this.services.announcer.withdraw(errand, reason, by);
  }

  /** Drops everything that has not been approved. */
  interrupt(reason: string): void {
    const { situation, errands, announcer } = this.services;
    situation.interrupt();
    for (const errand of errands.in("asking", "proposed")) announcer.withdraw(errand, reason);
  }

  /** The caller's own trip that a stop cut short, or else the newest that they may take up. */
  resumableBy(caller: Caller): ErrandIn<"cut-short"> | undefined {
    const open = this.cutShort().filter(({ requester }) => speaksFor(caller, requester));
    return open.findLast(({ requester }) => requester === caller.name) ?? open.at(-1);
  }

  /** Gives up a trip that a stop cut short, with any proposal to go on with it. False if there is none. */
  dismiss(id: string, caller: Caller): boolean {
    const { errands, announcer } = this.services;
    const errand = this.cutShort().find((one) => one.id === instructionIdOf(id));
    requireToSpeakFor(caller, errand?.requester ?? caller.name, "dismiss");
    if (!errand) return false;
    const resuming = errands.in("reading", "proposed").filter(({ resumes }) => resumes === errand.id);
    for (const one of [...resuming, errand]) announcer.withdraw(one, "it was dismissed", caller.name);
    return true;
  }

  async ending(proposalId: string): Promise<Ending> {
    const { errands, recorder, announcer } = this.services;
    const id = instructionIdOf(proposalId);
    const stage = errands.get(id)?.stage;
    if (!stage) return recordedEnding(recorder.journal, id);
    return "ending" in stage ? stage.ending : announcer.ending(id);
  }

  /** Ends one errand that may yet be driven. False if there is none. */
  async cancel(proposalId: string, caller: Caller): Promise<boolean> {
    const errand = this.services.errands.get(instructionIdOf(proposalId));
    const isLive = errand && !("ending" in errand.stage);
    requireToSpeakFor(caller, isLive ? errand.requester : caller.name, "cancel");
    if (!isLive) return false;
    const ending = this.ending(errand.id);
    this.callOff(errand, caller.name);
    await ending;
    return true;
  }

  /** Ends the trip under way, or else the caller's newest in the queue, and drops what they have not approved. */
  async cancelCurrent(caller: Caller): Promise<boolean> {
    requireRole(caller, "user", "cancel");
    if (hasRole(caller, "operator") && this.mapping.endExploring(`${caller.name} cancelled it`)) return true;
    const { situation, errands } = this.services;
    const unapproved = errands.of(caller.name, "asking", "proposed");
    const hadOpen = unapproved.length > 0 || errands.of(caller.name, "reading").length > 0;
    situation.interrupt(caller.name);
    for (const errand of unapproved) this.callOff(errand, caller.name);

    const [active] = errands.in("active");
    const mayEndActive = active && speaksFor(caller, active.requester);
    if (hadOpen && !mayEndActive) return true;
    const target = mayEndActive
      ? active
      : (errands.of(caller.name, "queued", "unconfirmed").at(-1) ?? active);
    return target !== undefined && this.cancel(target.id, caller);
  }

  /** Their question, or else their proposal, or else their trip, and never another's. Says what it was. */
  dropLatestOf(requester: string): string | undefined {
    const { situation, errands } = this.services;
    situation.interrupt(requester);
    if (
      this.mapping.status()?.exploration?.by === requester &&
      this.mapping.endExploring(`${requester} cancelled it`)
    )
      return "the exploration";
    const undecided = errands.of(requester, "reading", "asking");
    for (const errand of errands.of(requester, "asking")) this.callOff(errand, requester);
    if (undecided.length > 0) return "your last instruction";
    const errand =
      errands.of(requester, "proposed").at(-1) ??
      errands.of(requester, "active").at(-1) ??
      errands.of(requester, "queued", "unconfirmed").at(-1);
    if (errand) this.callOff(errand, requester);
    return errand && `the trip to ${situation.labels(stopIdsOf(errand.steps))}`;
  }

  /** Those that nobody has yet taken up again. */
  private cutShort(): ErrandIn<"cut-short">[] {
    const { errands } = this.services;
    const taken = errands.in("active", "queued", "unconfirmed").map(({ resumes }) => resumes);
    return errands.in("cut-short").filter(({ id }) => !taken.includes(id));
  }

  /** The robot's own arming carries its errands on. A person's starts nothing, and ends a pause. */
  private armed(armId: string, by: Caller | undefined): void {
    const { situation, recorder, errands } = this.services;
    const { isRecovering, isPaused } = situation;
    this.recovery.armed();
    this.homing.armed();
    if (by?.name === ROBOT && isRecovering) {
      for (const { id } of errands.in("active", "queued")) recorder.note(id, { type: "recovered", armId });
      return;
    }
    this.setAside(isRecovering || isPaused || !this.dispatcher.runner?.errand.stage.hasSetOff);
    if (by && by.name !== ROBOT) this.pause.end(by);
  }

  /** Nothing moves again until a person says that it is still wanted. */
  private setAside(isActiveToo: boolean): void {
    const { runner } = this.dispatcher;
    // Under a permit, it is motion that ends the trip.
    if (isActiveToo && runner?.phase.name !== "driving") runner?.end({ outcome: "stopped" });
    for (const errand of this.services.errands.in("queued")) this.queue.suspend(errand, "stopped");
  }

  private callOff(errand: Errand, by: string): void {
    if (isIn(errand, "active")) this.dispatcher.runner?.end({ outcome: "cancelled", by });
    else this.services.announcer.withdraw(errand, CANCELLED, by);
  }

  /** Writes down what the last run could not, if it was killed, and keeps its errands if the robot may recover. */
  private recover(): void {
    const { errands, announcer, recorder, situation } = this.services;
    const [last] = recorder.journal.rows({ last: 1 });
    const downS = Math.abs(situation.clock.wallMs() - Date.parse(last?.at ?? "")) / 1000;
    const [[active], waiting] = [errands.in("active"), this.queue.entries];
    this.armings.recover(active?.id ?? null);
    this.recovery.consider();
    const keeps = situation.isRecovering && downS <= PATIENCE_S;
    if (active && keeps) this.dispatcher.begin(active.id);
    else if (active) this.dispatcher.report(errands.in("active")[0] ?? active, { outcome: "interrupted" });
    for (const errand of waiting)
      if (!keeps || errand.stage.is === "unconfirmed") this.queue.suspend(errand, "restarted");
    for (const errand of errands.in("reading", "asking", "proposed"))
      announcer.withdraw(errand, "the daemon was restarted");
  }
}
