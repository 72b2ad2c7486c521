import { z } from "zod";
import { driverConfigSchema } from "../../drivers/config.ts";
import { lidarConfigSchema } from "../../drivers/lidar/config.ts";
import { inputsConfigSchema } from "../core/contract/inputs.ts";
import { robotConfigSchema } from "../core/contract/robot-config.ts";
import { policySchema } from "../core/gate/policy.ts";
import { plannerConfigSchema } from "../core/planner/visiting-order.ts";
import { decisionSettingsSchema } from "../core/risk/decision-layer.ts";
import { validate } from "../platform/input-error.ts";
import { unsafeLimits } from "./unsafe-limits.ts";
import { besideConfig, readYamlFile } from "./yaml-file.ts";

const pathSchema = z.string().min(1);

const listenSchema = z.string().refine((address) => {
  const port = /^(?:\[[\da-f:]+\]|[\w.-]+):(\d{1,5})$/i.exec(address)?.[1];
  return Number(port) <= 65_535;
}, "expected HOST:PORT, such as 127.0.0.1:7447");

const sectionsSchema = z.strictObject({
  map: pathSchema,
  state_dir: pathSchema,
  /** Where the console and the HTTP interface listen. Port 0 takes any free one. */
  listen: listenSchema.optional(),
  /** Names that the daemon answers to besides its own, such as a TLS proxy's. */
  http: z.strictObject({ hosts: z.array(z.hostname()).max(16).default([]) }).optional(),
  driver: driverConfigSchema,
  lidar: lidarConfigSchema.optional(),
  robot: robotConfigSchema,
  inputs: inputsConfigSchema.prefault({}),
  calibration: z
    .strictObject({ date: z.iso.date("expected a date, such as 2026-03-31").optional() })
    .prefault({}),
  policy: policySchema.prefault({}),
  decision: decisionSettingsSchema.prefault({}),
  planner: plannerConfigSchema.prefault({}),
  model: z
    .strictObject({
      file: pathSchema.optional(),
      threads: z.int().min(1).max(64).optional(),
      gpu: z.literal(["cuda", false], 'expected "cuda" or false').optional(),
    })
    .prefault({}),
  journal: z
    .strictObject({
      max_age_days: z.number().min(1).default(90),
      max_size_mb: z.number().min(1).default(200),
    })
    .prefault({}),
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
  return validate(configSchema, value, source);
}

export function withResolvedPort<Device extends { kind: string; port?: string }>(
  device: Device,
  configFile: string,
): Device {
  return device.port === undefined ? device : { ...device, port: besideConfig(configFile, device.port) };
}

/** Every path in the result is absolute. */
export function loadConfig(file: string): Config {
  const config = parseConfig(readYamlFile(file), file);
  return {
    ...config,
    map: besideConfig(file, config.map),
    state_dir: besideConfig(file, config.state_dir),
    driver: withResolvedPort(config.driver, file),
    ...(config.lidar && { lidar: withResolvedPort(config.lidar, file) }),
    model: { ...config.model, file: config.model.file && besideConfig(file, config.model.file) },
  };
}
