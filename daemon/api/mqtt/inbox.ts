import { isSurelyStop, stopSenseOf } from "../../core/language/stop-command.ts";
import { monotonicS } from "../../platform/clock.ts";
import type { MqttOffer } from "../operations/operation.ts";
import { RateLimit } from "../rate-limit.ts";
import { type LinkEvent, PAUSE_TOPIC, STOP_TOPIC } from "./protocol.ts";

const REQUESTS = { perS: 1, burst: 8 };
const COMPLAINTS = { perS: 1 / 60, burst: 1 };
const HALT_GAP_MS = 50;
const MOST_BYTES = 2000;

/** Thins out what the broker sends, so that no flood reaches the supervisor. It never drops the last halt. */
export class Inbox {
  private readonly requests = new RateLimit(REQUESTS);
  private readonly complaints = new RateLimit(COMPLAINTS);
  /** For each halt that was just passed on: whether another has come since. */
  private readonly recentHalts = new Map<string, boolean>();

  constructor(private readonly pass: (event: LinkEvent) => void) {}

  take({ topic, takes, halts }: MqttOffer, bytes: Buffer, isRetained: boolean): void {
    const payload = takes ? bytes.toString("utf8", 0, MOST_BYTES) : "";
    const sense = takes === "text" ? stopSenseOf(payload) : "none";
    if (halts) this.halt(topic);
    else if (sense === "stop") this.halt(STOP_TOPIC);
    else if (sense === "pause") this.halt(PAUSE_TOPIC);
    else if (isRetained) this.ignore(`a retained request on "${topic}"`);
    else if (takes && bytes.length > MOST_BYTES) this.ignore(`a request of over ${MOST_BYTES} bytes`);
    else if (this.requests.allows(topic, monotonicS())) this.request(topic, payload);
    // Only a reading could have shown that it was a trip.
    else if (sense === "unsure") this.halt(isSurelyStop(payload) ? STOP_TOPIC : PAUSE_TOPIC);
    else this.ignore(`requests on "${topic}", which come more than once a second`);
  }

  private halt(topic: string): void {
    const isRecent = this.recentHalts.has(topic);
    this.recentHalts.set(topic, isRecent);
    if (isRecent) return;
    this.request(topic, "");
    setTimeout(() => {
      const isDue = this.recentHalts.get(topic);
      this.recentHalts.delete(topic);
      if (isDue) this.halt(topic);
    }, HALT_GAP_MS);
  }

  private request(topic: string, payload: string): void {
    this.pass({ type: "request", topic, payload, atS: monotonicS() });
  }

  private ignore(why: string): void {
    if (this.complaints.allows(why, monotonicS())) this.pass({ type: "ignored", why });
  }
}
