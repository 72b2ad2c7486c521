import { z } from "zod";

export const SERIAL_LIDAR_KINDS = [
  "ld06",
  "ld19",
  "rplidar-a1",
  "rplidar-a2",
  "rplidar-c1",
  "ydlidar-x2",
  "ydlidar-x4",
] as const;
export const MOST_MASK_SECTORS: number = 32;

const degrees = z.number().min(-360).max(360);
/** The bound catches millimetres given as metres. */
const offsetM = z.number().min(-1.5).max(1.5);

const maskSectorSchema = z
  .strictObject({
    from_deg: degrees.describe(
      "Where the sector starts, with 0 at the robot's front, as seen from the lidar.",
    ),
    to_deg: degrees.describe("Where it ends, going anticlockwise."),
    within_m: z.number().positive().max(3).describe("Returns from beyond this still count."),
  })
  .refine((sector) => sector.from_deg !== sector.to_deg, {
    path: ["to_deg"],
    message: "must differ from from_deg; all round is -180 to 180",
  });

const mounting = {
  x_m: offsetM.default(0).describe("How far it is ahead of the point midway between the wheels."),
  y_m: offsetM.default(0).describe("How far it is to the left of that point."),
  heading_deg: degrees
    .default(0)
    .describe("Where its own zero points: anticlockwise from the robot's front, as seen from above."),
  upside_down: z.boolean().default(false).describe("Whether it hangs upside down."),
  mask: z
    .array(maskSectorSchema)
    .max(MOST_MASK_SECTORS)
    .default([])
    .describe("The sectors in which it sees the robot's own body."),
};

/** The `lidar` section of the config. */
export const lidarConfigSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal(SERIAL_LIDAR_KINDS),
    port: z.string().min(1).describe("The lidar's serial port."),
    baud: z.int().positive().optional().describe("The serial port's speed. Each kind has its own default."),
    ...mounting,
  }),
  z.strictObject({ kind: z.literal("simulator"), ...mounting }),
]);

export type LidarConfig = z.infer<typeof lidarConfigSchema>;
export type SerialLidarConfig = Exclude<LidarConfig, { kind: "simulator" }>;
export type MaskSector = z.infer<typeof maskSectorSchema>;
export type Mounting = Pick<LidarConfig, keyof typeof mounting>;
