import type { Config } from "../config/config.ts";
import { limitsOf } from "../config/unsafe-limits.ts";
import type { Move } from "../core/contract/moves.ts";
import type { Refusal } from "../core/contract/refusal.ts";
import { refusalOf } from "../core/contract/refusal.ts";
import { remedyOf } from "../core/contract/remedy.ts";
import { operatorStop, stopFor } from "../core/contract/stop.ts";
import { NO_WHEEL_TOTALS, type WheelTotals } from "../core/contract/wheel-totals.ts";
import { GATE } from "../core/gate/gate.ts";
import { type ManoeuvreRequest, manoeuvreLimitMps, type Scene } from "../core/gate/manoeuvres.ts";
import type { Journal } from "../journal/journal.ts";
import { lastLatch } from "../journal/robot-history.ts";
import type { MotionLink } from "../motion/link.ts";
import type { MotionEvent } from "../motion/protocol.ts";
import type { Clock } from "../platform/clock.ts";
import { prepareMap } from "../site/map-file.ts";
import { siteOf } from "../site/site.ts";
import { journalRefusal } from "../supervisor/dialogue/replies.ts";
import { Recorder } from "../supervisor/records/recorder.ts";
import { SUPERVISOR_DIED } from "../supervisor/robot/arming.ts";

const SLOW_MPS = 0.1;

export interface BringUpParts {
  config: Config;
  motion: MotionLink;
  journal: Journal;
  clock: Clock;
  newId(): string;
}

/** What the encoders counted in one move, and what prevented it or cut it short. */
export type MoveOutcome = WheelTotals & { problem?: Refusal };

/** The supervisor's part during bring-up: each move passes the gate and is on disk before motion hears of it. */
export class BringUpController {
  readonly config: Config;
  readonly motion: MotionLink;

  private readonly newId: () => string;
  private readonly recorder: Recorder;
  private permitId: string | null = null;

  constructor({ config, motion, journal, clock, newId }: BringUpParts) {
    this.config = config;
    this.motion = motion;
    this.newId = newId;
    const site = siteOf(config, prepareMap({ rooms: [], objects: [] }));
    const situation = { site, clock, motion, nowS: clock.nowS, dateMs: clock.wallMs, modelId: () => null };
    this.recorder = new Recorder(journal, situation, (problem) => {
      if (this.armed) motion.send({ type: "stop", stop: stopFor(journalRefusal(problem)) });
    });
    this.recorder.noteSite();
    if (lastLatch(journal) === "armed") this.recorder.note(null, { type: "stop", ...SUPERVISOR_DIED });
    motion.subscribe((event) => this.record(event));
  }

  get armed(): boolean {
    return this.motion.status().state !== "disarmed";
  }

  limitMps(move: Move): number {
    return manoeuvreLimitMps(move, this.scene());
  }

  slowMps(move: Move): number {
    const { crawlSpeedMps } = limitsOf(this.config.driver, this.config.robot);
    return Math.min(Math.max(SLOW_MPS, crawlSpeedMps), this.limitMps(move));
  }

  /** Call it only on a person's word. Wherever the robot stands becomes the origin of its odometry. */
  async arm(): Promise<Refusal | undefined> {
    if (!this.recorder.catchUp()) return journalRefusal(this.recorder.problem);
    const armId = this.newId();
    this.motion.send({ type: "arm", armId, pose: { x: 0, y: 0, heading: 0 } });
    const answer = await this.next((event) => "armId" in event && event.armId === armId);
    if (answer.type !== "arm-refused") return undefined;
    return refusalOf({ ...answer, check: "motion" });
  }

  /** Resolves when the wheels are at rest again, or can no longer be seen. */
  async perform(move: Omit<ManoeuvreRequest, "id">): Promise<MoveOutcome> {
    const id = this.newId();
    const verdict = GATE.authoriseManoeuvre({ id, ...move }, this.scene());
    if (!verdict.granted) return this.refuse(id, verdict);
    if (!this.recorder.commit(id, [{ type: "manoeuvre", permit: verdict.permit }])) {
      return { ...NO_WHEEL_TOTALS, problem: journalRefusal(this.recorder.problem) };
    }
    const before = this.totals();
    this.permitId = id;
    this.motion.send({ type: "drive", permit: verdict.permit });
    const end = await this.next(({ type }) => type === "trip-ended" || type === "permit-refused");
    this.permitId = null;
    if (end.type === "permit-refused") return this.refuse(id, { check: "motion", ...end });
    const { stop } = this.motion.status();
    if (!this.isSettled()) await this.next(() => this.isSettled());
    const after = this.totals();
    const travel = { leftM: after.leftM - before.leftM, rightM: after.rightM - before.rightM };
    this.recorder.note(id, { type: "manoeuvre-ended", ...travel });
    const problem = stop ? { check: stop.cause, reason: stop.detail, ...remedyOf(stop) } : undefined;
    return { ...after, ...travel, problem };
  }

  keyHeld(): void {
    if (this.permitId !== null) this.motion.send({ type: "key-held", permitId: this.permitId });
  }

  cancel(): void {
    this.motion.send({ type: "cancel" });
  }

  stop(detail: string): void {
    this.motion.send({ type: "stop", stop: operatorStop(detail) });
  }

  /** Stops the robot. Gives the reason if the journal's last entries could not be written. */
  async close(): Promise<string | undefined> {
    await this.motion.close();
    return this.recorder.catchUp() ? undefined : this.recorder.problem;
  }

  private scene(): Scene {
    const { policy, robot } = this.config;
    return { nowS: this.motion.nowS(), motion: this.motion.status(), policy, robot };
  }

  private totals(): WheelTotals {
    return this.motion.status().bringUp?.totals ?? NO_WHEEL_TOTALS;
  }

  private isSettled(): boolean {
    const { bringUp, stopUnconfirmed, board } = this.motion.status();
    return bringUp?.standing !== false || stopUnconfirmed || !board.ready;
  }

  private refuse(id: string, source: Refusal): MoveOutcome {
    const problem = refusalOf(source);
    this.recorder.note(id, { type: "refusal", ...problem });
    return { ...NO_WHEEL_TOTALS, problem };
  }

  private next(isWanted: (event: MotionEvent) => boolean): Promise<MotionEvent> {
    return new Promise((resolve) => {
      const unsubscribe = this.motion.subscribe((event) => {
        if (!isWanted(event)) return;
        unsubscribe();
        resolve(event);
      });
    });
  }

  private record(event: MotionEvent): void {
    const { recorder, permitId } = this;
    if (event.type === "armed") recorder.note(null, event);
    if (event.type === "stopped")
      recorder.note(permitId, { type: "stop", ...event.stop, checks: event.checks });
    if (event.type === "stop-unconfirmed") recorder.note(permitId, event);
    if (event.type === "hold") recorder.note(permitId, { type: "hold", detail: event.detail });
    if (event.type === "hold-ended") recorder.note(permitId, { type: "hold-ended" });
  }
}
