import type { MotionEvent, ProcessMessage } from "./protocol.ts";

const MOST_UNSENT = 16;

/** Motion's messages to the supervisor. It never waits, and statuses do not pile up unread. */
export class Outbox {
  private unsent = 0;
  private heldStatus: MotionEvent | null = null;

  post(message: ProcessMessage): void {
    const { heldStatus } = this;
    this.heldStatus = null;
    if (message.type !== "status") {
      if (heldStatus) this.write(heldStatus);
      this.write(message);
    } else if (this.unsent < MOST_UNSENT) {
      this.write(message);
    } else {
      this.heldStatus = message;
    }
  }

  get isEmpty(): boolean {
    return this.unsent === 0;
  }

  private write(message: ProcessMessage): void {
    if (!process.connected) return;
    this.unsent += 1;
    // A failure means that the supervisor is gone, which the "disconnect" event deals with.
    process.send?.(message, undefined, undefined, () => {
      this.unsent -= 1;
    });
  }
}
