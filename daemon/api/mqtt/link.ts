import { setTimeout as sleep } from "node:timers/promises";
import { Child, programBeside } from "../../platform/child.ts";
import { monotonicS } from "../../platform/clock.ts";
import type { LogLevel } from "../../platform/log.ts";
import { Outbox } from "./outbox.ts";
import type { LinkEvent, LinkSettings, MqttRequest } from "./protocol.ts";

const RESTART_MS = 5000;
const LAST_WORDS_S = 0.5;

/** The supervisor's end of the MQTT process, which it starts again if it ends. */
export class MqttLink {
  readonly outbox: Outbox = new Outbox((publication) => void this.child?.send(publication));
  private child: Child | undefined;
  private restart: NodeJS.Timeout | undefined;
  private isClosed = false;
  /** Each is logged once, until the broker is next joined. */
  private readonly problems = new Set<string>();

  constructor(
    private readonly settings: LinkSettings,
    private readonly onRequest: (request: MqttRequest, ageS: number) => void,
    private readonly log: (line: string, level: LogLevel) => void,
  ) {
    this.start();
  }

  /** The broker then publishes the last will, as it would after a crash. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.restart);
    const untilS = monotonicS() + LAST_WORDS_S;
    while (this.outbox.isSending && monotonicS() < untilS) await sleep(10);
    this.child?.kill("was shut down");
    await this.child?.ended;
  }

  private start(): void {
    this.child = new Child({
      name: "the MQTT process",
      program: programBeside(import.meta.url, "link-main"),
      args: [JSON.stringify(this.settings)],
      niceness: 5,
      onMessage: (event) => this.hear(event as LinkEvent),
      onEnd: (reason) => {
        this.child = undefined;
        if (this.isClosed) return;
        this.hear({ type: "lost", reason });
        this.restart = setTimeout(() => this.start(), RESTART_MS);
      },
    });
  }

  private hear(event: LinkEvent): void {
    const { outbox } = this;
    const { url, name } = this.settings.config;
    switch (event.type) {
      case "connected":
        this.problems.clear();
        this.log(`Joined the MQTT broker at ${url}, as "${name}".`, "info");
        outbox.connected();
        break;
      case "lost":
        this.warnOnce(`No MQTT broker at ${url}: ${event.reason.replace(/\.$/, "")}. It keeps trying.`);
        outbox.lost();
        break;
      case "published":
        if (event.refusal) this.warnOnce(`The MQTT broker refused ${event.refusal}`);
        outbox.published();
        break;
      case "announced":
        if (!outbox.holds(event.topic)) outbox.retain(event.topic, "");
        break;
      case "request":
        this.onRequest(event, monotonicS() - event.atS);
        break;
      case "ignored":
        this.log(`MQTT: ignored ${event.why}.`, "warning");
        break;
    }
  }

  private warnOnce(line: string): void {
    if (!this.problems.has(line)) this.log(line, "warning");
    this.problems.add(line);
  }
}
