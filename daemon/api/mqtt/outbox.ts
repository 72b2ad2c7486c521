import { monotonicS } from "../../platform/clock.ts";
import type { Publication } from "./protocol.ts";

export const MOST_EVENTS = 32;
/** An older arrival would set off an automation at the wrong time. */
const EVENT_LASTS_S = 60;

/** What waits for the broker: the newest value of each retained topic, and a few events. One is in flight at a time. */
export class Outbox {
  private readonly values = new Map<string, string>();
  private unsent = new Set<string>();
  private events: (Publication & { atS: number })[] = [];
  private link: "down" | "free" | "busy" = "down";

  constructor(
    private readonly send: (publication: Publication) => void,
    private readonly nowS: () => number = monotonicS,
  ) {}

  get isSending(): boolean {
    return this.link === "busy";
  }

  holds(topic: string): boolean {
    return Boolean(this.values.get(topic));
  }

  /** An empty payload removes the topic from the broker. */
  retain(topic: string, payload: string): void {
    if (this.values.get(topic) === payload) return;
    this.values.set(topic, payload);
    this.unsent.add(topic);
    this.sendNext();
  }

  tell(topic: string, payload: string): void {
    this.events = [...this.events, { topic, payload, retain: false, atS: this.nowS() }].slice(-MOST_EVENTS);
    this.sendNext();
  }

  /** A broker that has restarted may have forgotten everything. */
  connected(): void {
    this.unsent = new Set(this.values.keys());
    this.link = "free";
    this.sendNext();
  }

  published(): void {
    if (this.link === "busy") this.link = "free";
    this.sendNext();
  }

  lost(): void {
    this.link = "down";
  }

  private sendNext(): void {
    const next = this.link === "free" && (this.nextValue() ?? this.nextEvent());
    if (!next) return;
    this.link = "busy";
    this.send(next);
  }

  private nextValue(): Publication | undefined {
    const [topic] = this.unsent;
    if (topic === undefined) return undefined;
    const payload = this.values.get(topic) ?? "";
    this.unsent.delete(topic);
    if (!payload) this.values.delete(topic);
    return { topic, payload, retain: true };
  }

  private nextEvent(): Publication | undefined {
    this.events = this.events.filter(({ atS }) => this.nowS() < atS + EVENT_LASTS_S);
    return this.events.shift();
  }
}
