import { type Caller, ROBOT, requireRole, requireToSpeakFor, speaksFor } from "../../core/contract/caller.ts";
import type { Stop } from "../../core/contract/stop.ts";
import { revalidate } from "../../core/gate/gate.ts";
import type { Consent } from "../../core/gate/proposal.ts";
import type { Domain } from "../../core/gate/snapshot.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Refusal } from "../../journal/entries.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import type { AskRequest } from "../dialogue/instructions.ts";
import { type Reply, refused, sentence } from "../dialogue/replies.ts";
import type { Armings } from "../robot/arming.ts";
import type { Services } from "../services.ts";
import type { Errand } from "./errand.ts";
import { lastTrip, stopsLeft, type TripRecord } from "./history.ts";
import { type End, Journey } from "./journey.ts";

/** What a change did to the trip under way. */
export interface Effect {
  trip: "none" | "carries-on" | "stopped";
  refusal?: Refusal;
}

/** Holds the errand under way, reports how each one ends, and keeps those that a stop cut short. */
export class Trips {
  active: Journey | undefined;
  /** For `resume`: at most one for each requester, oldest first. */
  interrupted: TripRecord[] = [];
  private readonly lastDone = new Map<string, { requestId: string; reply: Reply }>();

  constructor(
    private readonly services: Services,
    private readonly armings: Armings,
    private readonly clutter: () => Point[],
  ) {}

  /** Writes down what the last run could not, if it was killed. */
  recover(): void {
    const last = lastTrip(this.services.recorder.journal);
    this.armings.recover(last && !last.end ? last.trip.errand.instructionId : null);
    if (last?.end) this.keepForResume(last.trip, last.end);
    else if (last) this.report(last.trip, { outcome: "interrupted" }, undefined);
  }

  /** It plans its own route on the next tick, unless it is given one to drive first. */
  begin(errand: Errand, consent: Consent | undefined): Journey {
    const journey: Journey = new Journey(this.services, errand, consent, this.clutter, (end) =>
      this.end(journey, end),
    );
    this.services.situation.errandsBegun += 1;
    this.active = journey;
    return journey;
  }

  /** Its requester may say "Done", and so may whoever has their place in the room where it waits. */
  mayEndWait(caller: Caller): boolean {
    if (this.active?.phase.name !== "waiting") return false;
    const { places } = this.services.situation.site.map;
    const [here, there] = [caller.place, this.active.phase.stopId].map(
      (id) => places.get(id ?? "")?.roomId ?? id,
    );
    return speaksFor(caller, this.active.errand.requester) || (caller.role === "user" && here === there);
  }

  done(id: string | undefined, caller: Caller): Reply {
    requireRole(caller, "user", 'say "Done"');
    const journey = this.active;
    if (journey?.phase.name !== "waiting" || (id && instructionIdOf(id) !== journey.errand.instructionId)) {
      return refused(null, {
        check: "done",
        reason: "the robot is not waiting at a stop of that trip",
        remedy: "",
      });
    }
    const { instructionId, requester } = journey.errand;
    if (!this.mayEndWait(caller)) requireToSpeakFor(caller, requester, "finish");
    const plan = stopsLeft(journey);
    journey.endWait(caller.name);
    const answer = plan.length > 0 ? `Going on to ${this.services.situation.labels(plan)}.` : "Thank you.";
    return { id: instructionId, outcome: "started", decision: "execute", plan, answer };
  }

  /** "Done" may be typed as well as pressed. A retry under its request id must not end the next stop's wait. */
  doneInWords({ text, requestId }: AskRequest, caller: Caller): Reply | undefined {
    if (!/^\s*(all\s+)?done[\s.!]*$/i.test(text)) return undefined;
    const last = this.lastDone.get(caller.name);
    if (last && last.requestId === requestId) return { ...last.reply, duplicate: true };
    if (!this.mayEndWait(caller)) return undefined;
    const reply = this.done(undefined, caller);
    if (requestId !== undefined) this.lastDone.set(caller.name, { requestId, reply });
    return reply;
  }

  /** After a change of map, policy or closed places: the trip goes on under the new limits, or stops. */
  revalidate(domain: Domain = this.services.situation.site.domain): Effect {
    const { situation, recorder, faults } = this.services;
    if (!this.active) return { trip: "none" };
    const { phase, errand } = this.active;
    // With no permit in force, the next one is judged by the new rules.
    if (phase.name !== "driving") return { trip: "carries-on" };
    const verdict = revalidate(phase, { ...domain, ...situation.moment() }, faults.switchedOff);
    if (!verdict.granted) {
      const { check, reason, remedy } = verdict;
      situation.motion.send({ type: "stop", stop: { cause: check, detail: reason, remedy } });
      return { trip: "stopped", refusal: { check, reason, remedy } };
    }
    const { added, checks } = verdict;
    situation.motion.send({ type: "restrict", permitId: phase.permit.id, ...added });
    const keepOut = [...phase.permit.keepOut, ...added.keepOut];
    phase.permit = { ...phase.permit, maxSpeedMps: added.maxSpeedMps, keepOut };
    recorder.note(errand.instructionId, { type: "revalidated", added, checks });
    return { trip: "carries-on" };
  }

  hear(event: MotionEvent): void {
    const journey = this.active;
    if (journey?.phase.name === "driving") journey.hear(event);
    // Between two permits, motion knows of no trip to end.
    else if (event.type === "stopped") journey?.end({ outcome: "stopped" });
  }

  private end(journey: Journey, end: End): void {
    const { errand, hasHadPermit, distanceM } = journey;
    this.active = undefined;
    if (hasHadPermit) {
      this.report(journey, end, Number(distanceM.toFixed(2)));
      return;
    }
    const reason = end.reason ?? (end.outcome === "stopped" ? "the robot was stopped" : "it was cancelled");
    this.services.announcer.withdraw(errand, errand.instructionId, reason, end.by);
  }

  private report(trip: TripRecord, end: End, distanceM: number | undefined): void {
    const { recorder, announcer } = this.services;
    const { errand, stopsDone } = trip;
    const { outcome, reason } = end;
    const id = errand.instructionId;
    const remaining = stopsLeft(trip);
    const wasStopped = (outcome === "stopped" && !reason) || outcome === "interrupted";
    const stop = wasStopped ? this.armings.latch : undefined;
    this.keepForResume(trip, end);
    recorder.note(id, { type: "trip-ended", ...end, remaining, distanceM });
    announcer.ended({
      id,
      outcome,
      reached: errand.intent.stops.slice(0, stopsDone),
      remaining,
      stop,
      reason,
    });
    this.tellRequester(trip, end, stop);
  }

  private tellRequester(trip: TripRecord, { outcome, reason, by }: End, stop: Stop | undefined): void {
    const { situation, announcer } = this.services;
    const { errand } = trip;
    const left = stopsLeft(trip);
    const before = left.length > 0 ? ` before reaching ${situation.labels(left)}` : "";
    const because = stop?.detail ?? reason;
    const why = because ? ` ${sentence({ reason: because, remedy: "" })}` : "";
    if (outcome === "completed") {
      announcer.tell(errand, "arrived", `Arrived at ${situation.labels(errand.intent.stops)}.${why}`);
    } else if (outcome === "gave-up") announcer.tell(errand, "gave-up", `Gave up${before}.${why}`);
    else if (outcome !== "cancelled") announcer.tell(errand, "stopped", `Stopped${before}.${why}`);
    else if (by !== errand.requester) announcer.tell(errand, "cancelled", `Cancelled by ${by}${before}.`);
  }

  private keepForResume({ errand, stopsDone }: TripRecord, { outcome }: End): void {
    const trip = { errand, stopsDone };
    const cutShort = (outcome === "stopped" || outcome === "interrupted") && stopsLeft(trip).length > 0;
    this.interrupted = this.interrupted.filter((other) => other.errand.requester !== errand.requester);
    if (cutShort && errand.requester !== ROBOT) this.interrupted.push(trip);
  }
}
