import { type Caller, requireRole, requireToSpeakFor, speaksFor } from "../../core/contract/caller.ts";
import { refusalOf } from "../../core/contract/refusal.ts";
import { stopFor } from "../../core/contract/stop.ts";
import { type Errand, type ErrandIn, stepsLeft } from "../../core/errands/errand.ts";
import { type Step, stopIdsOf } from "../../core/errands/steps.ts";
import type { Domain } from "../../core/gate/snapshot.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Effect, Reply } from "../../core/messages/replies.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import { refused, sentence } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Queue } from "./queue.ts";
import { type End, ErrandRunner } from "./runner.ts";
import { beginByRule } from "./standing.ts";
import { isAt, senderOfLoad } from "./waits.ts";

/** Gives the active errand its runner, and reports how it ends. */
export class Dispatcher {
  runner: ErrandRunner | undefined;

  constructor(
    private readonly services: Services,
    private readonly queue: Queue,
    private readonly clutter: () => Point[],
  ) {}

  /** The errand must be active. It plans its own route on the next tick, unless it is given one to drive first. */
  begin(id: string): ErrandRunner {
    const runner: ErrandRunner = new ErrandRunner(this.services, id, this.clutter, (end) => {
      this.runner = undefined;
      const { errand } = runner;
      const backToId = end.outcome === "gave-up" ? senderOfLoad(errand, end.wasUnanswered) : undefined;
      const back =
        backToId && `, so it is taking the load back to ${this.services.situation.labels([backToId])}`;
      this.report(
        errand,
        back ? { ...end, reason: end.reason + back } : end,
        Number(runner.distanceM.toFixed(2)),
      );
      if (backToId) this.takeBack(errand, backToId);
    });
    this.services.situation.errandsBegun += 1;
    this.runner = runner;
    return runner;
  }

  /** Its requester may say "Done", and so may whoever has their place in the room where it waits. */
  mayEndWait(caller: Caller): boolean {
    const { runner } = this;
    if (!runner?.waiting) return false;
    const { errand, waiting } = runner;
    // Nobody else may send it away from the person who called it.
    const isTheirs = waiting.purpose !== "call" && isAt(caller, waiting.stopId, this.services.situation);
    return speaksFor(caller, errand.requester) || isTheirs;
  }

  done(id: string | undefined, caller: Caller): Reply {
    requireRole(caller, "user", 'say "Done"');
    const { runner } = this;
    if (!runner?.waiting || (id && instructionIdOf(id) !== runner.id)) {
      return refused(null, {
        check: "done",
        reason: "the robot is not waiting at a stop of that trip",
        remedy: "",
      });
    }
    if (!this.mayEndWait(caller)) requireToSpeakFor(caller, runner.errand.requester, "finish");
    const plan = stopIdsOf(stepsLeft(runner.errand));
    runner.endWait(runner.waiting, caller.name);
    const answer = plan.length > 0 ? `Going on to ${this.services.situation.labels(plan)}.` : "Thank you.";
    return { id: runner.id, outcome: "started", decision: "execute", plan, answer };
  }

  /** After a change of map, policy or closed places: the trip goes on under the new limits, or stops. */
  revalidate(domain: Domain = this.services.situation.site.domain): Effect {
    const { situation, recorder, gate } = this.services;
    if (!this.runner) return { trip: "none" };
    const { phase, id } = this.runner;
    // With no permit in force, the next one is judged by the new rules.
    if (phase.name !== "driving") return { trip: "carries-on" };
    const { proposal } = phase;
    const verdict = proposal && gate.revalidate({ ...phase, proposal }, { ...domain, ...situation.moment() });
    // A room is no danger, and a move at the dock is a crawl, so these only need a new permit.
    if (!verdict || (!verdict.granted && verdict.check === "rooms")) {
      this.runner.planAgain();
      return { trip: "carries-on" };
    }
    if (!verdict.granted) {
      situation.motion.send({ type: "stop", stop: stopFor(verdict) });
      return { trip: "stopped", refusal: refusalOf(verdict) };
    }
    const { added, checks } = verdict;
    situation.motion.send({ type: "restrict", permitId: phase.permit.id, ...added });
    const keepOut = [...phase.permit.keepOut, ...added.keepOut];
    phase.permit = { ...phase.permit, maxSpeedMps: added.maxSpeedMps, keepOut };
    recorder.note(id, { type: "revalidated", added, checks });
    return { trip: "carries-on" };
  }

  report(errand: ErrandIn<"active">, end: End, distanceM?: number): void {
    const { recorder, announcer } = this.services;
    const { outcome, reason, by } = end;
    if (errand.stage.hasSetOff) {
      recorder.note(errand.id, {
        type: "trip-ended",
        outcome,
        reason,
        by,
        remaining: stopIdsOf(stepsLeft(errand)),
        distanceM,
      });
      this.tellRequester(errand, end);
    } else if (outcome !== "stopped" && outcome !== "interrupted") {
      announcer.withdraw(errand, reason ?? "it was cancelled", by);
    } else this.queue.suspend(errand, outcome === "stopped" ? "stopped" : "restarted");
  }

  /** Before anything in the queue, since the tray is not free. */
  private takeBack({ requester, terms }: Errand, stopId: string): void {
    const { situation } = this.services;
    const steps: Step[] = [
      { do: "go", goal: { id: stopId } },
      { do: "wait", stopId, purpose: "unload", isNeeded: true },
    ];
    const text = `Take the load back to ${situation.labels([stopId])}`;
    const id = beginByRule(this.services, text, requester, { rule: "return", steps, terms });
    if (id !== undefined) this.begin(id);
  }

  private tellRequester(errand: Errand, { outcome, reason, by }: End): void {
    const { situation, announcer } = this.services;
    const left = stopIdsOf(stepsLeft(errand));
    const before = left.length > 0 ? ` before reaching ${situation.labels(left)}` : "";
    const because = reason ?? errand.stop?.detail;
    const why = because ? ` ${sentence({ reason: because, remedy: "" })}` : "";
    if (outcome === "completed") {
      announcer.tell(errand, "arrived", `Arrived at ${situation.labels(stopIdsOf(errand.steps))}.${why}`);
    } else if (outcome === "gave-up") announcer.tell(errand, "gave-up", `Gave up${before}.${why}`);
    else if (outcome !== "cancelled") announcer.tell(errand, "stopped", `Stopped${before}.${why}`);
    else if (by !== errand.requester) announcer.tell(errand, "cancelled", `Cancelled by ${by}${before}.`);
  }
}
