import { type Caller, ROBOT, requireToSpeakFor } from "../../core/contract/caller.ts";
import { sourceProblems } from "../../core/gate/snapshot.ts";
import type { Point, Pose } from "../../core/geometry/geometry.ts";
import type { Refusal } from "../../journal/entries.ts";
import { journalRefusal, type Reply, refused } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import { type ApprovedErrand, leftInQueue } from "./history.ts";
import type { Trips } from "./trips.ts";

/** It is unconfirmed while its consent's `armId` is null. */
export interface Queued extends ApprovedErrand {
  sinceS: number;
}

/** How many trips come before a new one, and where they will leave the robot. */
export interface Outlook {
  ahead: number;
  pose: Pose;
}

export function isConfirmed({ consent }: Queued): boolean {
  return consent.armId !== null;
}

/** Approved errands, in the order that they will be driven. */
export class Queue {
  entries: Queued[] = [];

  constructor(
    private readonly services: Services,
    private readonly trips: Trips,
  ) {}

  recover(): void {
    const sinceS = this.services.situation.nowS();
    this.entries = leftInQueue(this.services.recorder.journal).map((entry) => ({ ...entry, sinceS }));
    for (const entry of this.entries) this.askToConfirm(entry, "restarted");
  }

  find(instructionId: string): Queued | undefined {
    return this.entries.find(({ errand }) => errand.instructionId === instructionId);
  }

  outlook(): Outlook {
    const waiting = this.entries.filter(isConfirmed);
    const { active } = this.trips;
    const leg = (waiting.at(-1) ?? active)?.consent?.proposal.legs.at(-1);
    const { pose } = this.services.situation.motion.status();
    return {
      ahead: waiting.length + (active ? 1 : 0),
      pose: leg ? { ...(leg.points.at(-1) as Point), heading: leg.facingRad ?? 0 } : pose,
    };
  }

  /** Why the requester can have no place in it. */
  refusal(requester: string): Refusal | undefined {
    const { max, max_each } = this.services.situation.site.config.policy.queue;
    const full = (reason: string): Refusal => ({ check: "queue", reason, remedy: "Ask again later." });
    if (this.entries.length >= max) return full(`the robot is busy, and its queue holds only ${max} trips`);
    const own = this.entries.filter(({ errand }) => errand.requester === requester).length;
    return own >= max_each ? full(`${requester} already has ${own} trips in the queue`) : undefined;
  }

  /** Gives the refusal, if it cannot be journalled. */
  add(approved: ApprovedErrand): Refusal | undefined {
    const { situation, recorder } = this.services;
    const { approval, proposal } = approved.consent;
    const written = recorder.commit(approved.errand.instructionId, [
      { type: "approval", approval },
      { type: "queued", proposalId: proposal.id, ahead: this.outlook().ahead },
    ]);
    if (!written) return journalRefusal(recorder.problem);
    this.entries.push({ ...approved, sinceS: situation.nowS() });
    return undefined;
  }

  remove(entry: Queued, reason: string, by?: string): void {
    this.entries = this.entries.filter((other) => other !== entry);
    this.services.announcer.withdraw(entry.errand, entry.consent.proposal.id, reason, by);
  }

  /** After a stop or a new arming, nothing moves until its requester says that it is still wanted. */
  suspend(): void {
    for (const entry of this.entries.filter(isConfirmed)) {
      entry.consent = { ...entry.consent, armId: null };
      this.askToConfirm(entry, "stopped");
    }
  }

  confirm(id: string, caller: Caller): Reply {
    const { situation, recorder } = this.services;
    const entry = this.find(id);
    if (!entry) {
      const remedy = "It has had its turn, or was cancelled.";
      return refused(null, { check: "queue", reason: `no trip "${id}" is in the queue`, remedy });
    }
    const { requester, intent } = entry.errand;
    requireToSpeakFor(caller, requester, "confirm");
    const { armId } = situation.motion.status();
    if (armId === null) {
      return refused(id, {
        check: "armed",
        reason: "the robot is disarmed",
        remedy: "Confirm once it is armed.",
      });
    }
    if (!isConfirmed(entry) && !recorder.commit(id, [{ type: "confirmed", by: caller.name }])) {
      return refused(id, journalRefusal(recorder.problem));
    }
    entry.consent = { ...entry.consent, armId };
    const answer = `Confirmed: to ${situation.labels(intent.stops)}.`;
    return { id, outcome: "queued", decision: "execute", plan: intent.stops, answer };
  }

  /** Drops what has waited too long, and gives the entry whose turn has come. */
  tick(): Queued | undefined {
    if (this.entries.length === 0) return undefined;
    const { situation } = this.services;
    const { expires_s } = situation.site.config.policy.queue;
    for (const entry of this.entries.filter(({ sinceS }) => situation.nowS() - sinceS > expires_s)) {
      this.remove(
        entry,
        isConfirmed(entry) ? "its turn did not come in time" : "it was not confirmed in time",
      );
    }
    const next = this.entries.find(isConfirmed);
    const { active } = this.trips;
    if (next && active && this.givesWay()) active.end({ outcome: "cancelled", by: ROBOT });
    // A map that is not ready, a model that is restarting, or a late report, is no reason to refuse the whole queue.
    if (!next || active || situation.mapUpdates.current) return undefined;
    if (Object.values(sourceProblems(situation.snapshot())).some(Boolean)) return undefined;
    this.entries = this.entries.filter((other) => other !== next);
    return next;
  }

  private askToConfirm({ errand }: Queued, event: string): void {
    const { situation, announcer } = this.services;
    const trip = `the trip to ${situation.labels(errand.intent.stops)}`;
    announcer.tell(
      errand,
      "confirm",
      `The robot was ${event}. Once it is armed, confirm ${trip} if it is still wanted.`,
    );
  }

  /** A robot that goes home only because it was idle has something better to do. */
  private givesWay(): boolean {
    const { active } = this.trips;
    const isBraking = active?.phase.name === "driving" && active.phase.brakingFor;
    return active?.errand.requester === ROBOT && !isBraking && this.services.battery.view()?.state !== "low";
  }
}
