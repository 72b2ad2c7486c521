// What a config must hold, read from the schemas, so that a new driver needs nothing here.
import { z } from "zod";
import { driverConfigSchema } from "../../../drivers/config.ts";
import { lidarConfigSchema, SERIAL_LIDAR_KINDS } from "../../../drivers/lidar/config.ts";
import { robotConfigSchema } from "../../core/contract/robot-config.ts";
import { InputError, validate } from "../../platform/input-error.ts";

export interface Setting {
  /** With dots: `robot.radius_m`. */
  key: string;
  schema: z.ZodType;
  required: boolean;
  fallback: unknown;
}

/** Values by their dotted keys. */
export type Answers = Map<string, unknown>;

export const DRIVER_KINDS: string[] = driverConfigSchema.options.map((option) => option.shape.kind.value);

export const MEANINGS: Record<string, string> = {
  map: "the places that the robot can be sent to",
  state_dir: "the journal and the sockets",
  "driver.kind": DRIVER_KINDS.join(", "),
  "driver.port": "the board's serial port",
  "lidar.kind": SERIAL_LIDAR_KINDS.join(", "),
  "lidar.port": "the lidar's serial port",
  "lidar.x_m": "how far it is ahead of the point midway between the wheels",
  "lidar.y_m": "and to the left of that point",
  "lidar.heading_deg": "where its zero points, anticlockwise from the front",
  "lidar.upside_down": "`surefoot calibrate-wheels --only lidar` measures all of these",
  "lidar.mask": "where it sees the robot's own body",
  "robot.radius_m": "of a circle round the whole body, from midway between the wheels",
  "robot.wheel_radius_m": "half a tyre's height",
  "robot.track_width_m": "between the middles of the two tyres",
  "robot.ticks_per_rev": "encoder counts for one turn of a wheel",
  "robot.max_speed_mps": "the top speed; 0.3 is a careful start",
  "robot.min_speed_mps": "the slowest speed that moves the robot",
  "robot.braking_mps2": "how hard it really slows after a zero",
  "robot.max_coast_m": "travel allowed after this computer dies",
  "policy.carrying.hand_over": "it waits to be loaded, and takes back what nobody unloads",
  "robot.drift_m_per_m": "the error that odometry may gain",
  "robot.max_travel_without_fix_m": "then it stops and asks for a position",
};

function settingsOf(section: z.ZodObject, prefix: string): Setting[] {
  return Object.entries<z.ZodType>(section.shape).flatMap(([name, schema]) => {
    const key = `${prefix}.${name}`;
    if (schema instanceof z.ZodObject) return settingsOf(schema, key);
    const absent = schema.safeParse(undefined);
    return { key, schema, required: !absent.success, fallback: absent.data };
  });
}

function lidarSettings(kind: unknown): Setting[] {
  const lidar = lidarConfigSchema.options.find((option) => option.shape.kind.safeParse(kind).success);
  if (!lidar) throw new InputError(`The lidar must be one of ${MEANINGS["lidar.kind"]}, not "${kind}".`);
  return settingsOf(lidar, "lidar");
}

/** A simulator has none to measure, so any that fit its body will do. */
export function simulatedWheels(radiusM?: unknown): Record<string, number> {
  return {
    "robot.wheel_radius_m": 0.033,
    "robot.track_width_m": Math.min(0.29, 2 * Number(radiusM) || 0.29),
    "robot.ticks_per_rev": 3436,
  };
}

/** For the kinds of driver and lidar that `answers` name. */
export function settingsFor(answers: Answers): Setting[] {
  const kind = answers.get("driver.kind");
  const driver = driverConfigSchema.options.find((option) => option.shape.kind.value === kind);
  if (!driver) throw new InputError(`The driver must be one of ${DRIVER_KINDS.join(", ")}, not "${kind}".`);
  const lidar = answers.has("lidar.kind") ? lidarSettings(answers.get("lidar.kind")) : [];
  const wheels = kind === "simulator" ? simulatedWheels(answers.get("robot.radius_m")) : {};
  const robot = settingsOf(robotConfigSchema, "robot").map((setting) =>
    setting.key in wheels ? { ...setting, required: false, fallback: wheels[setting.key] } : setting,
  );
  return [...settingsOf(driver, "driver"), ...robot, ...lidar];
}

export function checked({ key, schema }: Setting, value: unknown): unknown {
  validate(z.object({ [key]: schema }), { [key]: value }, "That");
  return value;
}
