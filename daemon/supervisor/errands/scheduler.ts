import { Cron } from "croner";
import { type Caller, hasRole, ROBOT, requireToSpeakFor } from "../../core/contract/caller.ts";
import { type Refusal, refusalOf } from "../../core/contract/refusal.ts";
import type { Timing } from "../../core/contract/timing.ts";
import type { Errand, Order } from "../../core/errands/errand.ts";
import type { Schedule } from "../../core/errands/schedule.ts";
import { placedOn, stopIdsOf } from "../../core/errands/steps.ts";
import { LATEST_MS } from "../../core/errands/unattended.ts";
import { isPermitted } from "../../core/gate/rules.ts";
import type { Reply } from "../../core/messages/replies.ts";
import type { Entry } from "../../journal/entries.ts";
import { momentText } from "../../reader/calendar.ts";
import { journalRefusal, refused } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { beginByRule } from "./standing.ts";
import { stepRemarks } from "./wait-texts.ts";

const MOST = { inAll: 50, each: 10 };
/** So that a phone has a moment to confirm the time before anyone is told. */
const CLOCK_PATIENCE_S = 120;

function nextAfter(timing: Timing, afterMs: number): number | null {
  if ("atMs" in timing) return timing.atMs > afterMs ? timing.atMs : null;
  const times = timing.cron.flatMap(
    (pattern) => new Cron(pattern).nextRun(new Date(afterMs))?.getTime() ?? [],
  );
  return times.length > 0 ? Math.min(...times) : null;
}

/** Keeps the later and repeated trips, and puts each run in the queue when it is due. It never arms the robot. */
export class Scheduler {
  private seenMs = 0;
  private warnAtS: number;

  constructor(
    private readonly services: Services,
    private readonly dispatcher: Dispatcher,
  ) {
    const { situation, recorder } = services;
    situation.schedules = recorder.journal.newest("schedules")?.schedules ?? [];
    this.warnAtS = situation.nowS() + CLOCK_PATIENCE_S;
  }

  /** The errand is the person's yes, which is the approval. */
  add({ id, requester: owner }: Errand, order: Order, timing: Timing, caller: Caller): Reply {
    const { situation, recorder, trustedClock } = this.services;
    const steps = placedOn(situation.site.map.places, order.steps);
    const plan = stopIdsOf(steps);
    // The question was put by a trusted clock, and trust lasts as long as the daemon.
    const nowMs = trustedClock.nowMs() as number;
    const nextAtMs = "atMs" in timing ? timing.atMs : nextAfter(timing, nowMs);
    const schedule = { id, owner, steps, terms: order.terms, timing, nextAtMs };
    const objection = this.objection(schedule, nowMs, caller);
    const change = `to ${plan.join(", ")}, ${timing.text}`;
    if (
      objection ||
      !this.save([...situation.schedules, schedule], change, id, [{ type: "scheduled", by: owner }])
    ) {
      const refusal = objection ?? journalRefusal(recorder.problem);
      recorder.note(id, { type: "refusal", ...refusalOf(refusal) });
      return refused(id, refusal);
    }
    const first = "cron" in timing ? [`The first run is on ${momentText(nextAtMs as number)}.`] : [];
    const answer = [
      `Scheduled: to ${situation.labels(plan)}, ${timing.text}.`,
      ...first,
      ...stepRemarks(steps, situation),
    ];
    return { id, outcome: "scheduled", decision: "execute", plan, answer: answer.join(" ") };
  }

  /** False if there is no such schedule. */
  withdraw(id: string, caller: Caller): boolean {
    const schedule = this.services.situation.schedules.find((one) => one.id === id);
    requireToSpeakFor(caller, schedule?.owner ?? caller.name, "withdraw");
    if (schedule) this.end(schedule, "its schedule was withdrawn", caller.name);
    return schedule !== undefined;
  }

  /** A schedule ends with its owner's token. */
  keepOnlyOf(isKnown: (owner: string) => boolean): void {
    for (const schedule of this.services.situation.schedules.filter(({ owner }) => !isKnown(owner)))
      this.end(schedule, `${schedule.owner} is no longer paired`, ROBOT);
  }

  tick(): void {
    const { situation, trustedClock, recorder } = this.services;
    if (situation.schedules.length === 0 || recorder.problem !== undefined) return;
    const nowMs = trustedClock.nowMs();
    if (nowMs === undefined) {
      this.awaitClock();
      return;
    }
    const hasSteppedBack = nowMs < this.seenMs - LATEST_MS;
    const isFirstLook = this.seenMs === 0;
    this.seenMs = nowMs;
    for (const schedule of situation.schedules) {
      const { nextAtMs, timing, lastAtMs = 0 } = schedule;
      if (nextAtMs === null) {
        if (!this.runOf(schedule)) this.replace(schedule, [], "its only run is over");
      } else if (nowMs >= nextAtMs) this.fallDue(schedule, nextAtMs, nowMs);
      else if (hasSteppedBack || isFirstLook) {
        // A clock that was wrong may have put the next run too far off.
        const soonestMs = nextAfter(timing, Math.max(nowMs, lastAtMs)) ?? nextAtMs;
        if (soonestMs < nextAtMs)
          this.replace(schedule, [{ ...schedule, nextAtMs: soonestMs }], "the clock went back");
      }
    }
  }

  private objection(
    { owner, steps, nextAtMs }: Schedule,
    nowMs: number,
    caller: Caller,
  ): Refusal | undefined {
    const { situation } = this.services;
    const { schedules, site } = situation;
    const no = (reason: string, remedy: string): Refusal => ({ check: "schedule", reason, remedy });
    const forbidden = stopIdsOf(steps).find((id) => !isPermitted([id], site.domain));
    if (!hasRole(caller, "user")) return no("only a person may schedule a trip", "");
    if (forbidden)
      return no(`${situation.labels([forbidden])} is not a place that the policy permits`, "Choose another.");
    if (nextAtMs === null || nowMs > nextAtMs + LATEST_MS) return no("that time has passed", "Give another.");
    const isFull =
      schedules.length >= MOST.inAll || schedules.filter((one) => one.owner === owner).length >= MOST.each;
    return isFull
      ? no(`it keeps only ${MOST.each} schedules each, and ${MOST.inAll} in all`, "Withdraw one first.")
      : undefined;
  }

  private fallDue(schedule: Schedule, dueMs: number, nowMs: number): void {
    const { situation, announcer, battery, unattended } = this.services;
    const { id: scheduleId, owner, steps, terms, timing } = schedule;
    const run = {
      lateMs: nowMs - dueMs,
      isDisarmed: situation.motion.status().state === "disarmed" && !situation.isRecovering,
      isLastRunOpen: this.runOf(schedule) !== undefined,
      batteryProblem: battery.shortage()?.reason,
    };
    const why = unattended.runChecks.map(({ problem }) => problem(run)).find(Boolean);
    // Runs that are long past are passed over, but one that is due just now is kept.
    const nextAtMs = nextAfter(timing, why && run.lateMs > LATEST_MS ? nowMs - LATEST_MS : nowMs);
    const stops = situation.labels(stopIdsOf(steps));
    if (!why) {
      const schedules = this.replaced(schedule, [{ ...schedule, nextAtMs, lastAtMs: dueMs }]);
      const standing = { rule: "schedule", steps, terms, scheduleId, isQueued: true } as const;
      const entry: Entry = { type: "schedules", schedules, change: `a run of ${scheduleId} is due` };
      if (beginByRule(this.services, `Go to ${stops}, as scheduled`, owner, standing, [entry]))
        situation.schedules = schedules;
    } else if (
      this.replace(schedule, nextAtMs === null ? [] : [{ ...schedule, nextAtMs }], `a run was missed: ${why}`)
    ) {
      const isSeveral = (nextAfter(timing, dueMs) ?? Infinity) < (nextAtMs ?? 0);
      const runs = `${isSeveral ? "runs" : "run"} to ${stops} ${isSeveral ? "from" : "on"} ${momentText(dueMs)}`;
      announcer.tell({ id: null, requester: owner }, "missed", `Missed the ${runs}: ${why}.`);
    }
  }

  private awaitClock(): void {
    const { situation, announcer, errands } = this.services;
    // Nothing says how long ago these were due.
    for (const run of errands.in("queued").filter(({ scheduleId }) => scheduleId))
      announcer.withdraw(run, "the robot was restarted, and is not sure of the time");
    if (situation.nowS() < this.warnAtS) return;
    this.warnAtS = Infinity;
    const text =
      "Scheduled trips are waiting, because the robot is not sure of the time. Opening its console confirms it.";
    for (const requester of new Set(situation.schedules.map(({ owner }) => owner)))
      announcer.tell({ id: null, requester }, "missed", text);
    announcer.tell({ id: null, requester: ROBOT }, "help", text);
  }

  private runOf({ id }: Schedule): Errand | undefined {
    return this.services.errands.all().find(({ scheduleId }) => scheduleId === id);
  }

  /** It ends at once, even if the journal cannot take that yet. */
  private end(schedule: Schedule, reason: string, by: string): void {
    const { situation, recorder, announcer } = this.services;
    situation.schedules = this.replaced(schedule, []);
    recorder.note(null, {
      type: "schedules",
      schedules: situation.schedules,
      change: `${schedule.id}: ${reason}`,
      by,
    });
    const run = this.runOf(schedule);
    if (run?.stage.is === "active") this.dispatcher.runner?.end({ outcome: "cancelled", by });
    else if (run) announcer.withdraw(run, reason, by);
    if (by === schedule.owner) return;
    const text = `The trip to ${situation.labels(stopIdsOf(schedule.steps))}, ${schedule.timing.text}, was withdrawn by ${by}.`;
    announcer.tell({ id: null, requester: schedule.owner }, "cancelled", text);
  }

  private replaced(old: Schedule, next: Schedule[]): Schedule[] {
    return this.services.situation.schedules.flatMap((one) => (one.id === old.id ? next : one));
  }

  private replace(old: Schedule, next: Schedule[], change: string): boolean {
    return this.save(this.replaced(old, next), `${old.id}: ${change}`);
  }

  private save(schedules: Schedule[], change: string, id: string | null = null, more: Entry[] = []): boolean {
    const { recorder, situation } = this.services;
    const isSaved = recorder.commit(id, [{ type: "schedules", schedules, change }, ...more]);
    if (isSaved) situation.schedules = schedules;
    return isSaved;
  }
}
