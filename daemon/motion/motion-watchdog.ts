import { remedyWith } from "../core/contract/remedy.ts";
import type { MotionListener } from "./link.ts";
import type { MotionCommand, MotionEvent, MotionStatus } from "./protocol.ts";

/** Leaves time to kill motion and zero the board within half a second of its last tick. */
const MOVING_SILENCE_S = 0.35;
const PARKED_SILENCE_S = 2;

/**
 * The supervisor's half of the protocol, with no I/O. It tells when motion has gone quiet, and
 * speaks for a motion that has died, so that no request goes unanswered and no trip unended.
 */
export class MotionWatchdog {
  status: MotionStatus;

  private readonly listeners = new Set<MotionListener>();
  private readonly openArms = new Set<string>();
  private readonly openPermits = new Set<string>();
  private tripId: string | null = null;
  private progressAtS: number;

  constructor(first: MotionStatus, nowS: number) {
    this.status = first;
    this.progressAtS = nowS;
  }

  subscribe(listener: MotionListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  sent(command: MotionCommand): void {
    if (command.type === "arm") this.openArms.add(command.armId);
    if (command.type === "drive") this.openPermits.add(command.permit.id);
  }

  heard(event: MotionEvent, nowS: number): void {
    if (event.type !== "status") {
      // A parked motion is heard from seldom, and no wheel has been driven before this.
      if (event.type === "trip-started") this.progressAtS = nowS;
      this.publish(event);
      return;
    }
    // Only a newer tick is progress: a wedged loop may still answer messages.
    if (event.status.atS > this.status.atS) this.progressAtS = nowS;
    // A restarted motion does not know why the robot last stopped.
    const stop = event.status.state === "disarmed" ? (this.status.stop ?? event.status.stop) : null;
    this.publish({ type: "status", status: { ...event.status, stop } });
  }

  isOverdue(nowS: number): boolean {
    return nowS - this.progressAtS > (this.tripId === null ? PARKED_SILENCE_S : MOVING_SILENCE_S);
  }

  /** Motion is gone. `announced` says that it reported its own stop, or had no need to. */
  lost(detail: string, announced: boolean): void {
    const remedy = remedyWith(
      "arm-at",
      "It restarts by itself.",
      (command) => `It restarts by itself. Then run ${command}.`,
    );
    const stop = { cause: "motion-process", detail, ...remedy };
    const { pose } = this.status;
    const permitId = this.tripId;
    const status: MotionStatus = {
      ...this.status,
      state: "disarmed",
      armId: null,
      stop: announced ? this.status.stop : (this.status.stop ?? stop),
      poseTrusted: false,
      speedMps: 0,
      board: { ready: false, detail },
      trip: null,
    };
    this.publish({ type: "status", status });
    if (!announced) this.publish({ type: "stopped", stop, permitId, pose, checks: [] });
    if (permitId !== null) this.publish({ type: "trip-ended", permitId, outcome: "stopped" });
    this.refuseOpenRequests();
  }

  /** Answers a command that was sent while no motion was running. */
  undelivered(command: MotionCommand): void {
    this.refuseOpenRequests();
    if (command.type !== "stop") return;
    const { pose } = this.status;
    this.publish({ type: "stopped", stop: command.stop, permitId: null, pose, checks: [] });
  }

  private refuseOpenRequests(): void {
    const refusal = { reason: this.status.board.detail, remedy: "Wait a moment and try again." };
    for (const armId of [...this.openArms]) this.publish({ type: "arm-refused", armId, ...refusal });
    for (const permitId of [...this.openPermits]) {
      this.publish({ type: "permit-refused", permitId, ...refusal });
    }
  }

  private publish(event: MotionEvent): void {
    if (event.type === "status") this.status = event.status;
    if (event.type === "armed" || event.type === "arm-refused") this.openArms.delete(event.armId);
    if (event.type === "trip-started" || event.type === "permit-refused") {
      this.openPermits.delete(event.permitId);
    }
    if (event.type === "trip-started") this.tripId = event.permitId;
    if (event.type === "trip-ended") this.tripId = null;
    for (const listener of [...this.listeners]) listener(event);
  }
}
