import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { connectAsync } from "mqtt";
import { scratchFolder } from "./built-daemon.ts";
import { eventually } from "./motion-process-rig.ts";

export const LOGIN = { username: "robot", password: "pässword with spaces 8c1f" };

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Writes a self-signed NAME.crt for loopback, and its key. */
export function writeCertificate(folder: string, name: string): string {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=broker";
  const more = `-addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt`;
  execFileSync("openssl", `${request} ${more}`.split(" "), { cwd: folder, stdio: "pipe" });
  return join(folder, `${name}.crt`);
}

/** Debian's Mosquitto on loopback. It forgets everything when it restarts. `isSecure` asks for TLS and `LOGIN`. */
export async function startMosquitto(t, { isSecure = false } = {}) {
  const folder = scratchFolder(t);
  const port = await freePort();
  const lines = [`user ${userInfo().username}`, `listener ${port} 127.0.0.1`, `allow_anonymous ${!isSecure}`];
  const caFile = isSecure ? writeCertificate(folder, "broker") : undefined;
  if (isSecure) {
    execFileSync("mosquitto_passwd", ["-c", "-b", "logins", LOGIN.username, LOGIN.password], { cwd: folder });
    lines.push("password_file logins", "certfile broker.crt", "keyfile broker.key");
  }
  writeFileSync(join(folder, "mosquitto.conf"), `${lines.join("\n")}\n`);
  const url = `${isSecure ? "mqtts" : "mqtt"}://127.0.0.1:${port}`;
  const clients = [];
  let child: ReturnType<typeof spawn>;
  let closed: Promise<unknown>;

  async function start() {
    child = spawn("/usr/sbin/mosquitto", ["-c", "mosquitto.conf"], { cwd: folder });
    closed = once(child, "close");
    let log = "";
    child.stderr.on("data", (text) => {
      log += text;
    });
    await eventually("Mosquitto to start", () => / running/.test(log));
  }

  async function kill() {
    for (const client of clients.splice(0)) client.end(true);
    child.kill("SIGKILL");
    await closed;
  }

  /** A client that keeps all that it hears. */
  async function watch(filters: string[], options = {}) {
    const client = await connectAsync(url, { reconnectPeriod: 0, ...options });
    clients.push(client);
    const heard: { topic: string; text: string; retain: boolean }[] = [];
    client.on("error", () => {});
    client.on("message", (topic, payload, { retain }) =>
      heard.push({ topic, text: String(payload), retain }),
    );
    await client.subscribeAsync(filters);
    return { client, heard, last: (topic: string) => heard.findLast((each) => each.topic === topic)?.text };
  }

  /** From another process, since an emulated board answers from this one. */
  async function flood(topic: string, payload: string, count: number) {
    const args = ["-L", `${url}/${topic}`, "--stdin-file", "--repeat", String(count)];
    const publisher = spawn("mosquitto_pub", args, { stdio: ["pipe", "inherit", "inherit"] });
    publisher.stdin.end(payload);
    assert.deepEqual(await once(publisher, "close"), [0, null]);
  }

  await start();
  t.after(kill);
  return { url, caFile, start, kill, watch, flood, signal: (name: NodeJS.Signals) => child.kill(name) };
}
