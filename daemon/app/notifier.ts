import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { z } from "zod";
import type { Status } from "../core/messages/status.ts";
import { messageOf, validate } from "../platform/input-error.ts";
import { log } from "../platform/log.ts";
import { inert } from "../platform/terminal.ts";
import type { Daemon } from "./daemon.ts";

/** So that two may be lost or late before systemd acts. */
const PULSES_PER_WATCHDOG_PERIOD = 3;
const LONGEST_PULSE_GAP_S = 5;
const SEND_TIMEOUT_MS = 10_000;

const environmentSchema = z.object({ WATCHDOG_USEC: z.coerce.number().positive().optional() });

function summaryOf({ state, stop, stopUnconfirmed, board, model }: Status): string {
  if (stopUnconfirmed) return "STOP NOT CONFIRMED: cut the motor power";
  if (!board.ready) return `${state}: ${board.detail}`;
  if (model.state === "failed") return `${state}: ${model.reason}`;
  return stop ? `${state}: ${stop.detail}` : state;
}

/**
 * Tells systemd that the daemon is ready, alive and stopping. It has no timer: it speaks only when
 * the supervisor hears of a newer motion tick, so a wedge in either process starves the watchdog.
 */
export class Notifier {
  private readonly pulseGapS: number;
  private unsubscribe: (() => void) | undefined;
  private sending: Promise<void> | undefined;
  private pulseDueAtS = 0;
  private announced = false;
  private failing = false;

  constructor() {
    const { WATCHDOG_USEC = Infinity } = validate(environmentSchema, process.env, "The environment");
    this.pulseGapS = Math.min(LONGEST_PULSE_GAP_S, WATCHDOG_USEC / 1e6 / PULSES_PER_WATCHDOG_PERIOD);
  }

  follow({ motion, supervisor }: Daemon): void {
    let newestTickS = motion.status().atS;
    this.unsubscribe = motion.subscribe((event) => {
      // A wedged motion still answers messages, but with the time of its last tick.
      if (event.type !== "status" || event.status.atS <= newestTickS) return;
      newestTickS = event.status.atS;
      if (this.sending || newestTickS < this.pulseDueAtS) return;
      const status = supervisor.status();
      if (!status.ready) return;
      this.pulseDueAtS = newestTickS + this.pulseGapS;
      const ready = this.announced ? [] : ["READY=1"];
      this.sending = this.send([...ready, "WATCHDOG=1", `STATUS=${inert(summaryOf(status))}`]);
    });
  }

  async stopping(): Promise<void> {
    this.unsubscribe?.();
    await this.sending;
    await this.send(["STOPPING=1", "STATUS=stopping"]);
  }

  /** Node has no Unix datagram sockets, and a module for them would have to be compiled on the robot. */
  private async send(assignments: string[]): Promise<void> {
    try {
      await promisify(execFile)("systemd-notify", assignments, { timeout: SEND_TIMEOUT_MS });
      this.announced = true;
      this.failing = false;
    } catch (error) {
      if (!this.failing) log(`Cannot notify systemd: ${messageOf(error).trim()}`, "error");
      this.failing = true;
    }
    this.sending = undefined;
  }
}
