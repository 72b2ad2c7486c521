import type { MqttConfig } from "../../config/mqtt.ts";
import { type Caller, hasRole } from "../../core/contract/caller.ts";
import { type Reply, replySchema } from "../../core/messages/replies.ts";
import type { Notice, Status } from "../../core/messages/status.ts";
import { placeLabel } from "../../core/world/places.ts";
import { monotonicS } from "../../platform/clock.ts";
import { messageOf } from "../../platform/input-error.ts";
import type { LogLevel } from "../../platform/log.ts";
import { packageVersion } from "../../platform/package-root.ts";
import { beginStep } from "../../platform/steps.ts";
import type { Host } from "../host.ts";
import { type MqttOffer, mayCall, type Operation, perform } from "../operations/operation.ts";
import { OPERATIONS } from "../operations/table.ts";
import { discoveryMessages, placeChoices } from "./discovery.ts";
import { MqttLink } from "./link.ts";
import {
  helpNeeded,
  type MqttEvent,
  noticeEvent,
  pauseEvent,
  replyEvent,
  startEvent,
  statusMessage,
  stopEvent,
} from "./messages.ts";
import { type MqttRequest, topicOf } from "./protocol.ts";

const STATUS_GAP_S = 0.5;
/** A request that waited longer for the supervisor may no longer be wanted. */
const REQUEST_LASTS_S = 5;

type Offered = Operation & { mqtt: MqttOffer };

/** The way in from an MQTT broker, and the robot's news for it. */
export class MqttService {
  private readonly caller: Caller;
  private readonly operations: Offered[];
  private readonly link: MqttLink;
  private readonly unsubscribe: () => void;
  private readonly version = packageVersion();
  private choices = new Map<string, string>();
  private announced: string[] = [];
  private shown: Status | undefined;
  private update: NodeJS.Timeout | undefined;
  private nextUpdateAtS = 0;

  constructor(
    private readonly host: Host,
    private readonly config: MqttConfig,
    private readonly log: (line: string, level: LogLevel) => void,
  ) {
    this.caller = { name: "mqtt", role: config.role };
    this.operations = Object.values<Operation>(OPERATIONS).filter(
      (each): each is Offered => each.mqtt !== undefined && mayCall(each, this.caller),
    );
    const offers = this.operations.map(({ mqtt }) => mqtt);
    this.link = new MqttLink({ config, offers }, (request, ageS) => void this.obey(request, ageS), log);
    this.show();
    // After the status, so that nobody takes an earlier run's for the present one.
    this.link.outbox.retain(topicOf(config, "availability"), "online");
    this.unsubscribe = host.supervisor.subscribe((event) => {
      if (event.type === "notice") this.tell(this.eventOf(event.notice));
      else this.showSoon();
    });
  }

  close(): Promise<void> {
    this.unsubscribe();
    this.show();
    return this.link.close();
  }

  private async obey({ topic, payload }: MqttRequest, ageS: number): Promise<void> {
    const { caller, config } = this;
    const called = this.operations.find(({ mqtt }) => mqtt.topic === topic);
    if (!called) return;
    const refuse = (text: string): void => this.tell({ event_type: "refused", text, requester: caller.name });
    const request = this.requestOf(called.mqtt, payload);
    if (!request) return refuse("The map has no such place.");
    if (ageS > REQUEST_LASTS_S && !called.mqtt.halts) return refuse("The request came too late.");
    try {
      const reply = await perform(this.host, called, request, caller);
      const event = called.reply === replySchema && replyEvent(reply as Reply, config.share_words);
      if (event) this.tell({ ...event, requester: caller.name });
    } catch (error) {
      if (called.mqtt.halts) return this.tell({ event_type: "help", text: messageOf(error) });
      this.log(`MQTT: the request on "${topic}" failed: ${messageOf(error)}`, "warning");
      refuse(config.share_words ? messageOf(error) : "The request failed. The daemon's log says why.");
    }
  }

  /** Undefined for a place that is not on the map. */
  private requestOf({ takes }: MqttOffer, payload: string): object | undefined {
    const approve = hasRole(this.caller, "user");
    if (takes === "text") return { text: payload, approve };
    if (takes !== "place") return {};
    const place = this.choices.get(payload) ?? payload;
    return this.host.supervisor.site.map.places.has(place) ? { goals: [{ place }], approve } : undefined;
  }

  private eventOf(notice: Notice): MqttEvent | undefined {
    // A fault's call for help comes from the status, and one is enough.
    if (notice.kind === "help" && helpNeeded(this.host.supervisor.status(this.caller))) return undefined;
    const id = this.latestStopOf(notice);
    const reached = id ? { id, label: placeLabel(this.host.supervisor.site.map.places, id) } : undefined;
    return noticeEvent(notice, reached, this.config.share_words);
  }

  private latestStopOf({ id }: Notice): string | undefined {
    try {
      return id ? this.host.supervisor.journal.newest("arrival", { id })?.stopId : undefined;
    } catch {
      // The news is worth telling even when the journal cannot say where.
      return undefined;
    }
  }

  private tell(event: MqttEvent | undefined): void {
    if (!event) return;
    const payload = JSON.stringify({ ...event, at: new Date().toISOString() });
    this.link.outbox.tell(topicOf(this.config, "event"), payload);
  }

  private showSoon(): void {
    this.update ??= setTimeout(() => this.show(), Math.max(0, this.nextUpdateAtS - monotonicS()) * 1000);
  }

  private show(): void {
    beginStep("the status for MQTT");
    clearTimeout(this.update);
    this.update = undefined;
    this.nextUpdateAtS = monotonicS() + STATUS_GAP_S;
    const { config, shown, host } = this;
    const status = host.supervisor.status(this.caller);
    this.shown = status;
    if (status.mapId !== shown?.mapId || status.configId !== shown.configId) this.announce();
    const message = statusMessage(status, host.supervisor.site.map.document);
    this.link.outbox.retain(topicOf(config, "status"), JSON.stringify(message));
    // What an earlier run left is in the status, and is no news.
    if (!shown) return;
    if (status.trip && status.trip.id !== shown.trip?.id) this.tell(startEvent(status.trip));
    if (status.paused !== shown.paused) this.tell(pauseEvent(status));
    if (status.stop && status.stop !== shown.stop) this.tell(stopEvent(status.stop, config.share_words));
    const help = helpNeeded(status);
    if (help && help !== helpNeeded(shown)) this.tell({ event_type: "help", text: help });
  }

  private announce(): void {
    const { config: mqtt, link } = this;
    const { map, config } = this.host.supervisor.site;
    this.choices = placeChoices(map.places);
    if (!mqtt.discovery) return;
    const offers = this.operations.map((each) => each.mqtt);
    const messages = discoveryMessages({ ...config, mqtt }, offers, [...this.choices.keys()], this.version);
    for (const topic of new Set([...this.announced, ...messages.keys()]))
      link.outbox.retain(topic, messages.get(topic) ?? "");
    this.announced = [...messages.keys()];
  }
}
