// The MQTT process. It alone loads the client and reads the password, and it bears whatever the broker sends.
import { setTimeout as sleep } from "node:timers/promises";
import { connect, type IClientOptions, type MqttClient } from "mqtt";
import { messageOf } from "../../platform/input-error.ts";
import { exitCleanlyIfTerminalIsLost } from "../../platform/lost-terminal.ts";
import { readTextFile } from "../../platform/text-file.ts";
import type { MqttOffer } from "../operations/operation.ts";
import { Inbox } from "./inbox.ts";
import {
  discoveryTopicOf,
  type LinkEvent,
  type LinkSettings,
  type Publication,
  STOP_TOPIC,
  topicOf,
} from "./protocol.ts";

const RETRY_MS = 2000;
/** A silent connection is given up after one and a half of these, which bounds how late a request can be. */
const KEEPALIVE_S = 10;
const MOST_PACKET_BYTES = 64 * 1024;

const { config, offers }: LinkSettings = JSON.parse(process.argv[2] ?? "");
const post = (event: LinkEvent): void => void process.send?.(event, () => {});
const inbox = new Inbox(post);
let publisher: MqttClient | undefined;

/** The files are read at each attempt, so a mended one needs no restart. */
function clientOptions(): IClientOptions {
  const { username, password_file, ca_file } = config;
  return {
    protocolVersion: 5,
    clean: true,
    // Each attempt has new clients, so that nothing old is sent again.
    reconnectPeriod: 0,
    keepalive: KEEPALIVE_S,
    connectTimeout: KEEPALIVE_S * 1000,
    properties: { maximumPacketSize: MOST_PACKET_BYTES },
    will: { topic: topicOf(config, "availability"), payload: "offline", qos: 1, retain: true },
    username,
    password: password_file && readTextFile(password_file).replace(/\n+$/, ""),
    ca: ca_file && readTextFile(ca_file),
    // Its own log, which DEBUG turns on, would show the password.
    log: () => {},
  };
}

async function listen(client: MqttClient, heard: MqttOffer[]): Promise<void> {
  const byTopic = new Map(heard.map((offer) => [topicOf(config, offer.topic), offer]));
  client.on("message", (topic, payload, { retain }) => {
    const offer = byTopic.get(topic);
    if (offer) inbox.take(offer, payload, retain);
    else if (retain) post({ type: "announced", topic });
  });
  await new Promise((connected) => client.once("connect", connected));
  // The broker sends nothing that it has stored, and marks what is being stored, as when a bridge replays.
  await client.subscribeAsync([...byTopic.keys()], { qos: 0, rh: 2, rap: true });
}

function failureOf(client: MqttClient): Promise<never> {
  return new Promise((_, reject) => {
    client.on("error", reject);
    client.on("close", () => reject(new Error("the connection was closed")));
  });
}

/** Returns only by throwing. The stop has a connection of its own, so that it waits behind no flood. */
async function stayConnected(): Promise<never> {
  const open = (id: string): MqttClient => connect(config.url, { ...clientOptions(), clientId: id });
  const [main, stops] = [open(`surefoot-${config.name}`), open(`surefoot.stop-${config.name}`)];
  const isStop = ({ topic }: MqttOffer): boolean => topic === STOP_TOPIC;
  const others = offers.filter((offer) => !isStop(offer));
  const failed = Promise.race([main, stops].map(failureOf));
  try {
    await Promise.race([failed, Promise.all([listen(main, others), listen(stops, offers.filter(isStop))])]);
    // A broker that refuses this only keeps the entities of an earlier run.
    if (config.discovery) main.subscribe(discoveryTopicOf(config, "+", "+"), () => {});
    publisher = main;
    post({ type: "connected" });
    return await failed;
  } finally {
    publisher = undefined;
    // With no farewell, so that the broker publishes the last will.
    for (const client of [main, stops]) client.end(true);
  }
}

exitCleanlyIfTerminalIsLost();
// A terminal signals the whole group, and the supervisor still has the stop to publish.
for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());
process.on("message", ({ topic, payload, retain }: Publication) => {
  const client = publisher;
  client?.publish(topic, payload, { qos: 1, retain }, (error) => {
    if (client === publisher)
      post({ type: "published", ...(error && { refusal: `${topic}: ${error.message}` }) });
  });
});
while (process.connected) {
  // Where a name has several addresses, Node's error has a code and no message.
  await stayConnected().catch((error) => post({ type: "lost", reason: messageOf(error) || error.code }));
  await sleep(RETRY_MS);
}
process.exit();
