import type { Caller } from "../../core/contract/caller.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import { refusalOf } from "../../core/contract/refusal.ts";
import { firstThen, remedyWith } from "../../core/contract/remedy.ts";
import type { Stop } from "../../core/contract/stop.ts";
import { encloses, type Pose } from "../../core/geometry/geometry.ts";
import type { Arming, Candidate } from "../../core/messages/replies.ts";
import { lastLatch, lastPose, lastPoseAt } from "../../journal/robot-history.ts";
import type { LidarLink, Located } from "../../lidar/link.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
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

/** Anyone may stop, as often as they like. The same stop is journalled once in this time. */
const SAME_STOP_WITHIN_S = 10;
const MOST_STOPS_AWAITED = 1000;

/** Arms and stops the robot, and keeps the record of who did and why. */
export class Armings {
  /** The first cause since the last arming. Unlike motion's own latch, it outlasts a restart. */
  latch: Stop | undefined;
  /** What the journal has lost since the last arming. */
  damage: string | undefined;
  /** Where the robot may be, if the last attempt to arm it could not tell. */
  candidates: Candidate[] = [];
  private readonly awaited = new Map<string, { by: string; answer(arming: Arming): void }>();
  /** The stops that callers asked for and motion has yet to report, oldest first. */
  private requested: { detail: string; by: string }[] = [];
  private lastRequested: { by: string; detail: string; atS: number } | undefined;

  constructor(
    private readonly services: Services,
    private readonly lidar: LidarLink | undefined,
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
  }

  async arm(pose: Pose | undefined, caller: Caller): Promise<Arming> {
    const { situation, recorder, announcer } = this.services;
    if (!recorder.catchUp()) return { armed: false, refusal: journalRefusal(recorder.problem) };
    const canLocate = situation.site.map.lidarGrid && situation.motion.status().state !== "moving";
    if (!this.lidar || !canLocate) return this.send(pose, caller);

    const wasInterrupted = situation.watchForInterruption(caller.name);
    const located = await this.locate(this.lidar, pose);
    // A stop on motion's own socket may be waiting to be heard of.
    await situation.clock.catchUp();
    if (wasInterrupted()) return { armed: false, refusal: STOPPED_MEANWHILE };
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
    if (this.requested.length < MOST_STOPS_AWAITED)
      this.requested.push({ detail: stop.detail, by: caller.name });
  }

  hear(event: MotionEvent, tripId: string | null): void {
    const { recorder } = this.services;
    if (event.type === "armed") {
      const { armId, pose } = event;
      this.latch = undefined;
      this.damage = undefined;
      this.candidates = [];
      this.requested = [];
      recorder.note(null, { type: "armed", armId, pose, by: this.awaited.get(armId)?.by });
      // An arming that could not be journalled is already being undone.
      const { problem } = recorder;
      this.answer(
        armId,
        problem ? { armed: false, refusal: journalRefusal(problem) } : { armed: true, pose },
      );
    } else if (event.type === "arm-refused") {
      this.answer(event.armId, { armed: false, refusal: refusalOf({ ...event, check: "motion" }) });
    } else if (event.type === "stopped") {
      this.noteStop(event, tripId);
    } else if (event.type === "stop-unconfirmed") {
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
      this.awaited.set(armId, { by: caller.name, answer });
      this.services.situation.motion.send({ type: "arm", armId, pose });
    });
  }

  private answer(armId: string, arming: Arming): void {
    this.awaited.get(armId)?.answer(arming);
    this.awaited.delete(armId);
  }

  private locate(lidar: LidarLink, at: Pose | undefined): Located | Promise<Located> {
    const { situation, recorder } = this.services;
    const { pose, poseTrusted } = situation.motion.status();
    const { home } = situation.site.config.policy;
    return lidar.locate({
      at,
      last: poseTrusted ? pose : lastPose(recorder.journal),
      home: home && lastPoseAt(recorder.journal, home.place),
    });
  }

  private roomAt(pose: Pose): string | undefined {
    const { rooms } = this.services.situation.site.map.document;
    return rooms.find(({ outline }) => outline && encloses(outline, pose))?.type;
  }
}
