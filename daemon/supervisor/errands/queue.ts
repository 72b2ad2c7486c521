import { type Caller, requireToSpeakFor } from "../../core/contract/caller.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import { remedyWith } from "../../core/contract/remedy.ts";
import { consentOf, type Errand, type ErrandIn, isIn, PRECEDENCE } from "../../core/errands/errand.ts";
import { stopIdsOf } from "../../core/errands/steps.ts";
import { sourceProblems } from "../../core/gate/snapshot.ts";
import type { Point, Pose } from "../../core/geometry/geometry.ts";
import type { Reply } from "../../core/messages/replies.ts";
import { journalRefusal, refused } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import { calledToBy } from "./waits.ts";

/** How many trips come before a new one, and where they will leave the robot. */
export interface Outlook {
  ahead: number;
  pose: Pose;
  precedence: number;
}

/** The rules for approved errands that wait their turn. */
export class Queue {
  constructor(private readonly services: Services) {}

  /** In the order that they will be driven. */
  get entries(): ErrandIn<"queued" | "unconfirmed">[] {
    return this.services.errands
      .in("queued", "unconfirmed")
      .sort((a, b) => (b.precedence ?? 0) - (a.precedence ?? 0));
  }

  private get confirmed(): Errand[] {
    return this.entries.filter(({ stage }) => stage.is === "queued");
  }

  outlook({ requester, isUrgent }: Pick<Errand, "requester" | "isUrgent">): Outlook {
    const { errands, situation } = this.services;
    const isCalled = calledToBy(requester, this.services) !== undefined;
    const precedence = PRECEDENCE[isCalled ? "handedOver" : isUrgent ? "urgent" : "usual"];
    const before = this.confirmed.filter((errand) => (errand.precedence ?? 0) >= precedence);
    const ahead = [...(isCalled ? [] : errands.in("active")), ...before];
    const last = ahead.at(-1);
    const leg = last && consentOf(last)?.proposal.legs.at(-1);
    const pose = situation.stagingPose() ?? situation.motion.status().pose;
    return {
      ahead: ahead.length,
      precedence,
      pose: leg ? { ...(leg.points.at(-1) as Point), heading: leg.facingRad ?? 0 } : pose,
    };
  }

  /** Why the requester can have no place in it. */
  refusal(requester: string): Refusal | undefined {
    if (calledToBy(requester, this.services)) return undefined;
    const { entries } = this;
    const { max, max_each } = this.services.situation.site.config.policy.queue;
    const full = (reason: string): Refusal => ({ check: "queue", reason, remedy: "Ask again later." });
    if (entries.length >= max) return full(`the robot is busy, and its queue holds only ${max} trips`);
    const own = entries.filter((errand) => errand.requester === requester && !errand.scheduleId).length;
    return own >= max_each ? full(`${requester} already has ${own} trips in the queue`) : undefined;
  }

  /** What a rule's errand is refused for, since no gate sees it before its turn. */
  disarmed(): Refusal | undefined {
    const { situation } = this.services;
    if (situation.motion.status().state !== "disarmed" || situation.isRecovering) return undefined;
    const remedy = remedyWith(
      "arm",
      "Ask again once it is armed.",
      (command) => `Run ${command}, then ask again.`,
    );
    return { check: "armed", reason: "the robot is disarmed", ...remedy };
  }

  /** After a stop, a new arming or a restart, nothing moves until its requester says that it is still wanted. */
  suspend(errand: Errand, cause: "stopped" | "restarted"): void {
    const { situation, recorder, announcer } = this.services;
    if (!consentOf(errand)) {
      announcer.withdraw(errand, `the robot was ${cause}`);
      return;
    }
    const trip = `the trip to ${situation.labels(stopIdsOf(errand.steps))}`;
    recorder.note(errand.id, { type: "unconfirmed", cause });
    const text = `The robot was ${cause}. Once it is armed, confirm ${trip} if it is still wanted.`;
    announcer.tell(errand, "confirm", text);
  }

  confirm(id: string, caller: Caller): Reply {
    const { situation, recorder, errands } = this.services;
    const errand = errands.get(id);
    if (!isIn(errand, "queued", "unconfirmed")) {
      const remedy = "It has had its turn, or was cancelled.";
      return refused(null, { check: "queue", reason: `no trip "${id}" is in the queue`, remedy });
    }
    requireToSpeakFor(caller, errand.requester, "confirm");
    const { armId } = situation.motion.status();
    if (armId === null) {
      return refused(id, {
        check: "armed",
        reason: "the robot is disarmed",
        remedy: "Confirm once it is armed.",
      });
    }
    if (
      errand.stage.is === "unconfirmed" &&
      !recorder.commit(id, [{ type: "confirmed", by: caller.name, armId }])
    ) {
      return refused(id, journalRefusal(recorder.problem));
    }
    const plan = stopIdsOf(errand.steps);
    return {
      id,
      outcome: "queued",
      decision: "execute",
      plan,
      answer: `Confirmed: to ${situation.labels(plan)}.`,
    };
  }

  /** Drops what has waited too long, and gives the errand whose turn has come. */
  tick(): Errand | undefined {
    const { situation, announcer, errands } = this.services;
    if (situation.isRecovering) return undefined;
    const { expires_s } = situation.site.config.policy.queue;
    for (const errand of this.entries.filter(({ stage }) => situation.nowS() - stage.sinceS > expires_s)) {
      const isConfirmed = errand.stage.is === "queued";
      announcer.withdraw(
        errand,
        isConfirmed ? "its turn did not come in time" : "it was not confirmed in time",
      );
    }
    const [next] = this.confirmed;
    if (situation.isPaused) return undefined;
    // A map that is not ready, a model that is restarting, or a late report, is no reason to refuse the whole queue.
    if (!next || errands.in("active").length > 0 || situation.mapUpdates.current) return undefined;
    return Object.values(sourceProblems(situation.snapshot())).some(Boolean) ? undefined : next;
  }
}
