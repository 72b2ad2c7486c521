import { z } from "zod";

// The journal stores the config, so the URL has no room for a password.
const BROKER_URL = /^mqtts?:\/\/(?:\[[\da-f:]+\]|[\w.-]+)(?::\d{1,5})?\/?$/i;
const fileSchema = z.string().min(1).optional();

export const mqttConfigSchema = z
  .strictObject({
    url: z
      .string()
      .refine(
        (url) => BROKER_URL.test(url) && URL.canParse(url),
        "expected mqtt://HOST or mqtts://HOST, with at most a port; a login goes in username and password_file",
      )
      .describe(
        "The broker, as `mqtt://HOST[:PORT]`, or `mqtts://HOST[:PORT]` for TLS. It must speak MQTT 5.",
      ),
    name: z
      .string()
      .regex(/^[\w-]{1,40}$/, "expected up to 40 letters, digits, hyphens or underscores")
      .describe(
        "The robot's name in its topics and in Home Assistant. Each robot on a broker needs its own.",
      ),
    role: z
      .enum(["agent", "user"])
      .default("agent")
      .describe("An agent's trips wait for an operator. A user approves its own. Neither can arm the robot."),
    username: z.string().min(1).optional().describe("Who it logs in as."),
    password_file: fileSchema.describe("A file that holds only the password."),
    ca_file: fileSchema.describe(
      "The certificate that signed the broker's, in PEM. By default the public authorities are trusted.",
    ),
    share_words: z
      .boolean()
      .default(false)
      .describe("Whether what it publishes may quote people's instructions."),
    discovery: z.boolean().default(true).describe("Whether it announces itself to Home Assistant."),
    discovery_prefix: z
      .string()
      .regex(/^[\w-]+(\/[\w-]+)*$/, "expected a topic with no wildcard, such as homeassistant")
      .default("homeassistant")
      .describe("Where Home Assistant looks for devices."),
  })
  .refine(({ username, password_file }) => username || !password_file, {
    path: ["username"],
    message: "missing, and password_file needs it",
  })
  .refine(({ url, ca_file }) => !ca_file || /^mqtts:/i.test(url), {
    path: ["url"],
    message: "must begin with mqtts://, or ca_file would be ignored and nothing encrypted",
  });

export type MqttConfig = z.infer<typeof mqttConfigSchema>;
