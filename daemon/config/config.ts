import { z } from "zod";
import { driverConfigSchema } from "../../drivers/config.ts";
import { lidarConfigSchema } from "../../drivers/lidar/config.ts";
import { inputsConfigSchema } from "../core/contract/inputs.ts";
import { robotConfigSchema } from "../core/contract/robot-config.ts";
import { decisionSettingsSchema } from "../core/decision/decision-layer.ts";
import { policySchema } from "../core/gate/policy.ts";
import { plannerConfigSchema } from "../core/planner/visiting-order.ts";
import { validate } from "../platform/input-error.ts";
import { type MqttConfig, mqttConfigSchema } from "./mqtt.ts";
import { type SpeechConfig, speechConfigSchema } from "./speech.ts";
import { unsafeLimits } from "./unsafe-limits.ts";
import { besideConfig, readYamlFile } from "./yaml-file.ts";

const pathSchema = z.string().min(1);

const listenSchema = z.string().refine((address) => {
  const port = /^(?:\[[\da-f:]+\]|[\w.-]+):(\d{1,5})$/i.exec(address)?.[1];
  return Number(port) <= 65_535;
}, "expected HOST:PORT, such as 127.0.0.1:7447");

const sectionsSchema = z.strictObject({
  map: pathSchema.describe("The map's file."),
  state_dir: pathSchema.describe("The folder for the journal, the sockets, the tokens and the caches."),
  listen: listenSchema
    .optional()
    .describe(
      "Where the console and the HTTP interface listen, as HOST:PORT. By default it is 127.0.0.1:7447, or a free port if that is taken. Phones need 0.0.0.0:7447, and port 0 takes any free one.",
    ),
  http: z
    .strictObject({
      hosts: z
        .array(z.hostname())
        .max(16)
        .default([])
        .describe("Names that the daemon answers to besides its own, such as a TLS proxy's."),
    })
    .optional()
    .describe("The HTTP interface."),
  mqtt: mqttConfigSchema.optional().describe("Joins an MQTT broker, and through it Home Assistant."),
  speech: speechConfigSchema
    .optional()
    .describe("With this section, even as `{}`, it speaks to those near it."),
  driver: driverConfigSchema.describe("The motor board. The simulator is never chosen for you."),
  lidar: lidarConfigSchema
    .optional()
    .describe(
      "The lidar, if there is one. It needs no entry under `inputs`. A real lidar needs a real board.",
    ),
  robot: robotConfigSchema.describe("The robot's size and limits."),
  inputs: inputsConfigSchema
    .prefault({})
    .describe(
      "The sensors whose readings come through `surefoot feed`. One that is listed, even as `{}`, is required.",
    ),
  calibration: z
    .strictObject({
      date: z.iso
        .date("expected a date, such as 2026-03-31")
        .optional()
        .describe("When `robot` was measured, such as 2026-03-31."),
    })
    .prefault({})
    .describe("The age of the robot's measurements."),
  policy: policySchema
    .prefault({})
    .describe(
      "The robot's operating domain. No instruction, map label or sensor can change it. By default any mapped place is permitted, and every trip that is asked for needs an approval.",
    ),
  decision: decisionSettingsSchema
    .prefault({})
    .describe("How the three risks become a trip, a question or a rejection."),
  planner: plannerConfigSchema.prefault({}).describe("The route planner."),
  model: z
    .strictObject({
      file: pathSchema
        .optional()
        .describe(
          "Where the model is kept. By default it is in `~/.cache/surefoot`, and an installed release has its own.",
        ),
      threads: z
        .int()
        .min(1)
        .max(64)
        .optional()
        .describe("How many threads it uses: 1 by default. Leave a core free for motion."),
      gpu: z
        .literal(["cuda", false], 'expected "cuda" or false')
        .optional()
        .describe(
          "`cuda` uses a locally built back end, and fails without one. By default it runs on the processor.",
        ),
    })
    .prefault({})
    .describe("The model that reads instructions."),
  journal: z
    .strictObject({
      max_age_days: z.number().min(1).default(90).describe("Older entries are pruned."),
      max_size_mb: z.number().min(1).default(200).describe("A larger journal is pruned to this size."),
    })
    .prefault({})
    .describe("The oldest instructions are pruned while the robot is parked."),
});

export type Config = z.infer<typeof sectionsSchema>;

interface Problem {
  path: (string | number)[];
  message: string;
}

function policyProblems({ policy, robot, inputs, lidar, calibration }: Config): Problem[] {
  const problems: Problem[] = [];
  const add = (message: string, ...path: Problem["path"]): void => void problems.push({ path, message });
  const tooSlow = `must be at least robot.min_speed_mps (${robot.min_speed_mps}), or the wheels will not turn`;
  for (const key of ["max_speed_mps", "slow_speed_mps"] as const) {
    if ((policy[key] ?? Infinity) < robot.min_speed_mps) add(tooSlow, "policy", key);
  }
  // Whether a lidar also gives positions depends on the map, so the gate has the last word.
  const fromLidar: string[] = lidar ? ["obstacles", "position"] : [];
  for (const source of policy.required_inputs.filter((name) => !inputs[name] && !fromLidar.includes(name))) {
    add(`"${source}" is required, so it must be listed under inputs`, "policy", "required_inputs");
  }
  if (policy.calibration_valid_days !== undefined && calibration.date === undefined) {
    add("missing, and policy.calibration_valid_days needs it", "calibration", "date");
  }
  return problems;
}

function lidarProblems({ lidar, driver, robot }: Config): Problem[] {
  if (!lidar) return [];
  const problems: Problem[] = [];
  const add = (key: string, message: string): void => void problems.push({ path: ["lidar", key], message });
  if ((lidar.kind === "simulator") !== (driver.kind === "simulator")) {
    add("kind", "the lidar and the driver must both be the simulator, or both be real");
  }
  if ("port" in lidar && "port" in driver && lidar.port === driver.port) add("port", "is the motor board's");
  if (Math.hypot(lidar.x_m, lidar.y_m) > robot.radius_m) {
    add("x_m", `with y_m, this lies outside robot.radius_m (${robot.radius_m})`);
  }
  return problems;
}

/** Runs a check across sections as soon as those have their shape, so that all errors come at once. */
function across(sections: (keyof Config)[], find: (config: Config) => Problem[]): z.core.$ZodCheck<Config> {
  const spoilsShape = ({ path = [], code }: z.core.$ZodRawIssue): boolean =>
    path.length === 0
      ? code === "invalid_type"
      : code !== "custom" && sections.some((key) => key === path[0]);
  return z.superRefine<Config>(
    (config, context) => {
      for (const problem of find(config)) context.addIssue({ code: "custom", ...problem });
    },
    { when: ({ issues }) => !issues.some(spoilsShape) },
  );
}

export const configSchema = sectionsSchema.check(
  across(["driver", "robot"], (config) => unsafeLimits(config.driver, config.robot)),
  across(["lidar", "driver", "robot"], lidarProblems),
  across(["policy", "robot", "inputs", "lidar", "calibration"], policyProblems),
);

export function parseConfig(value: unknown, source = "The config"): Config {
  return validate(configSchema, value, source, { takesYesNo: true });
}

export function withResolvedPort<Device extends { kind: string; port?: string }>(
  device: Device,
  configFile: string,
): Device {
  return device.port === undefined ? device : { ...device, port: besideConfig(configFile, device.port) };
}

function withResolvedWorld(driver: Config["driver"], configFile: string): Config["driver"] {
  return "world" in driver && driver.world
    ? { ...driver, world: besideConfig(configFile, driver.world) }
    : driver;
}

function withResolvedFiles(mqtt: MqttConfig, configFile: string): MqttConfig {
  const [password_file, ca_file] = [mqtt.password_file, mqtt.ca_file].map(
    (path) => path && besideConfig(configFile, path),
  );
  return { ...mqtt, password_file, ca_file };
}

/** A bare name is looked for on the PATH. */
function withResolvedProgram(speech: SpeechConfig, configFile: string): SpeechConfig {
  const [program = "", ...args] = speech.command;
  return program.includes("/")
    ? { ...speech, command: [besideConfig(configFile, program), ...args] }
    : speech;
}

/** Every path in the result is absolute. */
export function loadConfig(file: string): Config {
  const config = parseConfig(readYamlFile(file), file);
  return {
    ...config,
    map: besideConfig(file, config.map),
    state_dir: besideConfig(file, config.state_dir),
    driver: withResolvedWorld(withResolvedPort(config.driver, file), file),
    ...(config.lidar && { lidar: withResolvedPort(config.lidar, file) }),
    ...(config.mqtt && { mqtt: withResolvedFiles(config.mqtt, file) }),
    ...(config.speech && { speech: withResolvedProgram(config.speech, file) }),
    model: { ...config.model, file: config.model.file && besideConfig(file, config.model.file) },
  };
}
