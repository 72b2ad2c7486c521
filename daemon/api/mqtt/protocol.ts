// What the supervisor and the MQTT process say to each other.
import type { MqttConfig } from "../../config/mqtt.ts";
import type { MqttOffer } from "../operations/operation.ts";

export interface LinkSettings {
  config: MqttConfig;
  offers: MqttOffer[];
}

export interface Publication {
  topic: string;
  payload: string;
  retain: boolean;
}

/** `topic` is an offer's, with no prefix. */
export interface MqttRequest {
  topic: string;
  payload: string;
}

export type LinkEvent =
  | { type: "connected" }
  | { type: "lost"; reason: string }
  /** The broker has answered the last publication. */
  | { type: "published"; refusal?: string }
  /** The broker holds this discovery topic from an earlier run. */
  | { type: "announced"; topic: string }
  | ({ type: "request"; atS: number } & MqttRequest)
  | { type: "ignored"; why: string };

export const STOP_TOPIC = "stop";
export const PAUSE_TOPIC = "pause";

export function topicOf({ name }: MqttConfig, leaf: string): string {
  return `surefoot/${name}/${leaf}`;
}

export function discoveryTopicOf(config: MqttConfig, platform: string, entity: string): string {
  return `${config.discovery_prefix}/${platform}/surefoot_${config.name}/${entity}/config`;
}
