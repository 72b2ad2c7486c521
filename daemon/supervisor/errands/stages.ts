import { type Caller, requireRole, requireToSpeakFor, speaksFor } from "../../core/contract/caller.ts";
import { operatorStop } from "../../core/contract/stop.ts";
import { remarkOf } from "../../core/risk/remarks.ts";
import { isStopCommand } from "../../core/risk/stop-command.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import type { LidarLink } from "../../lidar/link.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import { type AskRequest, Instructions } from "../dialogue/instructions.ts";
import { cancelledReply, type Ending, type Reply } from "../dialogue/replies.ts";
import { Armings } from "../robot/arming.ts";
import type { Services } from "../services.ts";
import { Approvals } from "./approvals.ts";
import { clutterOf } from "./detours.ts";
import type { Errand } from "./errand.ts";
import type { TripRecord } from "./history.ts";
import { Homing } from "./homing.ts";
import { isConfirmed, Queue } from "./queue.ts";
import { Trips } from "./trips.ts";
import { reconsider } from "./turn.ts";

const CANCELLED = "it was cancelled";

/** The stages that an errand passes through, and what moves it from one to the next or ends it in any. */
export class Stages {
  readonly armings: Armings;
  readonly trips: Trips;
  readonly queue: Queue;
  readonly approvals: Approvals;
  readonly instructions: Instructions;
  private readonly homing: Homing;
  private readonly lastCancel = new Map<string, { requestId: string; reply: Reply }>();

  constructor(
    private readonly services: Services,
    lidar: LidarLink | undefined,
  ) {
    this.armings = new Armings(services, lidar);
    this.trips = new Trips(services, this.armings, () => clutterOf(services.situation, lidar));
    this.queue = new Queue(services, this.trips);
    this.approvals = new Approvals(services, this.trips, this.queue);
    this.instructions = new Instructions(services, this.approvals, (detail, caller) =>
      this.stop(detail, caller),
    );
    this.homing = new Homing(services, this.trips);
    this.trips.recover();
    this.queue.recover();
  }

  /** Whether a trip is under way, or about to be. */
  get isBusy(): boolean {
    return this.trips.active !== undefined || this.queue.entries.some(isConfirmed);
  }

  /** The instructions that wait for an approval or a turn. */
  waitingIds(): string[] {
    return [...this.approvals.pending, ...this.queue.entries].map(({ errand }) => errand.instructionId);
  }

  tick(): void {
    const { situation } = this.services;
    this.trips.active?.tick();
    this.approvals.tick();
    this.instructions.questions.tick();
    const next = this.queue.tick();
    if (next) {
      const turn = reconsider(next, situation.site, situation.motion.status().pose);
      if (turn.next === "drive") this.trips.begin(next.errand, next.consent);
      else void this.instructions.handBack(next, turn);
    }
    this.homing.tick(this.queue.entries.some(isConfirmed) || this.approvals.pending.length > 0);
  }

  hear(event: MotionEvent): void {
    this.armings.hear(event, this.trips.active?.errand.instructionId ?? null);
    this.trips.hear(event);
    if (event.type === "armed") this.homing.armed();
    if (event.type === "armed" || event.type === "stopped") this.queue.suspend();
    if (event.type === "stopped") this.interrupt("the robot was stopped");
  }

  stop(detail: string, caller: Caller): void {
    this.armings.stop(operatorStop(detail), caller);
    this.instructions.questions.dropAll();
  }

  /** Drops everything that has not been approved. */
  interrupt(reason: string): void {
    this.services.situation.interrupt();
    this.instructions.questions.dropAll();
    this.approvals.withdrawAll(reason);
  }

  /** The caller's own trip that a stop cut short, or else the newest that they may take up. */
  resumableBy(caller: Caller): TripRecord | undefined {
    const open = [this.trips.active ?? [], ...this.queue.entries].flat().map(({ errand }) => errand.resumes);
    const records = this.trips.interrupted.filter(
      ({ errand }) => speaksFor(caller, errand.requester) && !open.includes(errand.instructionId),
    );
    return records.find(({ errand }) => errand.requester === caller.name) ?? records.at(-1);
  }

  ending(proposalId: string): Promise<Ending> {
    return this.services.announcer.ending(proposalId, (id) => this.requesterOf(id) !== undefined);
  }

  /** Ends one errand, at whatever stage it is. False if it has ended already. */
  async cancel(proposalId: string, caller: Caller): Promise<boolean> {
    const id = instructionIdOf(proposalId);
    const requester = this.requesterOf(id);
    requireToSpeakFor(caller, requester ?? caller.name, "cancel");
    if (requester === undefined) return false;
    const ending = this.ending(id);
    const [pending, queued] = [this.approvals.find(id), this.queue.find(id)];
    if (pending) this.approvals.withdraw(pending, CANCELLED, caller.name);
    else if (queued) this.queue.remove(queued, CANCELLED, caller.name);
    else this.trips.active?.end({ outcome: "cancelled", by: caller.name });
    await ending;
    return true;
  }

  /** Ends the trip under way, or else the caller's newest in the queue, and drops what they have not approved. */
  async cancelCurrent(caller: Caller): Promise<boolean> {
    requireRole(caller, "user", "cancel");
    const { situation, announcer } = this.services;
    const { questions, readings } = this.instructions;
    const isOwn = ({ errand }: { errand: { requester: string } }): boolean =>
      errand.requester === caller.name;
    const unapproved = this.approvals.pending.filter(isOwn);
    const hadOpen =
      unapproved.length + readings.countFor(caller.name) > 0 || questions.of(caller.name) !== undefined;
    situation.interrupt(caller.name);
    questions.drop(caller.name);
    announcer.changed();
    for (const pending of unapproved) this.approvals.withdraw(pending, CANCELLED, caller.name);

    const { active } = this.trips;
    const mayEndActive = active && speaksFor(caller, active.errand.requester);
    if (hadOpen && !mayEndActive) return true;
    const target = mayEndActive ? active : (this.queue.entries.findLast(isOwn) ?? active);
    return target !== undefined && this.cancel(target.errand.instructionId, caller);
  }

  /** "Cancel" or "never mind". A retry under its request id must not cancel the next thing too. */
  cancelInWords({ text, requestId }: AskRequest, caller: Caller): Promise<Reply> | undefined {
    if (remarkOf(text) !== "cancel" || isStopCommand(text)) return undefined;
    const last = this.lastCancel.get(caller.name);
    if (last && last.requestId === requestId) return Promise.resolve({ ...last.reply, duplicate: true });
    const reply = cancelledReply(this.dropLatestOf(caller.name));
    if (requestId !== undefined) this.lastCancel.set(caller.name, { requestId, reply });
    return Promise.resolve(reply);
  }

  /** Their question, or else their proposal, or else their trip, and never another's. Says what it was. */
  private dropLatestOf(requester: string): string | undefined {
    const { situation, announcer } = this.services;
    const { questions, readings } = this.instructions;
    const isOwn = ({ errand }: { errand: Errand }): boolean => errand.requester === requester;
    situation.interrupt(requester);
    if (questions.of(requester) || readings.countFor(requester) > 0) {
      questions.drop(requester);
      announcer.changed();
      return "your last instruction";
    }
    const pending = this.approvals.pending.findLast(isOwn);
    const active = this.trips.active && isOwn(this.trips.active) ? this.trips.active : undefined;
    const queued = this.queue.entries.findLast(isOwn);
    if (pending) this.approvals.withdraw(pending, CANCELLED, requester);
    else if (active) active.end({ outcome: "cancelled", by: requester });
    else if (queued) this.queue.remove(queued, CANCELLED, requester);
    const dropped = pending ?? active ?? queued;
    return dropped && `the trip to ${situation.labels(dropped.errand.intent.stops)}`;
  }

  /** Undefined once the errand has ended. */
  private requesterOf(id: string): string | undefined {
    const { active } = this.trips;
    const open =
      active?.errand.instructionId === id ? active : (this.queue.find(id) ?? this.approvals.find(id));
    return open?.errand.requester;
  }
}
