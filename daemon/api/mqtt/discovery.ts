// The robot as one device in Home Assistant: https://www.home-assistant.io/integrations/mqtt/#mqtt-discovery
import type { Config } from "../../config/config.ts";
import type { MqttConfig } from "../../config/mqtt.ts";
import { statusSchema } from "../../core/messages/status.ts";
import { type Places, placeLabel } from "../../core/world/places.ts";
import type { MqttOffer } from "../operations/operation.ts";
import { EVENT_TYPES } from "./messages.ts";
import { discoveryTopicOf, topicOf } from "./protocol.ts";

const MOST_CHOICES = 200;

type Entity = [platform: string, key: string, fields: object];

/** The ids of the places to pick from, by labels that no two share. A large map offers only its rooms. */
export function placeChoices(places: Places): Map<string, string> {
  const offered = [...places.values()]
    .filter(({ isRoom, position }) => position && (isRoom || places.size <= MOST_CHOICES))
    .slice(0, MOST_CHOICES)
    .map(({ id }) => ({ id, label: placeLabel(places, id) }));
  const isShared = (label: string): boolean => offered.filter((other) => other.label === label).length > 1;
  return new Map(offered.map(({ id, label }) => [isShared(label) ? `${label} [${id}]` : label, id]));
}

function entitiesOf(mqtt: MqttConfig, hasBattery: boolean, offers: MqttOffer[], choices: string[]): Entity[] {
  // Home Assistant reads the text "None", which a null also renders as, as unknown.
  const showing = (expression: string): object => ({
    state_topic: topicOf(mqtt, "status"),
    value_template: `{{ ${expression} }}`,
  });
  const sensor = (key: string, name: string, more = {}): Entity => [
    "sensor",
    key,
    { name, ...showing(`value_json.${key}`), ...more },
  ];
  const control = ({ topic, label, takes }: MqttOffer): Entity[] => {
    const fields = { name: label, command_topic: topicOf(mqtt, topic) };
    if (takes !== "place") return [[takes === "text" ? "text" : "button", topic, fields]];
    // It shows no choice, so that the same place can be picked twice.
    return choices.length > 0 ? [["select", topic, { ...fields, options: choices, ...showing("None") }]] : [];
  };
  const charge = { device_class: "battery", unit_of_measurement: "%", state_class: "measurement" };
  const flag = (key: string): object => showing(`'ON' if value_json.${key} else 'OFF'`);
  return [
    sensor("state", "State", { device_class: "enum", options: statusSchema.shape.state.options }),
    sensor("room", "Room"),
    sensor("destination", "Destination"),
    sensor("queue", "Queue", { state_class: "measurement" }),
    sensor("stop_cause", "Stop cause"),
    ...(hasBattery ? [sensor("battery_percent", "Battery", charge)] : []),
    ["binary_sensor", "paused", { name: "Paused", ...flag("paused") }],
    ["binary_sensor", "help", { name: "Needs help", device_class: "problem", ...flag("help") }],
    ["event", "event", { name: "Event", state_topic: topicOf(mqtt, "event"), event_types: EVENT_TYPES }],
    ...offers.flatMap(control),
  ];
}

/** The payload of each discovery topic. */
export function discoveryMessages(
  { mqtt, policy }: Pick<Config, "policy"> & { mqtt: MqttConfig },
  offers: MqttOffer[],
  choices: string[],
  version: string,
): Map<string, string> {
  const deviceId = `surefoot_${mqtt.name}`;
  const shared = {
    availability_topic: topicOf(mqtt, "availability"),
    device: { identifiers: [deviceId], name: mqtt.name, model: "Surefoot", sw_version: version },
    origin: { name: "Surefoot", sw_version: version },
  };
  return new Map(
    entitiesOf(mqtt, policy.battery !== undefined, offers, choices).map(([platform, key, fields]) => [
      discoveryTopicOf(mqtt, platform, key),
      JSON.stringify({ ...fields, unique_id: `${deviceId}.${key}`, ...shared }),
    ]),
  );
}
