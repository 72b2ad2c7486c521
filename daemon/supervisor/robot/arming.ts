import { type Caller, hasRole, ROBOT, requireRole } from "../../core/contract/caller.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import { refusalOf } from "../../core/contract/refusal.ts";
import { firstThen, remedyWith } from "../../core/contract/remedy.ts";
import { causesOf, operatorStop, type Stop } from "../../core/contract/stop.ts";
import { distanceM, type Pose } from "../../core/geometry/geometry.ts";
import type { Arming, Candidate } from "../../core/messages/replies.ts";
import { roomAt } from "../../core/world/places.ts";
import { causesSinceArming, lastLatch, lastPose, lastPoseAt } from "../../journal/robot-history.ts";
import type { LidarLink, Located } from "../../lidar/link.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import type { StopMark } from "../../motion/stop-mark.ts";
import { journalRefusal } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";

export const SUPERVISOR_DIED: Stop = {
  cause: "supervisor-process",
  detail: "the daemon ended while the robot was armed: it was killed, it crashed, or the power was cut",
  ...firstThen("Check the robot and the service's log", "arm"),
};

const STOPPED_MEANWHILE: Refusal = {
  check: "interrupted",
  reason: "a stop came while the robot was finding out where it is",
  ...remedyWith("arm", "", () => "Arm it again."),
};

const MAPPING: Refusal = {
  check: "mapping",
  reason: "the robot is armed already, and is making a map",
  remedy: "To place it afresh, stop it first.",
};

const FOUND_ELSEWHERE: Refusal = {
  check: "lidar",
  reason: "the lidar puts the robot far from where it was last known to be",
  remedy: "",
};

/** The journal's last pose may be a second old, and the robot may have coasted on its board's time-out. */
const CONFIRMS_WITHIN_M = 1.5;
const ITSELF: Caller = { name: ROBOT, role: "agent" };

/** Anyone may stop, as often as they like. The same stop is journalled once in this time. */
const SAME_STOP_WITHIN_S = 10;
const MOST_STOPS_AWAITED = 1000;

/** Arms and stops the robot, and keeps the record of who did and why. */
export class Armings {
  /** The first cause since the last arming. Unlike motion's own latch, it outlasts a restart. */
  latch: Stop | undefined;
  /** Of every stop since the last arming, and not only the first. */
  causes = new Set<string>();
  /** What the journal has lost since the last arming. */
  damage: string | undefined;
  /** Where the robot may be, if the last attempt to arm it could not tell. */
  candidates: Candidate[] = [];
  private readonly awaited = new Map<string, { by: Caller; answer(arming: Arming): void }>();
  /** The stops that callers asked for and motion has yet to report, oldest first. */
  private requested: { detail: string; by: string }[] = [];
  private lastRequested: { by: string; detail: string; atS: number } | undefined;

  constructor(
    private readonly services: Services,
    private readonly lidar: LidarLink | undefined,
    private readonly stopMark: StopMark | undefined,
  ) {}

  /** Writes down what the last run could not, if it was killed. */
  recover(openTripId: string | null): void {
    const { recorder } = this.services;
    this.damage = recorder.journal.newest("damage", {
      fromSeq: recorder.journal.newest("armed")?.seq,
    })?.detail;
    const latch = lastLatch(recorder.journal);
    if (latch === "armed") recorder.note(openTripId, { type: "stop", ...SUPERVISOR_DIED });
    this.latch = latch === "armed" ? SUPERVISOR_DIED : latch;
    this.causes = new Set(causesSinceArming(recorder.journal));
  }

  /** The causes that forbid the robot to arm itself. */
  lastingCauses(): string[] {
    if (this.services.situation.motion.status().switchPressed) this.causes.add("switch");
    if (!this.causes.has("operator") && this.stopMark?.isSet()) this.causes.add("operator");
    return [...this.causes].filter((cause) => !this.services.unattended.isPassing(cause));
  }

  /** A user may undo only a person's stop, and only where the policy says so. */
  mayArm(caller: Caller): boolean {
    if (hasRole(caller, "operator")) return true;
    const { site, motion } = this.services.situation;
    const isOffered = site.config.policy.arming.users && this.lidar && site.map.lidarGrid;
    if (!isOffered || caller.role !== "user" || motion.status().state !== "disarmed") return false;
    return this.lastingCauses().join() === "operator";
  }

  armFor(caller: Caller, pose: Pose | undefined): Promise<Arming> {
    if (pose || !this.mayArm(caller)) requireRole(caller, "operator", "arm the robot");
    return this.arm(pose, caller);
  }

  /** The robot's own arming, in a recovery. Gives the refusal, if there is one. */
  async armAgain(): Promise<Refusal | undefined> {
    const arming = await this.arm(undefined, ITSELF);
    return arming.armed ? undefined : arming.refusal;
  }

  /** Who asked for an arming that motion has yet to answer. */
  armerOf(armId: string): Caller | undefined {
    return this.awaited.get(armId)?.by;
  }

  private async arm(pose: Pose | undefined, caller: Caller): Promise<Arming> {
    const { situation, recorder, announcer } = this.services;
    if (!recorder.catchUp()) return { armed: false, refusal: journalRefusal(recorder.problem) };
    const wasInterrupted = situation.watchForInterruption(caller.name);
    if (situation.isMapping) {
      await situation.mapSoFarReady;
      if (wasInterrupted()) return { armed: false, refusal: STOPPED_MEANWHILE };
      if (situation.motion.status().state !== "disarmed") return { armed: false, refusal: MAPPING };
    }
    const canLocate = situation.lidarGrid && situation.motion.status().state !== "moving";
    if (!this.lidar || !canLocate) return this.send(pose, caller);

    const last = this.lastPose();
    const located = await this.locate(this.lidar, pose, last);
    // A stop on motion's own socket may be waiting to be heard of.
    await situation.clock.catchUp();
    if (wasInterrupted()) return { armed: false, refusal: STOPPED_MEANWHILE };
    if (located.found && caller === ITSELF) {
      if (!last || distanceM(last, located.pose) > CONFIRMS_WITHIN_M) this.causes.add("position-jump");
      if (this.lastingCauses().length > 0) return { armed: false, refusal: FOUND_ELSEWHERE };
      // An operator may have armed it meanwhile.
      if (!situation.isRecovering) return { armed: false, refusal: STOPPED_MEANWHILE };
    }
    if (located.found) {
      const arming = await this.send(located.pose, caller);
      return arming.armed ? { ...arming, by: located.by } : arming;
    }
    this.candidates = located.candidates.map((candidate) => ({ ...candidate, room: this.roomAt(candidate) }));
    announcer.changed();
    return { armed: false, refusal: refusalOf({ ...located, check: "lidar" }), candidates: this.candidates };
  }

  stop(stop: Stop, caller: Caller): void {
    const { situation } = this.services;
    situation.motion.send({ type: "stop", stop });
    situation.interrupt();
    this.causes.add(stop.cause);
    if (this.requested.length < MOST_STOPS_AWAITED)
      this.requested.push({ detail: stop.detail, by: caller.name });
  }

  hear(event: MotionEvent, tripId: string | null): void {
    const { recorder } = this.services;
    if (event.type === "armed") {
      const { armId, pose } = event;
      const by = this.armerOf(armId);
      // A stop on motion's own socket came just before the robot's own request to arm, and was heard just after.
      const isOvertaken = by === ITSELF && this.lastingCauses().includes("operator");
      if (isOvertaken) this.stop(operatorStop("a person stopped it as it recovered"), ITSELF);
      else if (by !== ITSELF) this.stopMark?.clear();
      this.causes = new Set(isOvertaken ? ["operator"] : []);
      this.lastRequested = undefined;
      this.latch = undefined;
      this.damage = undefined;
      this.candidates = [];
      this.requested = [];
      recorder.note(null, { type: "armed", armId, pose, by: by?.name });
      // An arming that could not be journalled is already being undone.
      const { problem } = recorder;
      this.answer(
        armId,
        problem ? { armed: false, refusal: journalRefusal(problem) } : { armed: true, pose },
      );
    } else if (event.type === "arm-refused") {
      this.answer(event.armId, { armed: false, refusal: refusalOf({ ...event, check: "motion" }) });
    } else if (event.type === "stopped") {
      for (const cause of causesOf(event.stop, event.checks)) this.causes.add(cause);
      this.noteStop(event, tripId);
    } else if (event.type === "stop-unconfirmed") {
      // A silent board confirms no stop either, but that may pass.
      if (!this.causes.has("board")) this.causes.add("standstill");
      recorder.note(tripId, event);
    }
  }

  private noteStop(
    { stop, pose, checks }: Extract<MotionEvent, { type: "stopped" }>,
    id: string | null,
  ): void {
    const { situation, recorder } = this.services;
    const index = this.requested.findIndex(({ detail }) => detail === stop.detail);
    const by = this.requested.splice(0, index + 1).at(-1)?.by;
    const [last, atS] = [this.lastRequested, situation.nowS()];
    // A stop over HTTP comes both through the supervisor and by motion's own socket, which names nobody.
    const isSame = last && (last.by === by || last.detail === stop.detail);
    if (this.latch && isSame && atS < last.atS + SAME_STOP_WITHIN_S) return;
    this.lastRequested = by === undefined ? undefined : { by, detail: stop.detail, atS };
    this.latch ??= stop;
    recorder.note(id, { type: "stop", ...stop, by, pose, checks });
  }

  private send(pose: Pose | undefined, caller: Caller): Promise<Arming> {
    const armId = this.services.newId();
    return new Promise((answer) => {
      this.awaited.set(armId, { by: caller, answer });
      this.services.situation.motion.send({ type: "arm", armId, pose });
    });
  }

  private answer(armId: string, arming: Arming): void {
    this.awaited.get(armId)?.answer(arming);
    this.awaited.delete(armId);
  }

  private lastPose(): Pose | undefined {
    const { situation, recorder } = this.services;
    const { pose, poseTrusted } = situation.motion.status();
    return poseTrusted ? pose : lastPose(recorder.journal);
  }

  private locate(lidar: LidarLink, at: Pose | undefined, last: Pose | undefined): Located | Promise<Located> {
    const { situation, recorder } = this.services;
    const { home } = situation.site.config.policy;
    return lidar.locate({ at, last, home: home && lastPoseAt(recorder.journal, home.place) });
  }

  private roomAt(pose: Pose): string | undefined {
    const { rooms } = this.services.situation.site.map.document;
    return roomAt(rooms, pose)?.type;
  }
}
