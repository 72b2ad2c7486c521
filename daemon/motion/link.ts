import type { MotionCommand, MotionEvent, MotionStatus } from "./protocol.ts";

export type MotionListener = (event: MotionEvent) => void;

/** The supervisor's view of motion: a real process, or the same logic on a virtual clock. */
export interface MotionLink {
  /** The clock that permits and inputs are stamped with. */
  nowS(): number;
  /** The newest status. A change of state is in it before its event is heard. */
  status(): MotionStatus;
  /** Never throws, waits or calls a listener. Every `arm` and `drive` is answered by an event. */
  send(command: MotionCommand): void;
  /** Returns the function that unsubscribes. */
  subscribe(listener: MotionListener): () => void;
  /** Stops the robot and releases the port. */
  close(): Promise<void>;
}
