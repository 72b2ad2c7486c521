import type { BoardReport, BoardTraits, WheelSpeeds } from "../daemon/core/contract/board.ts";

/**
 * A motor board. No method waits or throws, and a driver keeps no timers: all that it sends is
 * sent from a call, so a wedged tick starves the board and its own time-out takes over.
 */
export interface Driver {
  readonly traits: BoardTraits;
  /** Begins a tick: takes in what the board has said. */
  poll(nowS: number): BoardReport;
  /** Ends a tick. A busy board gets the newest speeds later; they are never queued. */
  drive(wheels: WheelSpeeds, nowS: number): void;
  /** Puts a zero on the wire now, whatever is still unanswered. */
  zero(nowS: number): void;
  /** The wheels have not answered their power as motors do, so what was learnt from them is unsound. */
  forgetMotors(): void;
  close(): Promise<void>;
}
