// What a config must hold, read from the schemas, so that a new driver needs nothing here.
import { z } from "zod";
import { driverConfigSchema } from "../../../drivers/config.ts";
import { InputError, validate } from "../../config/input-error.ts";
import { robotConfigSchema } from "../../core/control/robot-config.ts";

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
  "robot.radius_m": "of a circle round the whole body, from midway between the wheels",
  "robot.wheel_radius_m": "half a tyre's height",
  "robot.track_width_m": "between the middles of the two tyres",
  "robot.ticks_per_rev": "encoder counts for one turn of a wheel",
  "robot.max_speed_mps": "the top speed; 0.3 is a careful start",
  "robot.min_speed_mps": "the slowest speed that moves the robot",
  "robot.braking_mps2": "how hard it really slows after a zero",
  "robot.max_coast_m": "travel allowed after this computer dies",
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

export function settingsFor(kind: unknown): Setting[] {
  const driver = driverConfigSchema.options.find((option) => option.shape.kind.value === kind);
  if (!driver) throw new InputError(`The driver must be one of ${DRIVER_KINDS.join(", ")}, not "${kind}".`);
  return [...settingsOf(driver, "driver"), ...settingsOf(robotConfigSchema, "robot")];
}

export function checked({ key, schema }: Setting, value: unknown): unknown {
  validate(z.object({ [key]: schema }), { [key]: value }, "That");
  return value;
}
